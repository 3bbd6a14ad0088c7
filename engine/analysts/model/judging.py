"""The model as a judge. It sees only statements and their quotes."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Literal

from engine.analysts.model.showing import instructions, neighbour, quoted, tagged
from engine.journal import CallFailed
from engine.models.budget import model_for
from engine.models.calls import Caller, Many, schema_of
from engine.models.tokens import tokens_in
from engine.report.inline import one_line
from engine.support import check_support
from engine.text.evidence import Case, Evidence
from store.records.base import Record, digest
from store.records.report import Judgment

BATCH = 20
# Hidden in every batch. A weak model passes whatever it is shown, and its word must not turn a statement green.
CONTROL = Case(
    "The ferry to Holm sails twice a day and is free for children.",
    (Evidence("In summer the ferry to Holm sails twice a day.", frame=("Timetable",)),),
)


class Ruled(Record, frozen=True):
    number: int
    reason: str
    verdict: Literal["supported", "unsupported"]
    uses: Many[int] = ()


class Rulings(Record, frozen=True):
    verdicts: tuple[Ruled, ...]


async def judge(
    caller: Caller, cases: Sequence[Case], on_failure: Callable[[CallFailed], None]
) -> list[Judgment | None]:
    system, name = instructions("judge"), model_for("judge", caller.options)
    room, _ = await caller.room("judge", system, schema_of(Rulings))

    async def judge_batch(cases: list[Case]) -> dict[Case, Judgment]:
        batch, planted = with_control(CONTROL, cases)

        def check(reply: Rulings) -> str:
            caught = {ruled.verdict for ruled in reply.verdicts if ruled.number == planted} == {"unsupported"}
            return "" if caught else "it did not reject a planted false statement"

        try:
            reply = await caller.value(
                "judge", system, lambda _: show_cases(batch), Rulings, check, verdicts=len(batch)
            )
        except CallFailed as failure:
            on_failure(failure)
            return {}
        # Where a number comes twice, the harsher verdict stands.
        ruled = sorted((r for r in reply.verdicts if 0 < r.number <= len(batch)), key=lambda r: r.verdict)
        numbers = numbers_of(batch)

        def judgment(case: Case, said: Ruled) -> Judgment:
            uses = tuple(n for n, each in enumerate(case.evidence) if case.inference and numbers[each] in said.uses)
            return Judgment(said.verdict, one_line(said.reason)[:300], name, uses)

        return {batch[r.number - 1]: judgment(batch[r.number - 1], r) for r in ruled}

    judged = await asyncio.gather(*map(judge_batch, batches(cases, room)))
    judgments = {case: judgment for batch in judged for case, judgment in batch.items()}
    return [judgments.get(case) for case in cases]


def batches(cases: Sequence[Case], room: int) -> list[list[Case]]:
    """Groups cases into prompts, those on the same quotes together. One too long to show whole is not judged."""
    made: list[list[Case]] = []
    for case in sorted(dict.fromkeys(cases), key=lambda case: [(e.frame, e.quote) for e in case.evidence]):
        if made and len(made[-1]) < BATCH and tokens_in(show_cases([CONTROL, *made[-1], case])) <= room:
            made[-1].append(case)
        elif tokens_in(show_cases([CONTROL, case])) <= room:
            made.append([case])
    return made


def with_control(control: Case, cases: Sequence[Case]) -> tuple[list[Case], int]:
    """A batch, and the control's number in it. A hash places it: no judge can foresee that, and a resumed run can."""
    at = int(digest([case.key for case in cases])[:8], 16) % (len(cases) + 1)
    return [*cases[:at], control, *cases[at:]], at + 1


def numbers_of(cases: Sequence[Case]) -> dict[Evidence, int]:
    return {evidence: n for n, evidence in enumerate(dict.fromkeys(e for case in cases for e in case.evidence), 1)}


def show_cases(cases: Sequence[Case]) -> str:
    names = {evidence: f"Q{n}" for evidence, n in numbers_of(cases).items()}
    statements = []
    for n, case in enumerate(cases, 1):
        kind = "inference from" if case.inference else "cites"
        cell = f" (table cell under: {' / '.join(case.headers)})" if case.headers else ""
        noticed = "" if case.inference else f"\n   Noticed by code: {check_support(case).reason}"
        cited = ", ".join(names[evidence] for evidence in case.evidence)
        statements.append(f"{n}. ({kind} {cited}){cell} {case.statement}{noticed}")
    shown = [f"{name} {in_context(evidence)}" for evidence, name in names.items()]
    return f"{tagged('quotes', shown)}\n\n{tagged('statements', statements)}"


def in_context(evidence: Evidence) -> str:
    """A quote with its place, its date and the sentences on either side."""
    place = " > ".join(one_line(part)[:120] for part in evidence.frame)
    sides = (("Before it", evidence.before), ("After it", evidence.after))
    around = "".join(f"\n   {side}: {neighbour(text)}" for side, text in sides if text)
    return f"({place}; {evidence.date or 'undated'}) {quoted(evidence)}{around}"
