"""Judging, marking and repairing a draft until the gates pass, or the cycles run out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.judges import Judge
from engine.gates.check import run_gates
from engine.gates.verdicts import Ruling, rule_on
from engine.report.frame import Imprint, add_frame
from engine.report.tree import Block, Place, Sentence, edit
from engine.stages.bench import Bench
from engine.stages.review.repair import repair
from engine.stages.review.screen import screen
from engine.stages.write.write import draft_of, with_draft
from store.records.base import digest
from store.records.dossier import Dossier
from store.records.events import GatesRun
from store.records.report import Check, Frame


async def gate_draft(dossier: Dossier, bench: Bench) -> Dossier:
    body, dossier = await pass_gates(draft_of(dossier), dossier, bench)
    await screen(body, dossier, bench.emit)
    return with_draft(dossier, body)


async def pass_gates(body: list[Block], dossier: Dossier, bench: Bench) -> tuple[list[Block], Dossier]:
    cycles = dossier.run.options.method.repair_cycles
    for cycle in range(cycles + 1):
        dossier = await judge_open_cases(body, dossier, bench.judge)
        rulings = rulings_on(body, dossier)
        body = marked(body, rulings)
        markdown, frame = add_frame(body, dossier, Imprint())
        bench.emit(gates_event(cycle, run_gates(markdown, dossier, frame)))
        faults = [ruling.statement for ruling in rulings if ruling.statement.verdict == "unsupported"]
        if not faults or cycle == cycles:
            break
        body, dossier = await repair(body, faults, dossier, bench.analyst, may_reword=cycle < cycles - 1)
    return body, dossier


def rulings_on(body: Sequence[Block], dossier: Dossier) -> list[Ruling]:
    """On prose that has no frame yet."""
    return rule_on(body, dossier, Frame())


async def judge_open_cases(blocks: Sequence[Block], dossier: Dossier, judge: Judge, *, again: bool = False) -> Dossier:
    return await judge_rulings(rulings_on(blocks, dossier), dossier, judge, again=again)


async def judge_rulings(rulings: Iterable[Ruling], dossier: Dossier, judge: Judge, *, again: bool = False) -> Dossier:
    cases = {digest(case): case for ruling in rulings for case in ruling.cases}
    cases = {key: case for key, case in cases.items() if again or key not in dossier.judgments}
    judged = zip(cases, await judge(list(cases.values())) if cases else [], strict=True)
    return replace(dossier, judgments=dossier.judgments | {key: judgment for key, judgment in judged if judgment})


def marked(body: Sequence[Block], rulings: Sequence[Ruling]) -> list[Block]:
    """Labels are computed here, and whatever is still unclear says so."""
    by_place = {ruling.statement.place: ruling for ruling in rulings}

    def mark(place: Place, sentence: Sentence) -> list[Sentence]:
        if (ruling := by_place.get(place)) is None:
            return [sentence]
        label = sentence.label
        if sentence.citations and label not in ("REASONED", "ESTIMATED"):
            label = "VERIFIED" if ruling.corroborated else "SOURCED"
        return [changed(sentence, label=label, unchecked=ruling.statement.verdict == "unclear")]

    return edit(body, mark)


def gates_event(cycle: int, check: Check) -> GatesRun:
    return GatesRun(cycle, check.gates, dict(Counter(statement.verdict for statement in check.statements)))
