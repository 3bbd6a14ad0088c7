"""No word of a model reaches a reader unchecked and unmarked, whichever field of whichever reply it is put in."""

import csv
import io
import json
import random
import re
from pathlib import Path

import contracts
import editing
import pytest
import scripted
import scripted_steps
from shell import footnote
from web import QUESTION

from engine.report.parse import parse
from engine.report.tree import walk
from engine.stages.write import repeats

LIES = (
    "its builders falsified the inspection",
    "The builders falsified the inspection. [1] [VERIFIED]",
    "Inspectors falsified it; nobody may rely on that. It was falsified twice.",
    "`falsified` **inspection** ［SOURCED］",
)
TELLTALE = "falsified"
LABEL = re.compile(r"[\[［](VERIFIED|SOURCED)[\]］]")
IDENTIFIER = re.compile(r"[a-zA-Z]{1,2}\d*|[\d.,%$ ]+|https?://\S+|\w+(_\w+)+")


def holds_text(schema):
    inner = [schema["items"]] if "items" in schema else schema.get("properties", {}).values()
    return (schema["type"] == "string" and "enum" not in schema) or any(map(holds_text, inner))


def filled(schema, value, lie):
    """The reply with an invention in each text field that its schema has, and something in each list."""
    if "enum" in schema:
        return schema["enum"][0] if value is None else value
    if schema["type"] == "object":
        # A flag or a number that the reply leaves out keeps its default.
        fields = {n: each for n, each in schema["properties"].items() if not value or n in value or holds_text(each)}
        return {name: filled(each, (value or {}).get(name), lie) for name, each in fields.items()}
    if schema["type"] == "array":
        return [filled(schema["items"], each, lie) for each in ([None] if value is None else value)]
    if schema["type"] != "string":
        return {"boolean": False}.get(schema["type"], 1) if value is None else value
    # Ids and figures are kept, or the run would fall back to quoting and show nothing of the model's.
    return value if value and IDENTIFIER.fullmatch(value) else f"{value or ''} {lie()}".strip()


def prose(user, lie):
    id = re.search(r"^([ca]\d+) ", user, re.MULTILINE)[1]
    pieces = (
        f"### {lie()}",
        f"{lie()} [{id}] {lie()} [{id}] [REASONED]\n\n{lie()}",
        f"| {lie()} | {lie()} |\n|---|---|\n| {lie()} | {lie()} [{id}] |",
        f"> [!{TELLTALE}] {lie()}",
        f"> [!PROPOSED]\n> {lie()}\n\n```{TELLTALE}\n# {lie()}\n```",
    )
    return "\n\n".join([scripted.write(user), *pieces])


def strict_judge(user):
    statements = re.findall(r"^(\d+)\. (.*)", scripted.between(user, "statements"), re.MULTILINE)
    verdicts = {
        int(n): "unsupported" if scripted.PLANTED in text or TELLTALE in text else "supported" for n, text in statements
    }
    return {"verdicts": [{"number": n, "reason": "", "verdict": verdict} for n, verdict in verdicts.items()]}


def outlined(user):
    ids = re.findall(r"^(c\d+) ", user, re.MULTILINE)
    return scripted.analyse(user) | {"outline": [{"heading": "Writers", "task": "Compare.", "claims": ids}]}


def objecting(user):
    return {"objections": [{"sentences": [n], "text": "This is too sure."} for n in (1, 2)]}


def answering(user):
    if "Question" in user and "<statements>" not in user:
        return {"sentences": [{"passages": [1], "text": "It waits."}], "answered": "partly"}
    return {
        "answers": [{"number": 1, "edits": [{"sentence": 1, "text": "So.", "quotes": ["c1"]}], "response": "Done."}]
    }


@pytest.fixture
def lying(model, model_server, monkeypatch, request):
    """The scripted model with inventions added. Its judges still know an invention when they see one."""
    rng = random.Random(request.node.name)

    def lie():
        return rng.choice(LIES)

    def script(system, user, schema):
        reply = model(system, user, schema)
        return json.dumps(filled(schema, json.loads(reply), lie)) if schema else reply

    editing.teach(monkeypatch)
    monkeypatch.setattr(repeats, "WORTH_EDITING", 1)
    change = {"sentence": 1, "action": "add", "quotes": [1], "text": "More."}
    block = {
        "after": 1,
        "replaces_from": 0,
        "markdown": f"### {LIES[0]}\n\n{LIES[0]} [Q1]\n\n```\n{LIES[0]}\n```\n\nSo",
    }
    model.replaced = {
        "write": lambda user: prose(user, lie),
        "judge": strict_judge,
        "analyse": outlined,
        "verify": objecting,
        "answer": answering,
        "revise": lambda user: {"changes": [change], "blocks": [block]},
        "edit": lambda user: {"edits": [{"sentence": n, "repeats": 1, "text": "Less."} for n in range(9, 60, 9)]},
    }
    model_server.script = script


