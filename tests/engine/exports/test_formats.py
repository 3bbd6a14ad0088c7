"""Each format, read back as its own reader would."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path

import docx
import lxml.html
import pptx
import pypdfium2
import pytest
import typst
import yaml
from exported import ENGLISH, HOSTILE, JAPANESE, TRAP, checked, exported
from msgspec.structs import replace

from engine.errors import BadInput, RunFailed
from engine.exports import pdf
from engine.exports.document.parts import CitedStretch, DocumentLine, Tag, marked
from engine.exports.document.spans import Span
from engine.exports.document.tables import table_part
from engine.exports.exporting import default_name, export
from engine.exports.formats import FORMATS
from engine.gates.check import run_gates
from engine.report.parse import parse
from store.records.brief import Brief, Clarification
from store.records.evidence import Note

FARES = [["Line", "Fare", "Crossing"], ["Alder", "12 euros", "45 minutes"], ["Birch", "18 euros", "1 hour"]]
PASSAGE = "https://birch.example/notices#:~:text=The%20Birch%20ferry%20stops%20when%20the%20harbour%20freezes."
VISUAL = ("html", "pdf", "docx", "slides")


@pytest.fixture(autouse=True)
def built_in_fonts(monkeypatch):
    """The same on every machine, and none has Japanese."""
    monkeypatch.setattr(pdf, "installed_fonts", lambda: typst.Fonts(include_system_fonts=False))


def page_of(path):
    return lxml.html.fromstring(path.read_text(encoding="utf-8"))


def slide_shapes(path):
    return [shape for slide in pptx.Presentation(path).slides for shape in slide.shapes]


def text_in(path):
    if path.suffix == ".html":
        text = page_of(path).body.text_content()
    elif path.suffix == ".pdf":
        text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path.read_bytes()))
    elif path.suffix == ".docx":
        text = "".join(docx.Document(path).element.xpath("//w:t/text()"))
    else:
        text = "".join("".join(shape.element.xpath(".//a:t/text()")) for shape in slide_shapes(path))
    return "".join(text.split()).lower()


def holds(path, text):
    return "".join(text.split()).lower() in text_in(path)


def bare(rows):
    return [[re.split(r"\s*\[", cell.text)[0] for cell in row.cells] for row in rows][:3]


@pytest.mark.parametrize("kind", VISUAL)
def test_every_statement_and_source_is_shown(kind):
    dossier, report = checked()
    text = text_in(exported(kind, dossier, report))

    said = [statement.text for statement in report.check.statements if statement.citations]
    wanted = [*said, "book --line alder", "https://birch.example/notices", "14 of 14 statements passed"]
    assert [each for each in wanted if "".join(each.split()).lower() not in text] == []


@pytest.mark.parametrize("kind", VISUAL)
def test_markup_in_a_title_or_quote_stays_text(kind):
    path = exported(kind, *checked(HOSTILE, TRAP, page_title=TRAP))

    assert text_in(path).count("".join(TRAP.split()).lower()) >= 7
    if kind == "html":
        assert {each.text for each in page_of(path).cssselect("h1, q")} == {TRAP}
        assert [script.get("type") for script in page_of(path).iter("script")] == ["module"]


def test_markup_in_a_title_stays_out_of_file_names_front_matter_formulas_and_tex():
    dossier, report = checked(HOSTILE, TRAP, page_title=TRAP)
    vault = exported("vault", dossier, report)
    rows = list(csv.DictReader(io.StringIO(exported("csv", dossier, report).read_text(encoding="utf-8-sig"))))
    bib = exported("bibtex", dossier, report).read_text(encoding="utf-8")

    stem = "1-1-script-alert-1-script-x-set-page-fill-red-x-y"
    names = sorted(path.relative_to(vault).as_posix() for path in vault.rglob("*.md"))
    assert names == [f"{stem}.md", f"sources/01-{stem}.md", f"sources/02-{stem}.md"]
    assert {default_name(kind, dossier) for kind in ("pdf", "vault")} == {f"{stem}.pdf", f"research-{stem}"}
    front, title, _, quote, _ = parse((vault / names[1]).read_text(encoding="utf-8"))
    assert (next(yaml.safe_load_all(front.raw))["source"], title.text, quote.text) == (TRAP, f"1. {TRAP}", TRAP)
    assert {row[name] for row in rows for name in ("claim", "quote", "title")} == {f"'{TRAP}"}
    assert bib.splitlines()[2] == (
        r"  title = {{=1+1 \textless{}script\textgreater{}alert(1)\textless{}/script\textgreater{} \textbar{} "
        r'-{}-{}- ../x \#set page(fill: red) \$x\$ @y "\textbraceright{}\textbraceleft{} '
        r"\textbackslash{}input \&amp; \%}},"
    )


def test_a_label_in_a_chart_is_no_formula_in_its_workbook():
    path = exported("slides", *checked(ENGLISH.replace("| Alder |", "| =1+1 |")))

    chart = next(shape.chart for shape in slide_shapes(path) if shape.has_chart)
    workbook = zipfile.ZipFile(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    assert chart.plots[0].series[0].values == (12, 18, 24)
    assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


def test_a_citation_on_the_web_page_holds_its_quote_and_links_to_the_passage():
    page = page_of(exported("html", *checked()))

    [cite] = page.cssselect("blockquote .cite")
    assert (cite[0].get("href"), cite.findtext(".//q")) == (PASSAGE, "The Birch ferry stops when the harbour freezes.")
    assert page.xpath("//*[@src] | //link") == []
    assert {link[1:] for link in page.xpath("//@href") if link[0] == "#"} <= set(page.xpath("//@id"))
    assert [figure.get("class") for figure in page.iter("figure")] == ["chart bars", "chart bars", "chart timeline"]
    assert page.cssselect("ol > li > ul em")[0].text == "Tern"


def test_a_long_japanese_quote_links_to_its_first_clause():
    prose = JAPANESE.replace("冬の通勤には", "冬は、" + "とても" * 80)
    page = page_of(exported("html", *checked(prose, language="ja")))

    assert page.cssselect(".cite > a")[-1].get("href") == "https://alder.example/handbook#:~:text=%E5%86%AC%E3%81%AF"


def test_only_web_addresses_become_links():
    prose = ENGLISH.replace("**the cheapest**", "[the cheapest](ftp://alder.example/x)")
    page = page_of(exported("html", *checked(prose, urls=("javascript:alert(1)", "file:///home/ann/notes.txt"))))

    assert [link for link in page.xpath("//@href") if link[0] != "#"] == []


def test_the_word_file_has_real_headings_tables_and_citations_that_lead_to_their_sources():
    file = docx.Document(exported("docx", *checked()))

    assert bare(file.tables[0].rows) == FARES
    assert [p.text for p in file.paragraphs if p.style.name == "Heading 2"] == ["History"]
    assert set(file.element.xpath("//@w:anchor")) == set(file.element.xpath("//w:bookmarkStart/@w:name"))
    assert "“The Birch ferry stops when the harbour freezes.”" in file.element.xpath("//@w:tooltip")


def test_slides_have_real_tables_links_to_the_passages_and_quotes_in_the_notes():
    path = exported("slides", *checked())

    slides = pptx.Presentation(path).slides
    assert bare(next(shape.table for shape in slide_shapes(path) if shape.has_table).rows) == FARES
    assert PASSAGE in [link.target_ref for slide in slides for link in slide.part.rels.values()]
    assert "[1] “It sails twice a day in winter.” (Handbook 1" in slides[1].notes_slide.notes_text_frame.text


@pytest.mark.parametrize("count", [3, 6, 12])
def test_the_number_of_slides_asked_for_is_met_and_no_statement_is_lost(count):
    dossier, report = checked(brief=Brief(f"Make {count} slides on winter ferries. Keep it under 300 words."))
    path = exported("slides", dossier, report)

    slides = pptx.Presentation(path).slides
    notes = " ".join(slide.notes_slide.notes_text_frame.text for slide in slides if slide.has_notes_slide)
    assert len(slides) == count
    assert [
        s.text for s in report.check.statements if s.citations and not holds(path, s.text) and s.text not in notes
    ] == []


def test_a_pdf_is_set_smaller_to_meet_a_number_of_pages_and_says_when_it_cannot():
    filler = "".join(f"\n\nThe hall at pier {n} opens early. [1] [SOURCED]" for n in range(24))
    prose = ENGLISH.replace("### History", filler)

    def pages(question):
        warnings = export("pdf", *checked(prose, brief=Brief(question, words=700)), Path("a.pdf"), overwrite=True)
        return len(pypdfium2.PdfDocument(Path("a.pdf").read_bytes())), warnings

    assert [pages("Ferries"), pages("Ferries, in two pages")] == [(3, []), (2, [])]
    assert pages("Ferries, in one page") == (2, ["The PDF has 2 pages with its sources; the brief asked for 1."])


def test_a_pdf_that_no_font_can_print_is_refused_and_a_few_such_characters_are_named():
    with pytest.raises(RunFailed, match="No font here can print 冬フェリー"):
        exported("pdf", *checked(JAPANESE, "冬のフェリー", language="ja"))
    assert not Path("out-pdf.pdf").exists()

    [warning] = export("pdf", *checked(page_title="The 冬 \u0e31\ue777 notices"), Path("few.pdf"))
    assert warning.startswith("No font here can print 冬")
    assert holds(Path("few.pdf"), "The [U+51AC] [U+0E31][U+E777] notices")


@pytest.mark.parametrize("kind", ["html", "docx", "slides"])
def test_a_japanese_report_keeps_its_language(kind):
    path = exported(kind, *checked(JAPANESE, "冬のフェリー", language="ja"))

    assert holds(path, "青葉フェリーは三つの航路のうち最も安い。冬は1日2便を運航する。")
    assert holds(path, "記述9件のうち9件")


def test_the_vault_has_a_note_for_each_source_and_its_report_still_passes():
    dossier, report = checked()
    vault = exported("vault", dossier, report)

    note = (vault / "winter-ferries.md").read_text(encoding="utf-8")
    source = (vault / "sources/02-handbook-2.md").read_text(encoding="utf-8")
    assert next(yaml.safe_load_all(note))["sources"] == ["[[sources/01-handbook-1]]", "[[sources/02-handbook-2]]"]
    assert not run_gates(note, dossier, report.frame).red
    assert next(yaml.safe_load_all(source)) == {
        "source": "Handbook 2",
        "published": "2025-11",
        "author": "Ann Pike and Jo Roach",
        "confidence": "primary",
        "link": "https://birch.example/notices",
        "accessed": "2026-01-05",
    }
    assert f"> The Birch ferry stops when the harbour freezes.\n\n[Open at this passage](<{PASSAGE}>)" in source


def test_bibtex_and_csv_give_each_source_and_quote():
    dossier, report = checked()
    rows = list(csv.reader(io.StringIO(exported("csv", dossier, report).read_text(encoding="utf-8-sig"))))

    assert exported("bibtex", dossier, report).read_text(encoding="utf-8").split("\n\n")[0].splitlines() == [
        "@misc{handbook2025-1,",
        "  author = {Ann Pike and Jo Roach},",
        "  title = {{Handbook 1}},",
        "  howpublished = {alder.example},",
        "  year = {2025},",
        "  date = {2025-11},",
        "  url = {https://alder.example/handbook},",
        "  urldate = {2026-01-05},",
        "}",
    ]
    said = "The Birch ferry stops when the harbour freezes."
    assert len(rows) == 15
    assert rows[13] == [
        *("s13", "Winter ferries", said, "SOURCED", "supports", "supported", said),
        *("2", "", "Handbook 2", "https://birch.example/notices", "2025-11", "primary", PASSAGE),
    ]


@pytest.mark.parametrize("kind", VISUAL)
def test_an_edit_is_exported_and_never_as_green(kind):
    dossier, report = checked()
    Path(report.path).write_text(report.markdown.replace("12 euros", "11 euros"), encoding="utf-8-sig", newline="\r\n")
    warnings = export(kind, dossier, report, path := Path(f"edited{FORMATS[kind].suffix}"))

    assert [warning.split(".")[-2][-19:] for warning in warnings] == ["afresh and exported", "md`"]
    assert [holds(path, text) for text in ("11 euros", "not supported", "Needs review", "13 of 14")] == [True] * 4
    assert not holds(path, "claims pass")


def test_a_mended_report_loses_its_banner_and_a_distrusted_source_brings_one():
    dossier, report = checked()
    distrusting = replace(dossier, sources=dossier.sources | {2: replace(dossier.sources[2], distrusted=True)})
    red = exported("markdown", distrusting, report).read_text(encoding="utf-8")
    assert "> Needs review" in red

    Path(report.path).write_text(red.replace("claims fail", "claims pass").split("Duration:")[0], encoding="utf-8")
    assert "Needs review" not in exported("markdown", dossier, report).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", [*VISUAL, "bundle", "bibtex", "csv"])
def test_what_goes_to_others_holds_no_folder_or_credential(kind):
    urls = ("file:///home/annsdesk/notes.txt", "https://jo:hunter2@birch.example/n?id=7&access_token=hunter3")
    path = exported(kind, *checked(urls=urls))

    if zipfile.is_zipfile(path):
        content = b"".join(map(zipfile.ZipFile(path).read, zipfile.ZipFile(path).namelist()))
    else:
        content = path.read_bytes() + (text_in(path).encode() if kind == "pdf" else b"")
    assert re.findall(rb"annsdesk|hunter|" + re.escape(Path.cwd().name.encode()), content) == []
    assert b"notes.txt" in content


def test_the_users_style_file_sets_the_look(home):
    home.mkdir()
    (home / "style.toml").write_text('footer = "Pike & Co"\n[colours]\naccent = "#aa0066"', encoding="utf-8-sig")
    paths = {kind: exported(kind, *checked()) for kind in VISUAL}

    assert "--accent:#aa0066;" in paths["html"].read_text(encoding="utf-8")
    assert str(docx.Document(paths["docx"]).styles["Heading 1"].font.color.rgb) == "AA0066"
    assert b"AA0066" in zipfile.ZipFile(paths["slides"]).read("ppt/theme/theme1.xml")
    assert holds(paths["pdf"], "Pike & Co")

    (home / "style.toml").write_text('[colours]\naccent = "red;}"')
    with pytest.raises(BadInput, match=r"style\.toml is no valid style.*colours\.accent"):
        exported("html", *checked())


@pytest.mark.parametrize("kind", ["html", "vault"])
def test_nothing_is_overwritten_unasked(kind):
    dossier, report = checked()
    path = exported(kind, dossier, report)
    mine = path / "winter-ferries.md" if kind == "vault" else path
    mine.write_text("mine")

    with pytest.raises(BadInput, match="overwrites nothing unasked"):
        export(kind, dossier, report, path)
    assert mine.read_text() == "mine"
    assert list(Path().rglob("*.tmp")) == []


def test_the_evidence_and_the_csv_have_the_fields_that_the_manual_lists():
    dossier, report = checked(notes=(Note("context", "Old timetables."),))
    evidence = json.loads(exported("evidence", dossier, report).read_bytes())
    columns = exported("csv", dossier, report).read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    manual = (Path(__file__).parents[3] / "docs" / "exports.md").read_text(encoding="utf-8")

    plan, claim = evidence["plan"], evidence["claims"][0]
    records = [plan, plan["sections"][0], evidence["sources"][0], claim, claim["quotes"][0], evidence["context"][0]]
    lists = [", ".join(f"`{name}`" for name in names) for names in (*records, columns)]
    assert [names for names in lists if f"| {names} |" not in manual] == []


def test_a_models_notes_are_counted_as_unconfirmed_and_explained_on_their_slides():
    dossier, report = checked(brief=Brief("Ferries", clarifications=(Clarification("Which coast?", "North", True),)))

    text = text_in(exported("slides", dossier, report))

    assert "14of15statementspassed" in text
    assert "1unconfirmed(1ofthemthemodel'sownnotes)" in text
    assert "notesmarked†areunchecked" in text


def test_a_table_on_slides_keeps_its_subheading_and_all_its_rows():
    rows = "".join(f"| Pier {n} | {n} berths [1] [SOURCED] |\n" for n in range(1, 41))
    prose = ENGLISH.replace(
        "### History", f"Piers differ. [1] [SOURCED]\n\n### Berths\n\n| Pier | Room |\n|---|---|\n{rows}\n### History"
    )

    path = exported("slides", *checked(prose))

    assert (holds(path, "Winter ferries: Berths"), holds(path, "Pier 40")) == (True, True)


def test_a_column_of_estimates_is_labelled_once_unless_one_of_them_is_in_doubt():
    def cell(text, *tags):
        return (CitedStretch((Span(text),), tags=tags),)

    estimate, doubt = Tag("ESTIMATED", "accent"), Tag("not supported", "bad")
    rows = [DocumentLine((cell("1", estimate), cell("2", tag))) for tag in (estimate, doubt, estimate)]

    part = table_part([DocumentLine((cell("A"), cell("B"))), *rows])

    assert [marked(line.stretches) for line in part.lines[:3]] == [
        *("A [ESTIMATED] B", "1 2 [ESTIMATED]", "1 2 [not supported]")
    ]


@pytest.mark.parametrize("kind", VISUAL)
def test_a_sourced_statement_has_only_a_light_sign_which_is_explained(kind):
    text = text_in(exported(kind, *checked()))

    assert (text.count("°") > 5, re.search(r"\d\]?sourced", text)) == (True, None)
    assert ("·°sourced" if kind == "slides" else "[sourced]°onenamedsourcesaysit") in text
