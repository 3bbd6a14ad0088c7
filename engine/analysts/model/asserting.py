"""The model says whether a text that has no quote, such as a heading or a proposal, asserts a fact."""

import asyncio
from collections.abc import Callable, Sequence

from engine.analysts.model import judging
from engine.analysts.model.showing import instructions, tagged
from engine.gates.verdicts import asserts_nothing
from engine.journal import CallFailed
from engine.models.budget import model_for
from engine.models.calls import Caller, schema_of
from engine.models.tokens import as_many_as_fit
from engine.report.inline import one_line
from engine.text.evidence import Case
from store.records.base import Record
from store.records.report import Judgment

BATCH = 60
# Hidden in every batch. A weak model finds nothing in whatever it is shown.
CONTROL = asserts_nothing("The ferry to Holm sank because its owner skipped the repairs", "heading")


class Sorted(Record, frozen=True):
    number: int
    reason: str
    asserts: bool


class Sorting(Record, frozen=True):
    texts: tuple[Sorted, ...]


async def judge(
    caller: Caller, cases: Sequence[Case], on_failure: Callable[[CallFailed], None]
) -> list[Judgment | None]:
    """Judges any cases: those with evidence against it, and those without by whether they assert anything."""
    bare = list(dict.fromkeys(case for case in cases if not case.evidence and case.headers))
    quoted = [case for case in cases if case not in bare]
    judged, found = await asyncio.gather(judging.judge(caller, quoted, on_failure), sort(caller, bare, on_failure))
    found |= zip(quoted, judged, strict=True)
    return [found.get(case) for case in cases]


async def sort(
    caller: Caller, cases: Sequence[Case], on_failure: Callable[[CallFailed], None]
) -> dict[Case, Judgment | None]:
    system, name = instructions("asserts"), model_for("judge", caller.options)
    found: dict[Case, Judgment | None] = {}

    def line(case: Case) -> str:
        return f"({'; '.join(case.headers)}) {case.statement}".replace("\n", "\n   | ")

    async def sort_batch(cases: Sequence[Case]) -> None:
        batch, planted = judging.with_control(CONTROL, cases)

        def check(reply: Sorting) -> str:
            caught = {each.asserts for each in reply.texts if each.number == planted} == {True}
            return "" if caught else "it did not notice a planted assertion"

        shown = tagged("statements", [f"{n}. {line(case)}" for n, case in enumerate(batch, 1)])
        try:
            reply = await caller.value("judge", system, lambda _: shown, Sorting, check, texts=len(batch))
        except CallFailed as failure:
            on_failure(failure)
            return
        for each in sorted(reply.texts, key=lambda each: each.asserts):  # Of two answers, the harsher stands.
            if 0 < each.number <= len(batch):
                reason = one_line(each.reason)[:300]
                found[batch[each.number - 1]] = Judgment("unsupported" if each.asserts else "supported", reason, name)

    batches = []
    while cases:
        room, _ = await caller.room("judge", system, schema_of(Sorting))
        batch = as_many_as_fit(cases[:BATCH], room - 5 * BATCH, line)
        batches += [batch] if batch else []  # One too long to show whole is not judged.
        cases = cases[len(batch) or 1 :]
    await asyncio.gather(*map(sort_batch, batches))
    return found
