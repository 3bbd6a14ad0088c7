"""The gate pass of a later version. It marks and repairs only the statements that are new in it."""

from collections.abc import Collection, Sequence

from engine.analysts.judges import Judge
from engine.gates.verdicts import rule_on
from engine.report.tree import Block
from engine.stages.bench import Bench
from engine.stages.review.gate import judge_rulings, marked
from engine.stages.review.repair import repair
from store.records.dossier import Dossier
from store.records.report import Frame, Statement

Identity = tuple[str, tuple[int, ...], str | None, bool]


def identity(statement: Statement) -> Identity:
    """Unlike its place, this outlasts changes elsewhere in the report."""
    return statement.text, statement.citations, statement.label, statement.unchecked


async def judge_and_mark(
    blocks: Sequence[Block], dossier: Dossier, frame: Frame, settled: Collection[Identity], judge: Judge
) -> tuple[list[Block], Dossier, list[Statement]]:
    """Also gives the new statements that are unsupported."""

    def is_new(statement: Statement) -> bool:
        return identity(statement) not in settled and statement.verdict != "context"

    # An old statement that is unclear and does not say so, as after the user's edit, is judged but not touched.
    every = rule_on(blocks, dossier, frame)
    asked = (r for r in every if is_new(s := r.statement) or (s.verdict == "unclear" and not s.unchecked))
    dossier = await judge_rulings(asked, dossier, judge)
    new = [ruling for ruling in rule_on(blocks, dossier, frame) if is_new(ruling.statement)]
    return marked(blocks, new), dossier, [r.statement for r in new if r.statement.verdict == "unsupported"]


async def gate_changes(
    blocks: Sequence[Block], dossier: Dossier, frame: Frame, settled: Collection[Identity], bench: Bench
) -> tuple[list[Block], Dossier]:
    cycles = dossier.run.options.method.repair_cycles
    for cycle in range(cycles + 1):
        blocks, dossier, faults = await judge_and_mark(blocks, dossier, frame, settled, bench.judge)
        if not faults or cycle == cycles:
            break
        blocks, dossier = await repair(blocks, faults, dossier, bench.analyst, may_reword=cycle < cycles - 2)
    return list(blocks), dossier
