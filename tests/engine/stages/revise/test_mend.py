"""Mending one statement of a finished report."""

import asyncio
from pathlib import Path

import pytest
from editing import TIMEOUT, prose_of

from engine.api.reports import JudgeAgain, KeepUnchecked, Reword, Strike, UsePassage, mend, other_passages
from engine.errors import BadInput
from engine.stages.revise.versions import finished_work
from store.runs import find_run


@pytest.fixture
def mended(finished, db):
    """Mends the first statement that has these words, and gives the new version."""
    finished()
    run = find_run(db, "last")

    def apply(words, change):
        dossier, report = finished_work(db, run)
        statement = next(each for each in report.check.statements if words in each.text and each.verdict != "context")
        return asyncio.run(mend(db, run, statement, change(dossier, statement) if callable(change) else change))

    apply.first = finished_work(db, run)[1]
    return apply


def verdict_on(words, report):
    return next(
        (each.verdict, each.unchecked)
        for each in report.check.statements
        if words in each.text and each.verdict != "context"
    )


def test_a_struck_statement_leaves_its_file_and_every_other_block_as_it_was(mended):
    report = mended("5000", Strike())

    assert (report.version, report.path, Path(report.path).read_bytes()) == (
        2,
        mended.first.path,
        report.markdown.encode(),
    )
    assert report.markdown.count(TIMEOUT) == mended.first.markdown.count(TIMEOUT) - 1
    assert len(set(prose_of(mended.first.markdown)) - set(prose_of(report.markdown))) == 1


def test_a_wrong_rewording_turns_the_report_red_until_it_is_kept_as_unchecked(mended):
    red = mended("5000", Reword("A Larkbase writer gives up after a busy timeout of 70 milliseconds."))
    kept = mended("70 milli", KeepUnchecked("I measured it"))

    assert [(report.check.red, "> Needs review" in report.markdown) for report in (red, kept)] == [
        (True, True),
        (False, False),
    ]
    assert verdict_on("70 milli", kept) == ("unclear", True)
    assert "kept unchecked, with this note: I measured it" in kept.markdown
    assert "- `[UNCHECKED]`" in kept.markdown


def test_another_passage_is_what_the_statement_is_then_held_to(mended):
    report = mended("5000", lambda dossier, statement: UsePassage(other_passages(dossier, statement)[0]))

    assert verdict_on("5000", report) == ("unclear", True)


def test_the_users_edits_are_carried_into_a_new_file(mended):
    edited = "\ufeff" + mended.first.markdown.replace("## Gaps", "### Mine\n\n## Gaps").replace("\n", "\r\n")
    Path(mended.first.path).write_bytes(edited.encode())

    report = mended("5000", Strike())

    assert Path(mended.first.path).read_bytes() == edited.encode()
    assert (report.path[-7:], report.markdown[0], "### Mine\r\n" in report.markdown) == ("-rev.md", "\ufeff", True)


def test_no_judge_is_asked_about_what_the_rules_decide(mended):
    with pytest.raises(BadInput, match="no judge can overrule"):
        mended("5000", JudgeAgain())
