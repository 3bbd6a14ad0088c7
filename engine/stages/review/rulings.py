"""Putting a text's unclear statements to the judge, and marking each statement with the outcome."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.registry import Judge
from engine.gates.verdicts import Ruling, rule_on
from engine.report.tree import Block, Place, Sentence, edit
from engine.text.evidence import Case
from store.records.dossier import Dossier
from store.records.evidence import INFERRED
from store.records.report import Frame, Statement

Identity = tuple[str, tuple[int, ...], str | None, bool]
NO_FRAME = Frame()  # A draft is prose alone.


def identity(statement: Statement) -> Identity:
    """A key for a statement that, unlike its place, outlasts changes elsewhere in the report."""
    return statement.text, statement.citations, statement.label, statement.unchecked


def rulings_on(body: Sequence[Block], dossier: Dossier) -> list[Ruling]:
    return rule_on(body, dossier, NO_FRAME)


async def with_judgments(cases: Iterable[Case], dossier: Dossier, judge: Judge, *, again: bool = False) -> Dossier:
    """Asks the judge about the cases, and stores its verdicts. One that has a verdict is skipped, unless `again`."""
    asked = {key: case for case in cases if (key := case.key) not in dossier.judgments or again}
    judged = zip(asked, await judge(list(asked.values())) if asked else [], strict=True)
    return replace(dossier, judgments=dossier.judgments | {key: judgment for key, judgment in judged if judgment})


async def judge_open_cases(blocks: Sequence[Block], dossier: Dossier, judge: Judge, *, again: bool = False) -> Dossier:
    cases = (case for ruling in rulings_on(blocks, dossier) for case in ruling.cases)
    return await with_judgments(cases, dossier, judge, again=again)


async def judge_and_mark(
    blocks: Sequence[Block], dossier: Dossier, frame: Frame, settled: Collection[Identity], judge: Judge
) -> tuple[list[Block], Dossier, list[Statement]]:
    """Marks the statements that are not `settled`, and gives those of them that are unsupported."""

    def is_new(statement: Statement) -> bool:
        return identity(statement) not in settled and statement.verdict != "context"

    def needs_judge(statement: Statement) -> bool:
        """Whether to judge it. An old unclear one with no mark, as after the user's edit, is judged, not changed."""
        return is_new(statement) or (statement.verdict == "unclear" and not statement.unchecked)

    rulings, known = rule_on(blocks, dossier, frame), len(dossier.judgments)
    cases = (case for ruling in rulings if needs_judge(ruling.statement) for case in ruling.cases)
    dossier = await with_judgments(cases, dossier, judge)
    if len(dossier.judgments) > known:
        rulings = rule_on(blocks, dossier, frame)
    new = [ruling for ruling in rulings if is_new(ruling.statement)]
    return marked(blocks, new), dossier, [r.statement for r in new if r.statement.verdict == "unsupported"]


def marked(body: Sequence[Block], rulings: Sequence[Ruling]) -> list[Block]:
    """Gives each statement its label, and marks whatever is still unclear."""
    by_place = {ruling.statement.place: ruling for ruling in rulings}

    def mark(place: Place, sentence: Sentence) -> list[Sentence]:
        if (ruling := by_place.get(place)) is None:
            return [sentence]
        label = sentence.label
        if sentence.citations and label not in INFERRED:
            label = "VERIFIED" if ruling.corroborated else "SOURCED"
        return [changed(sentence, label=label, unchecked=ruling.statement.verdict == "unclear")]

    return edit(body, mark)
