"""`check` on a saved report that has been edited."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import scripted
from shell import footnote

FIGURE = "A Larkbase writer gives up after a busy timeout of 5000 milliseconds."
INVENTED = "Larkbase encrypts every backup with a rotating key."


@pytest.fixture(scope="module")
def one_run():
    return {}


@pytest.fixture
def saved(request, one_run, model, home, monkeypatch):
    """The run is made once. Each later test gets a copy of its database and report."""
    if not one_run:
        monkeypatch.setenv("FOOTNOTE_METHOD_QUICK_PAGES", "6")
        model.replaced = {"read": lambda user: scripted.read(user, most=30)}
        one_run["report"] = Path(
            request.getfixturevalue("web").research("--depth", "quick").json["report"]
        ).read_bytes()
        with closing(sqlite3.connect(home / "footnote.db")) as connection:
            one_run["database"] = connection.serialize()
    else:
        home.mkdir(exist_ok=True)
        (home / "footnote.db").write_bytes(one_run["database"])
    path = Path("saved.md").resolve()
    path.write_bytes(one_run["report"])
    return path


def check(path, text, *flags):
    edited = path.with_name("edited.md")
    edited.write_bytes(text if isinstance(text, bytes) else text.encode())
    return footnote("check", edited, "--json", *flags)


def added(text, block):
    return text.replace("## Write locks\n", f"## Write locks\n\n{block}\n")


EDITS = {
    "a changed figure": ("claims", lambda text: text.replace("5000 milli", "6000 milli")),
    "a changed count of claims": ("claims", lambda text: text.replace("Claims gathered: ", "Claims gathered: 1")),
    "a changed statistic": ("claims", lambda text: text.replace("Queries: ", "Queries: 9")),
    "a dropped negation": ("claims", lambda text: text.replace("do not block the writer", "block the writer")),
    "an invented sentence, cited": ("claims", lambda text: added(text, f"{INVENTED} [1] [SOURCED]")),
    "an invented sentence, uncited": ("claims", lambda text: added(text, INVENTED)),
    "an invented sentence under a shared marker": ("claims", lambda text: text.replace(FIGURE, f"{INVENTED} {FIGURE}")),
    "an invented inference": ("claims", lambda text: added(text, "So writers are never a worry. [1] [REASONED]")),
    "an invented cell": (
        "claims",
        lambda text: text.replace("|---|---|\n", f"|---|---|\n| Keys | {INVENTED} [1] |\n", 1),
    ),
    "an invented row label": ("claims", lambda text: text.replace("| Writers |", f"| {INVENTED} |", 1)),
    "an invented gap": ("claims", lambda text: text.replace("## Conclusion", f"- {INVENTED}\n\n## Conclusion")),
    "an invented sentence after the sources": ("claims", lambda text: f"{text}\n{INVENTED}\n"),
    "a sentence hidden in HTML": ("claims", lambda text: added(text, f"<div>{INVENTED}</div>")),
    "a table of ticks": ("claims", lambda text: added(text, "| Base | Encrypted |\n|---|---|\n| Larkbase | ✅ |")),
    "a table of labels": (
        "claims",
        lambda text: added(text, "| Base | Note |\n|---|---|\n| Larkbase loses data | — |"),
    ),
    "a negation struck out": ("claims", lambda text: text.replace("do not block the", "do ~~not~~ block the")),
    "a sentence in the source table's header": ("citations", lambda text: text.replace("| Title |", f"| {INVENTED} |")),
    "a row that links elsewhere": ("citations", lambda text: re.sub(r"<(http\S+)>", r"[\1](http://a.example/)", text)),
    "a label that was not earned": ("claims", lambda text: text.replace("] [SOURCED]", "] [VERIFIED]", 1)),
    "a citation with no row": ("citations", lambda text: text.replace("] [SOURCED]", "][99] [SOURCED]", 1)),
    "a row that is never cited": (
        "citations",
        lambda text: re.sub(r"(\| 1 \|.*\n)", r"\1| 98 | A | B | C | D |\n", text),
    ),
    "another URL in a row": ("citations", lambda text: text.replace("/locking>", "/other>")),
    "a missing section": ("structure", lambda text: re.sub(r"## Contradictions\n\n.*\n\n", "", text)),
    "a section at the wrong level": ("structure", lambda text: text.replace("## Gaps", "### Gaps")),
    "a missing bias line": ("structure", lambda text: re.sub(r"Shared bias.*\n", "", text)),
    "a missing key": ("structure", lambda text: re.sub(r"- `\[VERIFIED.*\n", "", text)),
    "a gap taken out": ("structure", lambda text: re.sub(r"(## Gaps\n\n.*\n\n)- .*\n", r"\1", text)),
    "gaps fenced off as code": ("structure", lambda text: re.sub(r"(Gaps\n\n.*\n\n)(- .*\n)", r"\1```\n\2```\n", text)),
    "a surplus cell": ("claims", lambda text: re.sub(r"(\| Writers \|.*)", rf"\1 {INVENTED} |", text, count=1)),
    "a claim in small words": ("claims", lambda text: added(text, "They are the same.")),
    "a placeholder": ("structure", lambda text: added(text, "TODO")),
}


def test_each_kind_of_edit_fails_its_gate(saved):
    text = saved.read_text(encoding="utf-8")

    results = {name: check(saved, change(text)) for name, (_, change) in EDITS.items()}

    outcomes = {name: (result.code, result.json["gates"][EDITS[name][0]]) for name, result in results.items()}
    assert outcomes == dict.fromkeys(EDITS, (1, "fail"))


def test_the_report_as_it_was_saved_has_no_finding_of_structure(saved):
    assert footnote("check", saved, "--json").json["gates"]["structure"] == "pass"


def test_harmless_edits_pass(saved):
    text = saved.read_text(encoding="utf-8")
    harmless = {
        "a BOM and CRLF": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        "rewrapped": text.replace(FIGURE, FIGURE.replace(" after ", "\nafter ")),
        "straight quotation marks": text.replace("“", '"').replace("”", '"'),
        "emphasis": text.replace("5000 milliseconds", "**5,000** milliseconds"),
        "a connective": added(text, "The details follow."),
        "a citation inside code": added(text, "```\nrows[99]\n```"),
        "an admitted guess": added(text, f"{INVENTED} [UNCHECKED]"),
        "a true sentence from a cited source": added(text, f"{FIGURE[:-1]} [{number_of(text, '/locking')}] [SOURCED]."),
    }

    assert {name: check(saved, edited).code for name, edited in harmless.items()} == dict.fromkeys(harmless, 0)


def test_a_new_heading_and_a_citation_that_adds_nothing_are_warned_of(saved):
    text = saved.read_text(encoding="utf-8")
    cited = f"[{number_of(text, '/locking')}][{number_of(text, '/versions')}]"

    result = check(saved, added(text, f"### Larkbase loses data daily\n\n{FIGURE} {cited} [SOURCED]"))

    warnings = " ".join(finding["text"] for finding in result.json["findings"])
    assert (result.code, "is new or has moved" in warnings, "was not found to say it" in warnings) == (0, True, True)


UNCHECKABLE = {
    "front matter": lambda text: f"---\ndate: 2026-01-05\nsummary: {INVENTED}\n---\n{text}",
    "table label": lambda text: text.replace("| Writers |", "| Leaky writers |", 1),
    "caption": lambda text: added(text, f"```{INVENTED}\nLarkbase\n```"),
    "list number": lambda text: added(text, f"1999. {FIGURE} [{number_of(text, '/locking')}] [SOURCED]"),
    "link to": lambda text: text.replace("busy timeout of", f'[busy timeout](# "{INVENTED}") of'),
    "markup": lambda text: text.replace("## Gaps\n", "<!--\n\n## Gaps\n"),
    "control character": lambda text: text.replace("5000 milli", "\u202e5000 milli"),
    "marker": lambda text: added(text, "[1] [VERIFIED]"),
    "marker of": lambda text: text.replace("ary |", "ary [VERIFIED] |"),
}


def test_text_that_is_no_statement_is_warned_of(saved):
    text = saved.read_text(encoding="utf-8")

    findings = {what: check(saved, change(text)).json["findings"] for what, change in UNCHECKABLE.items()}

    warned = {what: any(f"No gate can check the {what} “" in f["text"] for f in findings[what]) for what in findings}
    assert warned == dict.fromkeys(UNCHECKABLE, True)


def number_of(text, path):
    return re.search(rf"\| (\d+) \|.*{path}>", text)[1]


def test_a_failing_statement_is_given_with_its_line_and_the_figure(saved):
    text = saved.read_text(encoding="utf-8").replace("5000 milli", "6000 milli")

    statement = next(s for s in check(saved, text).json["statements"] if s["verdict"] == "unsupported")

    assert statement["text"] == FIGURE.replace("5000", "6000")
    assert statement["text"] in text.splitlines()[statement["line"] - 1]
    assert "6000" in statement["reason"]


def test_a_judged_verdict_is_lost_by_an_edit_and_can_be_given_again(saved):
    text = saved.read_text(encoding="utf-8")
    paraphrase = "A Larkbase writer stops trying once its busy timeout of 5000 milliseconds is over."
    edited = text.replace(FIGURE, paraphrase)

    codes = [check(saved, edited).code, check(saved, edited, "--judge").code, check(saved, edited).code]

    assert codes == [1, 0, 0]
    assert check(saved, edited.replace("stops trying", "ceases")).code == 1


def test_no_judge_can_overrule_a_wrong_figure(saved):
    assert check(saved, saved.read_text(encoding="utf-8").replace("5000 milli", "6000 milli"), "--judge").code == 1


def test_a_stored_source_that_was_tampered_with_fails_the_quotes(saved, home):
    with sqlite3.connect(home / "footnote.db") as connection:
        connection.execute("update pages set text = replace(text, '5000', '5001')")
    connection.close()

    result = footnote("check", saved, "--json")

    assert (result.code, "is not in source" in result.json["findings"][0]["text"]) == (1, True)


def test_a_file_from_no_run_is_refused(tmp_path):
    (tmp_path / "other.md").write_text("# Notes\n")

    result = footnote("check", "other.md")

    assert (result.code, "--run" in result.err) == (2, True)


def test_cites_lists_the_blocks_of_each_source_but_not_code(tmp_path):
    (tmp_path / "r.md").write_text("# T\n\nOne. [1]\n\n```\nx[2]\n```\n\n- Two [2]\n- Three [1, p. 4]\n")

    assert footnote("cites", "r.md", "--json").json == [
        {"source": 1, "blocks": [{"line": 3, "text": "One. [1]"}, {"line": 9, "text": "- Two [2]\n- Three [1, p. 4]"}]},
        {"source": 2, "blocks": [{"line": 9, "text": "- Two [2]\n- Three [1, p. 4]"}]},
    ]
