"""Audits through the command line, of reports on the loopback web."""

from pathlib import Path

import pytest
import scripted
from foreign_reports import STYLES
from shell import footnote

from engine.report.parse import parse
from engine.report.tree import walk
from store.dossiers import load_dossier
from store.records.options import LocalModels
from store.reports import load_report
from store.runs import find_run
from tui.panels.report import ReportView
from tui.panels.typeset import Typesetter

ONE_WRITER = "Larkbase allows only one writer at a time for each database file."
PARAPHRASE = "Heronstore breaks a deadlock by killing a writer."


def url(web, path):
    return next((url for url in web.pages if url.endswith(path)), web.server.url + path)


def audit(web, text, *flags, name="report.md"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return footnote("audit", name, "--json", *web.flags[2:], *flags)


def verdicts(result):
    return [statement["verdict"] for statement in result.json["statements"]]


@pytest.mark.parametrize("style", STYLES)
def test_planted_errors_are_found_in_each_citation_style(web, style):
    locking, connections = url(web, "/locking"), url(web, "/connections")
    name, data = STYLES[style](
        [
            [(ONE_WRITER, locking), ("A Larkbase writer gives up after a busy timeout of 3000 milliseconds.", locking)],
            [("Heronstore accepts 100 concurrent connections by default.", connections), ("Most teams like it.", None)],
            [("Each Heronstore writer does not run in a server process of its own.", connections)],
            [("Larkbase was first released in the spring.", url(web, "/gone"))],
        ]
    )

    result = audit(web, data, name=name)

    assert verdicts(result) == ["supported", "unsupported", "supported", "uncited", "unsupported", "unreachable"]
    assert (result.code, sorted(web.downloads())) == (1, ["/connections", "/gone", "/locking"])


def test_an_audit_is_a_run_whose_statements_have_their_lines_quotes_and_places(web, db):
    text = (
        f"\ufeff---\r\ntitle: x\r\n---\r\n# T\r\n\r\nWe compared them.\r\n\r\n"
        f"- {ONE_WRITER[:20]}\r\n  {ONE_WRITER[21:]} [7]\r\n"
    )

    result = audit(web, f"{text}\r\n[7] {url(web, '/locking')}\r\n")

    run = find_run(db, result.json["id"])
    report, sources = load_report(db, run.id), load_dossier(db, run).sources
    sentences = dict(walk(parse(report.markdown)))
    assert (result.code, run.kind, Path(run.report).name) == (0, "audit", "report-audit.md")
    assert [(s["line"], s["citations"]) for s in result.json["statements"]] == [(6, []), (8, [7])]
    assert [sentences[s.place].text for s in report.check.statements] == [s.text for s in report.check.statements]
    assert [sources[7].page.text[q.start : q.end] for q in report.check.statements[1].quotes] == [ONE_WRITER]
    assert "We compared them. [UNCITED]" in Path(run.report).read_text(encoding="utf-8")


def test_the_lines_of_a_web_page_are_those_of_its_file(web):
    link = f'<a\nhref="{url(web, "/locking")}">1</a>'
    page = (
        f"<html><!-- a\ncomment -->\n<body><p>Both are caf&eacute; favourites.\n"
        f"{ONE_WRITER}{link}\nWe like that a lot.</p>"
    )

    assert [s["line"] for s in audit(web, page, name="report.html").json["statements"]] == [3, 4, 6]


def test_a_malformed_link_in_a_web_page_is_only_unreachable(web):
    page = f'<html><base href="{web.server.url}"><p>{ONE_WRITER} <a href="http://[x">1</a></p>'

    assert verdicts(audit(web, page, name="report.html")) == ["unreachable"]


def test_the_lines_of_a_word_file_are_those_of_the_marked_up_text(web):
    name, data = STYLES["Word links"]([[("Larkbase allows only two writers at a time.", url(web, "/locking"))]])

    result = audit(web, data, name=name)

    lines, line = (
        Path(result.json["report"]).read_text(encoding="utf-8").split("\n"),
        result.json["statements"][0]["line"],
    )
    assert lines[line - 1] == "Larkbase allows only two writers at a time. [1] [UNSUPPORTED]"
    assert f"- Line {line}: “Larkbase allows only two writers at a time.”" in lines


def test_a_link_in_the_report_reaches_neither_a_private_address_nor_the_disk(web, tmp_path):
    (secret := tmp_path / "secret.md").write_text(ONE_WRITER)
    targets = (url(web, "/locking"), secret.as_uri(), "secret.md", "report.md")
    Path("report.md").write_text("\n\n".join(f"{ONE_WRITER} [source]({target})" for target in targets))

    result = footnote("audit", "report.md", "--json")

    assert (result.code, verdicts(result), result.json["stats"]["reads"]) == (0, ["unreachable"] * 4, 0)
    assert web.server.requests == []


def test_a_sentence_that_joins_two_pages_is_checked_against_both(web):
    joined = (
        "Larkbase allows only one writer at a time [1], "
        "and Heronstore accepts {} concurrent connections by default [2]."
    )
    listing = f"[1] {url(web, '/locking')}\n[2] {url(web, '/connections')}"

    result = audit(web, f"{joined.format(100)}\n\n{joined.format(200)}\n\n{listing}")

    assert verdicts(result) == ["unclear", "unsupported"]


def test_a_statement_is_not_blamed_while_one_of_its_pages_is_unread(web):
    text = (
        f"{ONE_WRITER} [1-2]\n\nLarkbase has 9 makers. [1, 2]\n\nIt is old. [3]\n\nIt is small. [4]\n\n## References\n"
    )

    result = audit(web, f"{text}1. {url(web, '/locking')}\n2. {url(web, '/gone')}\n3. Lark, A. A book. 2020.")

    assert verdicts(result) == ["supported", "unreachable", "unreachable", "unreachable"]
    assert [s["reason"] for s in result.json["statements"][2:]] == [
        "[3] has no link",
        "[4] is not in the report's list of references",
    ]


def test_a_marker_covers_its_paragraph_only_in_a_report_that_cites_so(web):
    listing, invented = f"\n\n[1] {url(web, '/locking')}", "Larkbase was sold for 12 million dollars."
    queue = "Concurrent writers in Larkbase wait in a queue until the write lock is free."

    by_paragraph = audit(web, f"{invented} {ONE_WRITER} [1]\n\n{queue} {ONE_WRITER} [1]{listing}")
    by_sentence = audit(web, f"{invented} {ONE_WRITER} [1] {queue} [1]{listing}")

    assert verdicts(by_paragraph) == ["unclear", "supported", "supported", "supported"]
    assert verdicts(by_sentence) == ["uncited", "supported", "supported"]


def test_cells_and_items_answer_to_the_citation_of_their_row_or_lead_in(web):
    table = "| System | Busy timeout | Source |\n|---|---|---|\n| Larkbase | 7000 milliseconds | [1] |"
    text = f"{table}\n\nIn short [1]:\n\n- {ONE_WRITER}\n\n{ONE_WRITER}\n\n*Source: [1]*\n\n[1] {url(web, '/locking')}"

    assert verdicts(audit(web, text)) == ["unsupported", "supported", "supported"]


def test_a_table_that_is_the_whole_report_is_held_to_its_own_rows_source(web):
    table = f"| Point | Finding | Source |\n|---|---|---|\n| Writers | {ONE_WRITER} | [2] |"

    result = audit(web, f"{table}\n\n[1] {url(web, '/locking')}\n[2] {url(web, '/deadlocks')}")

    assert [(s["citations"], s["verdict"] == "supported") for s in result.json["statements"]] == [([2], False)]


def test_a_report_that_only_lists_its_sources_is_held_to_them_all(web):
    text = f"{ONE_WRITER} Cats sleep all day.\n\n## Sources\n\n- {url(web, '/limits')}\n- {url(web, '/locking')}"

    assert verdicts(audit(web, text)) == ["supported", "uncited"]


def test_the_judge_decides_a_paraphrase_but_cannot_overrule_the_rules(web, model):
    text = f"{PARAPHRASE} [1]\n\nHeronstore detects a deadlock after 9 seconds. [1]\n\n[1] {url(web, '/deadlocks')}"

    assert verdicts(audit(web, text, "--model", "none")) == ["unclear", "unsupported"]
    assert verdicts(audit(web, text)) == ["supported", "unsupported"]
    model.replaced["judge"] = lambda user: scripted.judge(user, "unsupported")
    assert verdicts(audit(web, text)) == ["unsupported", "unsupported"]


def test_with_no_chat_model_the_local_judge_decides_and_a_far_passage_condemns_nothing(web, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MODELS_JUDGE", LocalModels().comparer)
    said = ("Each Larkbase database file can have just one writer at once.", "Cats never sleep during the day.")
    text = "".join(f"{sentence} [1]\n\n" for sentence in said) + f"[1] {url(web, '/locking')}"

    assert verdicts(audit(web, text, "--model", "none")) == ["supported", "unclear"]
    assert verdicts(audit(web, text, "--model", "none", "--judge", "none")) == ["unclear", "unclear"]


def test_past_its_cap_an_audit_asks_no_judge_and_leaves_the_rest_unclear(web, model):
    text = "".join(f"{PARAPHRASE[:-1]} or {'un' * n}stuck peer. [1]\n\n" for n in range(200))

    result = audit(web, f"{text}[1] {url(web, '/deadlocks')}", "--max-tokens", "24000")

    stats = result.json["stats"]
    assert set(verdicts(result)) == {"supported", "unclear"}
    assert (stats["input_tokens"] + stats["output_tokens"] <= 24000, "at most 0" in result.err) == (True, False)


def test_a_report_in_another_language_is_unclear_until_a_model_finds_its_passages(web, model):
    text = f"書き込みは同時に一つだけ許されます。[1]\n\n[1] {url(web, '/locking')}"
    model.replaced["translate"] = lambda user: {"0": "Only one writer is allowed at a time."}

    assert verdicts(audit(web, text, "--model", "none")) == ["unclear"]
    assert verdicts(audit(web, text)) == ["supported"]
    assert ONE_WRITER in model.messages("judge")[0]


def test_an_audit_can_be_judged_anew_with_a_model(web, model):
    first = audit(web, f"{PARAPHRASE} [1]\n\n[1] {url(web, '/deadlocks')}", "--model", "none")

    second = footnote("resume", "last", "--model", "anthropic:claude-haiku-4-5", "--json")

    assert (first.json["gates"]["claims"], second.json["gates"]["claims"]) == ("warn", "pass")


def test_one_of_our_own_reports_passes_its_audit(web):
    result = footnote("audit", web.research().json["report"], "--json", *web.flags[2:])

    assert {s["verdict"] for s in result.json["statements"] if s["citations"]} == {"supported"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"# A title\n", "no statement"),
        (b"\x89PNG\r\n", "an image"),
        (b"%PDF-1.7\nbroken", "damaged"),
        (b"x " * 3_000_000, "limits.report_bytes is 5,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_audited_is_refused_before_a_run_is_made(web, data, cause):
    result = audit(web, data)

    assert (result.code, cause in result.err, footnote("runs", "--json").json) == (2, True, [])


def test_a_label_before_an_item_is_passed_over_unless_it_says_something_of_its_own(web):
    items = "".join(f"- **{label}:** {ONE_WRITER} [1]\n" for label in ("Locking", "Heronstore"))

    assert [v == "supported" for v in verdicts(audit(web, f"{items}\n[1] {url(web, '/locking')}"))] == [True, False]


def test_an_audit_has_each_statement_on_a_line_of_the_lens(web, db):
    audit(web, f"We compared them. {ONE_WRITER} [1] We like that.\n\n[1] {url(web, '/locking')}")
    view = ReportView()
    report = load_report(db, find_run(db, "last").id)
    view.typesetter = Typesetter(parse(report.markdown), report.check.statements)

    view.lay_out(100)

    assert sorted(view.rows_of) == [0, 1, 2]
