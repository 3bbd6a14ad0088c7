import os
from pathlib import Path

import pytest
import typst
from exported import checked
from web import QUESTION

from engine.errors import BadInput
from engine.exports import pdf
from engine.exports.requests import export_beside, with_requested_format, without_format_request
from store.records.brief import Brief


@pytest.mark.parametrize(
    ("question", "kind", "words"),
    [
        ("Make me a slide deck on heat pumps.", "slides", None),
        ("Prepare a 10-slide deck comparing SQLite and PostgreSQL", "slides", 800),
        ("Compare SQLite and PostgreSQL for storage as a PDF", "pdf", None),
        ("Explain how SQLite and DuckDB lock files in 500 words", "", 500),
        ("How does WAL mode work in 200 words?", "", 200),
        ("A three-page PDF on tariffs", "pdf", 1050),
        ("Write a report on tariffs in PDF format", "pdf", None),
        ("Compare the two ferries in 8 slides", "slides", 640),
        ("How do heat pumps work? Give it to me as a PDF.", "pdf", None),
        ("How do heat pumps work? Deliver the report as a PDF, about three pages.", "pdf", 1050),
        ("Research heat pumps and send the findings as a Word document", "docx", None),
        ("What is WAL mode, in 500 words?", "", 500),
        ("Explain WAL mode in no more than 1,200 words.", "", 1200),
        ("Write a two-page brief on tariffs", "", 700),
        ("Write a report on tariffs as a web page", "html", None),
        ("Tariffs since 2018. Format: PDF. Length: 400-600 words", "pdf", 600),
        ("I need a three-page PDF about tariffs.", "pdf", 1050),
        ("Why do bridges fail? Keep it under 300 words.", "", 300),
        ("Why do bridges fail? (three pages)", "", 1050),
        ("梅雨の仕組みを2000字程度でまとめてください。", "", 1000),
        ("梅雨について調べて、スライド１０枚にまとめて", "slides", 800),
        ("梅雨の仕組みは？PDFでお願いします。", "pdf", None),
        ("梅雨について三ページのレポートをWord形式で出力してください", "docx", 1050),
        ("调研固态电池的现状，并做成PPT。", "slides", None),
        ("请写一份关于固态电池的报告，两千字左右", "", 1000),
        ("固态电池有哪些路线？请以Word文档形式输出。", "docx", None),
    ],
)
def test_a_request_for_a_format_or_a_length_fills_the_brief(question, kind, words):
    assert with_requested_format(Brief(question)) == Brief(question, format=kind, words=words)


@pytest.mark.parametrize(
    "question",
    [
        "How do I fill in a form and save it as a PDF?",
        "Slides on playgrounds are too hot: what helps?",
        "Compare formats: HTML, EPUB, PDF",
        "Best tools to make slides",
        "Compare PDF and HTML for archiving",
        "Create a PDF parser in Rust: which crates help?",
        "Explain saving a web page as a PDF",
        "Why does SQLite checkpoint at 1000 pages?",
        "Explain why the journal is folded in 1000 pages",
        "How to write a 500-word essay",
        "Is a novel of 50,000 words too short?",
        "What causes land slides?",
        "Compare printers at 20 pages a minute",
        "WordをPDFで出力する方法を教えてください",
        "PDFについて教えてください",
        "スライドについて説明して",
        "140字の制限はなぜ生まれたのか",
        "如何把网页导出为PDF？",
        "PDF和Word文档的区别",
    ],
)
def test_a_format_or_a_length_that_is_the_subject_is_no_wish(question):
    assert with_requested_format(Brief(question)) == Brief(question)


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("Make a 6-slide deck on how SQLite locks. Keep it under 300 words.", "how SQLite locks."),
        ("Compare SQLite and PostgreSQL as a PDF", "Compare SQLite and PostgreSQL"),
        ("Prepare slides comparing SQLite and PostgreSQL", "comparing SQLite and PostgreSQL"),
        ("What is WAL mode, in 500 words?", "What is WAL mode?"),
        ("Why do bridges fail? (three pages)", "Why do bridges fail?"),
        ("梅雨の仕組みを2000字程度でまとめてください。", "梅雨の仕組み。"),
        ("调研固态电池的现状，并做成PPT。", "调研固态电池的现状。"),
        ("如何把网页导出为PDF？", "如何把网页导出为PDF？"),
        ("Make slides", "Make slides"),
    ],
)
def test_the_wish_is_no_part_of_the_subject(question, subject):
    assert without_format_request(question) == subject


def test_flags_beat_the_question_and_an_unknown_format_is_refused():
    brief = Brief("Make a 10-slide deck on tariffs", format="pdf", words=200)

    assert with_requested_format(brief) == brief
    with pytest.raises(BadInput, match="no format 'epub'"):
        with_requested_format(Brief("Tariffs", format="epub"))


def test_the_wished_file_is_written_once_and_never_over_an_older_one():
    Path("report.html").write_text("mine")
    os.utime("report.html", (0, 0))
    dossier, report = checked(brief=Brief("Ferries", format="html"))

    first, _ = export_beside(dossier, report)
    Path(report.path).touch()  # A resumed worker saves the report again.

    assert [first.name, export_beside(dossier, report)[0].name] == ["report-2.html"] * 2
    assert sorted(path.name for path in Path().glob("*.html")) == ["report-2.html", "report.html"]
    assert Path("report.html").read_text() == "mine"


def test_a_run_that_asks_for_a_web_page_gets_it_beside_the_markdown(web):
    result = web.research("--depth", "quick", question=f"{QUESTION} Give it to me as a web page.")

    assert "only one writer" in Path(result.json["report"]).with_suffix(".html").read_text(encoding="utf-8")


def test_a_run_saved_under_the_name_of_a_pdf_is_one_and_tells_of_a_missing_font(web, monkeypatch):
    monkeypatch.setattr(pdf, "installed_fonts", lambda: typst.Fonts(include_system_fonts=False))
    web.pages = {url: (site, f"{title} 冬", text) for url, (site, title, text) in web.pages.items()}

    result = web.research("--depth", "quick", "--out", "a.pdf")

    assert (Path(result.json["report"]).name, Path("a.pdf").read_bytes()[:5]) == ("a.md", b"%PDF-")
    assert "No font here can print 冬" in result.err