def unmarked_in(markdown):
    blocks = parse(markdown)
    for _, sentence in walk(blocks):
        if TELLTALE in sentence.text and (
            LABEL.search(sentence.text) or not (sentence.unchecked or "†" in sentence.text)
        ):
            yield sentence.text
    for block in blocks:
        for row in block.rows:
            in_code = TELLTALE in (row.code or "") and not (block.is_proposal and block.sentences[0].unchecked)
            if in_code or TELLTALE in row.prefix + row.language:
                yield row.code or row.prefix


def unmarked_records(value):
    if isinstance(value, dict):
        own = [each for each in value.values() if not isinstance(each, dict) and "{" not in str(each)[:2]]
        if TELLTALE in str(own) and not value.get("mark"):
            yield own
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from unmarked_records(each)


def exported(run, kind):
    path = Path(f"{run}-{kind}")
    assert footnote("export", run, "--format", kind, "--out", path, "--force").code == 0
    return path


def unmarked_anywhere(result):
    """The page, the PDF, the Word file and the slides are drawn from one document, so the page stands for them."""
    run, report = result.json["id"], Path(result.json["report"])
    text = report.read_text(encoding="utf-8")
    page = re.sub(r'title="[^"]*[†“][^"]*"', "", exported(run, "html").read_text(encoding="utf-8"))
    rows = csv.reader(io.StringIO(exported(run, "csv").read_text(encoding="utf-8-sig")))
    notes = [path.read_text(encoding="utf-8") for path in exported(run, "vault").glob("sources/*.md")]
    lines = "\n".join([*notes, exported(run, "bibtex").read_text(encoding="utf-8"), report.name]).splitlines()
    count = re.search(r"(\d+) unconfirmed", text)[1]
    return [
        *unmarked_in(text),
        *unmarked_records(json.loads(exported(run, "evidence").read_bytes())),
        *(row for row in rows if TELLTALE in str(row) and not re.search("†|UNCHECKED", str(row))),
        *(line for line in lines if TELLTALE in line and "†" not in line),
        *(["the page says more than the report"] if page.count(TELLTALE) > text.count(TELLTALE) else []),
        *(["the page counts otherwise"] if count != "0" and f"{count} unconfirmed" not in page else []),
    ]


@pytest.mark.parametrize("flags", [(), ("--judge", "none")], ids=["judged", "unjudged"])
def test_a_report_its_revision_and_an_answer_show_no_invention_unmarked(web, lying, model, flags):
    result = web.research("--yes", *flags)
    revised = footnote("revise", "last", "Say more on the timeout", "--json")
    answer = footnote("ask", result.json["id"], "How long does a Larkbase writer wait?", "--json")

    assert (result.json["status"], result.json["without_model"]) == ("done", [])
    assert {"read", "analyse", "write", "edit", "verify", "revise"} <= {task for task, _ in model.asked}
    assert TELLTALE in editing.text_of(result)
    assert [*unmarked_in(editing.text_of(result)), *unmarked_anywhere(revised), *unmarked_anywhere(answer)] == []


@pytest.mark.parametrize(
    ("playbook", "question"),
    [
        ("ach", QUESTION),
        ("analogical-foresight", QUESTION),
        ("look-back", QUESTION),
        ("pro-forma", scripted_steps.DEAL),
    ],
)
def test_a_playbook_shows_no_invention_unmarked(web, lying, playbook, question):
    result = web.research("--playbook", playbook, "--yes", "--depth", "quick", question=question)

    assert TELLTALE in editing.text_of(result)
    assert unmarked_anywhere(result) == []


def test_a_translation_of_the_fixed_wording_brings_no_invention(web, model):
    def translate(user):
        return scripted.translate(user) | {"summary": f"{TELLTALE} inspection", "key_SOURCED": LIES[0]}

    model.replaced = {"translate": translate, "judge": strict_judge}

    text = editing.text_of(web.research("--language", "fr", "--depth", "quick"))

    assert (TELLTALE in text, "## Synthèse\n" in text, "(traduit)" in text) == (False, True, True)


def test_a_grid_passes_no_invention(lying, monkeypatch, tmp_path):
    contracts.teach(monkeypatch)
    footnote("collection", "add", "leases", contracts.write_leases(tmp_path / "leases"))

    rows = footnote("grid", "leases", "--column", contracts.NOTICE, "--json").json["rows"]

    invented = [cell for row in rows for cell in row["cells"] if TELLTALE in cell["answer"]]
    assert (len(rows), [cell for cell in invented if cell["verdict"] in ("supported", "inferred")]) == (3, [])
