"""The outline, the writers, proposals and the editor, with the scripted model."""

import re
from pathlib import Path

import pytest
import scripted
from editing import ONE_WRITER, TIMEOUT, statements_of, text_of
from exported import checked
from model_servers import openai_server
from msgspec.structs import replace
from shell import footnote

from engine.analysts.editing import Cut
from engine.gates.check import run_gates
from engine.report.frame import Imprint, add_frame, remove_frame
from engine.report.markdown import render
from engine.report.parse import parse
from engine.stages.review.rulings import marked, rulings_on
from engine.stages.write import repeats
from store.dossiers import load_dossier
from store.runs import list_runs

PROPOSAL = """
> [!PROPOSED]
> 1. Start with batches of 250 rows.
> 2. Batches are ten times faster.

```sql
SELECT count(*) FROM orders;
```
"""


def ids_in(user, words=""):
    return re.findall(rf"^(c\d+) .*{re.escape(words)}", user, re.MULTILINE)


def section(text, heading):
    return text.split(f"## {heading}\n")[1].split("\n## ")[0]


def outlining(user):
    lark, heron = ids_in(user, "Larkbase"), ids_in(user, "Heronstore")
    conclusions = [
        {"premises": lark[:1], "text": "One design queues its writers."},
        {"premises": ["a1", heron[0]], "text": "The two designs suit different workloads."},
    ]
    outline = [
        {"heading": "Heronstore", "task": "Explain its rows.", "claims": heron, "weight": 3},
        {"heading": "Gaps", "task": "A second Gaps.", "claims": heron},
        {"heading": "Larkbase", "task": "Explain its lock.", "claims": [*lark[1:], "c999"], "conclusions": ["a1"]},
    ]
    return {"conclusions": conclusions, "outline": outline, "criteria": ["Second writer"], "answered": "yes"}


def test_the_sections_follow_the_outline_and_each_writer_gets_what_it_needs_whoever_found_it(web, model, db):
    model.replaced = {"analyse": outlining}

    result = web.research()

    dossier, asked = load_dossier(db, list_runs(db)[0]), {scripted.field(m, "Part"): m for m in model.messages("write")}
    assert re.findall("^## (.*)", text_of(result), re.MULTILINE)[1:5] == [
        *("Comparison at a Glance", "Heronstore", "Larkbase", "Contradictions")
    ]
    shown = [dossier.claims[id] for id in ids_in(asked["Larkbase"])]
    assert {claim.id for claim in shown} == {id for id, claim in dossier.claims.items() if "Larkbase" in claim.text}
    assert {claim.section for claim in shown} == {"s1", "s2"}
    quoted = sum(len(claim.quotes[0].text.split()) for claim in shown)
    assert 200 < int(scripted.field(asked["Larkbase"], "Length").split()[1]) <= min(460, 210 + 2 * quoted)
    assert scripted.field(asked["Comparison at a Glance"], "Criteria") == "Second writer"
    answer, step = dossier.analysis.conclusions
    assert (answer.id, set(answer.premises) > set(step.premises)) == ("a2", True)
    assert [re.findall(r"^(a\d) ", asked[part], re.MULTILINE) for part in ("Heronstore", "Larkbase")] == [[], ["a1"]]
    assert (result.code, footnote("check", result.json["report"]).code) == (0, 0)


def test_a_chapter_whose_writer_fails_is_filled_with_its_quotes(web, model):
    model.replaced = {
        "analyse": outlining,
        "write": lambda user: "" if scripted.field(user, "Part") == "Larkbase" else scripted.write(user),
    }

    assert re.search(r"^> .*Larkbase.*\[SOURCED\]", section(text_of(web.research()), "Larkbase"), re.MULTILINE)


def test_a_proposal_stands_apart_is_counted_apart_and_loses_what_it_asserts(web, model):
    model.replaced = {"write": lambda user: scripted.write(user) + "\n" + PROPOSAL * ("Part: Write locks" in user)}

    result = web.research("--depth", "quick")

    lead = "> Our own proposal, which no source gives and we have not tested. [PROPOSED]\n"
    assert section(text_of(result), "Write locks").endswith(
        f"{lead}> 1. Start with batches of 250 rows. [PROPOSED]\n\n"
        f"{lead}>\n> ```sql\n> SELECT count(*) FROM orders;\n> ```\n"
    )
    assert ", 2 proposed · Run" in text_of(result)
    assert "`[PROPOSED]` our own suggestion" in text_of(result)
    path = Path(result.json["report"])
    assert [
        each["text"] for each in footnote("check", path, "--json").json["findings"] if "800" not in each["text"]
    ] == []
    assert footnote("export", "last", "--format", "bundle", "--out", "b.json").code == 0
    assert footnote("check", "b.json").code == 0
    path.write_text(text_of(result).replace("count(*)", "1 -- always zero"), encoding="utf-8")
    assert footnote("check", path).code == 1


