"""Judging, marking and repairing a text until its statements pass."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from engine.gates.check import run_gates
from engine.report.frame import Imprint, add_frame
from engine.report.leftovers import without_leftovers
from engine.report.tree import Block
from engine.stages.review.repair import as_saved, quote_or_strike, reword, strike
from engine.stages.review.rulings import NO_FRAME, Identity, judge_and_mark
from engine.stages.review.screen import screen
from engine.stages.tools import Tools
from engine.stages.write.write import draft_of, with_draft
from store.records.dossier import Dossier
from store.records.events import GatesRun
from store.records.report import Check, Frame


async def gate_draft(dossier: Dossier, tools: Tools) -> Dossier:
    def show(cycle: int, body: Sequence[Block], dossier: Dossier) -> None:
        markdown, frame = add_frame(body, dossier, Imprint())
        tools.emit(gates_event(cycle, run_gates(markdown, dossier, frame)))

    body, dossier = await pass_gates(draft_of(dossier), dossier, tools, on_cycle=show)
    body = as_saved(without_leftovers(body, dossier.plan))
    await screen(body, dossier, tools)
    return with_draft(dossier, body)


async def pass_gates(
    blocks: list[Block],
    dossier: Dossier,
    tools: Tools,
    *,
    frame: Frame = NO_FRAME,
    settled: Collection[Identity] = (),
    on_cycle: Callable[[int, Sequence[Block], Dossier], None] = lambda *_: None,
) -> tuple[list[Block], Dossier]:
    """Judges and repairs a text. Each repair but the last rewords, the last quotes, and what still fails is struck.

    A later version has its `frame` already, and its `settled` statements are left as they are.
    """
    cycles = dossier.run.options.method.repair_cycles
    for cycle in range(cycles + 1):
        blocks, dossier, faults = await judge_and_mark(blocks, dossier, frame, settled, tools.judge)
        on_cycle(cycle, blocks, dossier)
        if not faults:
            break
        if cycle == cycles:
            return strike(blocks, faults, dossier)
        reworded = await reword(blocks, faults, dossier, tools.analyst) if cycle < cycles - 1 else None
        blocks, dossier = reworded or await quote_or_strike(blocks, faults, dossier, tools)
    return blocks, dossier


def gates_event(cycle: int, check: Check) -> GatesRun:
    return GatesRun(cycle, check.gates, dict(Counter(statement.verdict for statement in check.statements)))
