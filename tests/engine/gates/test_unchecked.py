"""Nothing that a user adds to a report, or takes out of what it admits, leaves it green."""

import re

import pytest
from exported import checked
from msgspec.structs import replace

from engine.gates.check import run_gates
from engine.report.frame import Imprint, add_frame, remove_frame
from engine.report.frame_update import update_frame
from engine.report.parse import parse
from store.records.evidence import Note
from store.records.options import Options

WAYS = (
    " It leaks",
    "| It leaks |",
    " ~~It leaks~~",
    " %%It leaks%%",
    "<!-- It leaks -->",
    ' [](# "It leaks")',
    " ![](it-leaks.png)",
    "\n[it]: leaks\n",
    "\n```It leaks\n```\n",
    f"\n{'>' * 40} It leaks\n",
)


def findings(text, dossier, frame):
    return [(f.status, f.text) for gate in run_gates(text, dossier, frame).gates for f in gate.findings]


@pytest.mark.parametrize("way", WAYS)
def test_words_added_to_any_line_are_noticed(way):
    dossier, report = checked()
    text = report.markdown
    ends = [line.end() for line in re.finditer(r"(?m)^.+", text)]
    # Each way is tried on every third line, and each line in three ways or more.
    places = ends[WAYS.index(way) % 3 :: 3]

    unnoticed = [text[:at][-40:] for at in places if not findings(text[:at] + way + text[at:], dossier, report.frame)]

    assert (findings(text, dossier, report.frame), unnoticed) == ([], [])


@pytest.fixture
def admitting():
    """A report that was made without a model, and has a contradiction."""
    dossier, report = checked()
    dossier = replace(
        dossier, run=replace(dossier.run, options=Options(model="none")), notes=(Note("fallback", "rank"),)
    )
    said = next(text for text, grounds in dossier.grounds.items() if text.endswith("."))
    clash = f"{said} [{dossier.grounds[said].quotes[0].source}] [SOURCED]"
    body = remove_frame(parse(report.markdown), report.frame)
    at = [block.text for block in body].index("Contradictions") + 1
    return dossier, *add_frame([*body[:at], *parse(f"{clash}\n\n{clash}\n"), *body[at:]], dossier, Imprint())


def without(text, sentence):
    return "".join(line for line in text.splitlines(keepends=True) if not line.lstrip("- ").startswith(sentence[:25]))


def test_each_note_and_gap_that_is_taken_out_fails_and_a_new_version_has_it_again(admitting):
    dossier, text, frame = admitting
    rendered = [
        line.lstrip("- ") for line in text.splitlines() if line and line.lstrip("- ").startswith(frame.admissions)
    ]
    rendered = [line for line in rendered if "[SOURCED]" not in line]

    edited = [without(text, line) for line in rendered]

    assert len(rendered) >= 3
    assert [run_gates(each, dossier, frame).statuses["structure"] for each in edited] == ["fail"] * len(edited)
    restored = [update_frame(parse(each), frame, dossier, Imprint())[0] for each in edited]
    assert [sorted(each.split()) for each in restored] == [sorted(text.split())] * len(edited)


def test_one_side_of_a_contradiction_that_is_taken_out_is_warned_of(admitting):
    dossier, text, frame = admitting

    edited = re.sub(r"(## Contradictions\n+).+\n", r"\1", text)

    assert [status for status, _ in findings(edited, dossier, frame)] == ["warn"]