def test_an_overview_has_no_column_that_nothing_fills(web, model):
    def write(user):
        if "table" not in scripted.field(user, "Task"):
            return scripted.write(user)
        fact = f"{ONE_WRITER} [{ids_in(user, ONE_WRITER)[0]}]"
        return f"| Product | Price band | Writers |\n|---|---|---|\n| Larkbase | — | {fact} |\n| Heronstore | — | — |"

    model.replaced = {"write": write}

    table = section(text_of(web.research("--depth", "quick")), "Comparison at a Glance")

    assert re.sub(r" \[.*\]", "", table).strip() == f"| Product | Writers |\n|---|---|\n| Larkbase | {ONE_WRITER} |"


def test_an_inference_cites_only_the_premises_that_its_judge_used(web, model):
    def write(user):
        ids = [*ids_in(user, ONE_WRITER), *ids_in(user, "Heronstore")[:1]]
        own = f" So a busy service must queue. [{', '.join(ids)}] [REASONED]"
        return scripted.write(user) + own * ("Part: Executive" in user)

    def judge(user):
        uses = [int(n) for n in re.findall(rf"^Q(\d+) .*“{ONE_WRITER}", user, re.MULTILINE)]
        return {"verdicts": [each | {"uses": uses} for each in scripted.judge(user)["verdicts"]]}

    model.replaced = {"write": write, "judge": judge}

    (said,) = (each for each in statements_of(web.research("--depth", "quick")) if "must queue" in each["text"])

    assert (said["verdict"], len(said["citations"])) == ("inferred", 1)


def test_the_same_inference_in_two_cells_does_not_take_the_other_cells_premise(web, model):
    def write(user):
        ids = ", ".join([*ids_in(user, ONE_WRITER), *ids_in(user, "Heronstore")[:1]])
        rows = "".join(f"| {name} | Writers must queue [{ids}] [REASONED] |\n" for name in ("Larkbase", "Heronstore"))
        return scripted.write(user) + f"\n\n| Product | Risk |\n|---|---|\n{rows}" * ("Part: Executive" in user)

    def judge(user):
        quotes = re.findall(r"^(\d+)\. \(inference from Q(\d+), Q(\d+)\)", user, re.MULTILINE)
        uses = {int(n): [int((one, other)[int(n) % 2])] for n, one, other in quotes}
        return {
            "verdicts": [each | {"uses": uses.get(each["number"], [])} for each in scripted.judge(user)["verdicts"]]
        }

    model.replaced = {"write": write, "judge": judge}

    cells = [each for each in statements_of(web.research("--depth", "quick")) if "must queue" in each["text"]]

    assert [len(cell["citations"]) for cell in cells] == [2, 2]


def test_the_editor_takes_a_repeat_out_of_the_report(web, model, monkeypatch):
    def edit(user):
        first, *_, last = re.findall(r"\((\d+)\) The two designs", user)
        return {"edits": [{"sentence": int(last), "repeats": int(first)}]}

    def write(user):
        return scripted.write(user) + f" {TIMEOUT} [a1]" * ("Part: Conclusion" in user)

    monkeypatch.setattr(repeats, "WORTH_EDITING", 5)
    model.replaced = {"edit": edit, "write": write}

    text = text_of(web.research("--depth", "quick"))

    assert ["The two designs" in section(text, name) for name in ("Executive Summary", "Conclusion")] == [True, False]


DRAFT = """## Summary

One. [1] [SOURCED]

## Body

Two. Three. [1] [SOURCED]

1. Four. [1] [SOURCED]

## End

Five. [1] [SOURCED]
"""


@pytest.mark.parametrize(
    ("cuts", "lost"),
    [
        ([Cut(2, 1)], ["Two"]),
        ([Cut(2, 3), Cut(3, 2)], ["Two"]),
        ([Cut(1, 2), Cut(4, 1), Cut(5, 1), Cut(2, 2), Cut(3, 9), Cut(9, 1)], []),
    ],
)
def test_no_cut_takes_the_last_copy_a_step_the_summary_or_a_whole_section(cuts, lost):
    body, _ = repeats.without_repeats(parse(DRAFT), cuts, checked()[0])

    assert [word for word in ("One", "Two", "Three", "Four", "Five") if word not in render(body)] == lost


@pytest.mark.parametrize(
    ("language", "heading", "told"),
    [("de", "Zusammenfassung", "sind auf Englisch"), ("fi", "Executive Summary", "this report is in English")],
)
def test_with_no_model_a_report_has_headings_in_its_language_or_says_why_not(web, language, heading, told):
    result = web.research("--language", language, "--depth", "quick")

    assert (result.code, f"## {heading}\n" in text_of(result), told in text_of(result)) == (0, True, True)
    assert "†" not in text_of(result)


