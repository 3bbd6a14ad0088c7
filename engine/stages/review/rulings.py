"""Putting a text's unclear statements to the judge, and marking each statement with the outcome."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.registry import Judge
from engine.gates.verdicts import Ruling, rule_on
from engine.report.citing import rest_on
from engine.report.outline import contradictions_span
from engine.report.provenance import notes_on
from engine.report.tree import Block, Place, Sentence, edit
from engine.text.evidence import Case
from store.records.dossier import Dossier
from store.records.evidence import INFERRED
from store.records.report import Frame, Grounds, Judgment, Statement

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
    rulings = rulings_on(blocks, dossier)
    dossier = await with_judgments((case for ruling in rulings for case in ruling.cases), dossier, judge, again=again)
    return dossier if again else with_used_premises(rulings, blocks, dossier, NO_FRAME)


def with_used_premises(rulings: Sequence[Ruling], blocks: Sequence[Block], dossier: Dossier, frame: Frame) -> Dossier:
    """Rests each inference on only the premises that its judge needed, where the rules do without the others too."""
    narrowed: dict[str, tuple[Grounds, Judgment]] = {}
    times = Counter(ruling.statement.text for ruling in rulings)
    # Grounds are kept by text, so the same words in two cells would get each other's.
    for ruling in (each for each in rulings if times[each.statement.text] == 1):
        said = ruling.statement
        judgment = dossier.judgments.get(ruling.cases[0].key) if ruling.cases and said.label == "REASONED" else None
        used = tuple(quote for n, quote in enumerate(said.quotes) if judgment and n in judgment.uses)
        if judgment and judgment.verdict == "supported" and 0 < len(used) < len(said.quotes):
            narrowed[said.text] = Grounds(said.text, used, inference=True), replace(judgment, uses=())
    if not narrowed:
        return dossier
    trial = replace(dossier, grounds=dossier.grounds | {text: grounds for text, (grounds, _) in narrowed.items()})
    again = [ruling for ruling in rule_on(blocks, trial, frame) if ruling.statement.text in narrowed]
    lost = {
        r.statement.text for r in again if not r.cases or r.statement.quotes != narrowed[r.statement.text][0].quotes
    }
    return replace(
        dossier,
        grounds=dossier.grounds | {text: grounds for text, (grounds, _) in narrowed.items() if text not in lost},
        judgments={r.cases[0].key: narrowed[r.statement.text][1] for r in again if r.statement.text not in lost}
        | dossier.judgments,
    )


async def judge_and_mark(
    blocks: Sequence[Block], dossier: Dossier, frame: Frame, settled: Collection[Identity], judge: Judge
) -> tuple[list[Block], Dossier, list[Statement]]:
    """Marks the statements that are not `settled`, and gives those of them that are unsupported."""

    def is_new(statement: Statement) -> bool:
        # All proposals open with the same words, which stand for their code.
        proposes = statement.label == "PROPOSED" and statement.verdict == "unclear" and not statement.unchecked
        return proposes or (identity(statement) not in settled and statement.verdict != "context")

    def needs_judge(statement: Statement) -> bool:
        """Whether to judge it. An old unclear one with no mark, as after the user's edit, is judged, not changed."""
        return is_new(statement) or (statement.verdict == "unclear" and not statement.unchecked)

    rulings, known = rule_on(blocks, dossier, frame), len(dossier.judgments)
    cases = (case for ruling in rulings if needs_judge(ruling.statement) for case in ruling.cases)
    dossier = await with_judgments(cases, dossier, judge)
    if len(dossier.judgments) > known:
        dossier = with_used_premises([r for r in rulings if is_new(r.statement)], blocks, dossier, frame)
        rulings = rule_on(blocks, dossier, frame)
    new = [ruling for ruling in rulings if is_new(ruling.statement)]
    return marked(blocks, new, dossier), dossier, [r.statement for r in new if r.statement.verdict == "unsupported"]


def marked(body: Sequence[Block], rulings: Sequence[Ruling], dossier: Dossier) -> list[Block]:
    """Gives each statement its label and the notes on its sources, and marks whatever is still unclear."""
    by_place = {ruling.statement.place: ruling for ruling in rulings}
    disputes = contradictions_span(body, dossier.plan)

    def mark(place: Place, sentence: Sentence) -> list[Sentence]:
        if (ruling := by_place.get(place)) is None:
            return [sentence]
        label = sentence.label
        if sentence.citations and label not in INFERRED:
            label = "VERIFIED" if ruling.corroborated else "SOURCED"
        said = ruling.statement
        if said.verdict == "inferred" and label == "REASONED" and said.quotes:
            sentence = rest_on(sentence, said.quotes)
        notes = notes_on(said.quotes, dossier, dated=place[0] in disputes)
        return [changed(sentence, label=label, unchecked=said.verdict == "unclear", notes=notes)]

    return edit(body, mark)