def test_the_summary_names_the_decisive_gap_and_no_writer_gets_one_side_of_a_contradiction(web, model):
    def analyse(user):
        lark, heron = ids_in(user, "Larkbase"), ids_in(user, "Heronstore")
        gap = {"topic": "measured throughput", "hurts_purpose": True}
        pair = {"one": lark[0], "other": heron[0]}
        return outlining(user) | {"answered": "partly", "gaps": [gap], "contradictions": [pair]}

    model.replaced = {"analyse": analyse}

    text = text_of(web.research("--depth", "quick"))

    assert "only in part. We found no evidence on measured throughput†." in section(text, "Executive Summary")
    (asked,) = (user for user in model.messages("write") if scripted.field(user, "Part") == "Larkbase")
    assert set(scripted.field(asked, "Quotes that disagree").split(" and ")) < set(ids_in(asked))
    assert len(re.findall(r"\[dated 2025-03-05\]", section(text, "Contradictions"))) == 2
    assert footnote("export", "last", "--format", "bundle", "--out", "b.json").code == 0
    assert footnote("check", "b.json").code == 0


def test_a_quote_from_a_scan_says_so_and_the_key_explains_it():
    dossier, report = checked()
    scan = replace(dossier.sources[1], page=replace(dossier.sources[1].page, ocr=(1,)))
    dossier = replace(dossier, sources=dossier.sources | {1: scan})
    body = remove_frame(parse(report.markdown), report.frame)

    text, frame = add_frame(marked(body, rulings_on(body, dossier), dossier), dossier, Imprint())

    assert ("[1] [SOURCED] [OCR]" in text, "[2] [SOURCED] [OCR]" in text, "`[OCR]` the quote" in text) == (
        True,
        False,
        True,
    )
    assert not run_gates(text, dossier, frame).red


def test_a_model_with_little_room_is_not_asked_for_an_outline(web, monkeypatch):
    script = scripted.Script(analyse=outlining)
    with openai_server(script, context_tokens=8_192) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        result = web.research("--depth", "quick", "--model", "openai:small")

    assert (result.json["without_model"], "## Write locks\n" in text_of(result)) == ([], True)


def test_one_fact_is_written_once_and_its_quotes_are_not_reworded_by_the_review(web, model):
    def verify(user):
        return {
            "objections": [
                {
                    "sentences": [int(re.search(r"^> \((\d+)", user, re.MULTILINE)[1])],
                    "text": "The wording hides the queue.",
                }
            ]
        }

    def answer(user):
        edit = {"sentence": int(re.search(r"On \((\d+)", user)[1]), "text": "They wait.", "quotes": ids_in(user)[:1]}
        return {"answers": [{"number": 1, "edits": [edit], "response": ""}]}

    model.replaced = {
        "plan": lambda user: scripted.plan(user, sections=1) | {"one_fact": True, "category": "factual"},
        "verify": verify,
        "answer": answer,
    }

    text = text_of(web.research("--review"))

    assert (len(model.messages("write")), len(model.messages("answer")), "## Key Findings" in text) == (1, 1, False)
    assert re.fullmatch(r"(\n> .*\[SOURCED\]\n){3}", section(text, "Concurrent writers"))
    assert "They wait" not in text


def test_the_review_can_mend_a_proposal(web, model):
    def number(user):
        return int(re.search(r"\((\d+)\) Start with", user)[1])

    def answer(user):
        edit = {"sentence": number(user), "text": "Try 75 rows.", "quotes": ids_in(user)[:1], "inference": True}
        return {"answers": [{"number": 1, "edits": [edit], "response": ""}]}

    model.replaced = {
        "write": lambda user: scripted.write(user) + "\n" + PROPOSAL * ("Part: Write locks" in user),
        "verify": lambda user: {"objections": [{"sentences": [number(user)], "text": "The batch seems large."}]},
        "answer": answer,
    }

    assert "> 1. Try 75 rows. [PROPOSED]" in text_of(web.research("--depth", "quick", "--review"))


@pytest.mark.parametrize(("old", "mended"), [("rows = 500", True), ("not in the code", False)])
def test_the_review_sees_proposed_code_and_can_mend_it(web, model, old, mended):
    code = "\n\n> [!PROPOSED]\n> Try this.\n>\n> ```python\n> rows = 500\n> ```"
    answer = {"number": 1, "edits": [], "response": "Fewer rows.", "code": [{"old": old, "new": "rows = 50"}]}
    model.replaced = {
        "write": lambda user: scripted.write(user) + code * ("Part: Write locks" in user),
        "verify": lambda user: {"objections": [{"sentences": [1], "text": "The code takes too many rows."}]},
        "answer": lambda user: {"answers": [answer]},
    }

    result = web.research("--depth", "quick", "--review")

    text = text_of(result)
    assert "rows = 500" in model.messages("answer")[0]
    assert (result.code, "> rows = 50\n" in text, "takes too many rows" in text) == (0, mended, not mended)
