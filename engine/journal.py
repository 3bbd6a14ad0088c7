"""Makes each outside call at most once: a step that is run again gets the stored results."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import msgspec

from engine.errors import FootnoteError
from store.database import Database, transaction
from store.journal import (
    CallKind,
    charge_call,
    reserve_call,
    settle_call,
    settled_call,
    spent_in_all,
    withdraw_call,
)
from store.records.base import digest
from store.records.usage import Usage

T = TypeVar("T")
FREE = Usage()


class CallFailed(Exception):
    """A failure that the run works around. It is journalled like a result."""

    def __init__(self, reason: str, usage: Usage = FREE) -> None:
        super().__init__(reason)
        self.usage = usage


class CutShort(CallFailed):
    """The step was told to end, or has used its share of the budget."""


class TryAgain(Exception):
    """A call was billed and gave nothing. It counts as spent, and is not stored as the request's result."""

    def __init__(self, reason: str, usage: Usage) -> None:
        super().__init__(reason)
        self.usage = usage


@dataclass(frozen=True, slots=True)
class Ceiling:
    tokens: int | None = None
    cost: float | None = None
    used: Usage = FREE  # By earlier work, where that leaves this work little.

    def share_for(self, most: Usage) -> float:
        """How far a call must shrink so that its worst case is at most a third of what there is."""
        caps = ((self.tokens, self.used.tokens, most.tokens), (self.cost, self.used.cost or 0, most.cost))
        return min([1, *((cap - used) / 3 / wanted for cap, used, wanted in caps if cap and wanted)])

    def keeping_back(self, usage: Usage) -> "Ceiling":
        tokens, cost = self.tokens and self.tokens - usage.tokens, self.cost and self.cost - (usage.cost or 0)
        return Ceiling(tokens, cost, self.used)

    def passed_by(self, usage: Usage) -> str | None:
        if self.cost is not None and (usage.cost or 0) > self.cost:
            return "cost"
        return "tokens" if self.tokens is not None and usage.tokens > self.tokens else None


class Journal:
    def __init__(self, db: Database, run_id: str) -> None:
        self.db, self.run_id = db, run_id
        self.step = ""
        self.ceiling = Ceiling()
        self.cut_by: str | None = None
        self.refused_for: str | None = None  # The cap that turned a call of this step away.
        self._calls: dict[tuple[str, str], asyncio.Task[Any]] = {}
        self._in_flight: set[asyncio.Future[Any]] = set()

    def begin(self, step: str, ceiling: Ceiling) -> None:
        self.step, self.ceiling, self.cut_by, self.refused_for = step, ceiling, None, None
        self._calls.clear()

    def cut_short(self, reason: str) -> None:
        """Gives only stored results from now on, so that the step runs to its end at once with what it has."""
        self.cut_by = self.cut_by or reason
        for call in self._in_flight:
            call.cancel()

    async def abandon(self) -> None:
        for task in self._calls.values():
            task.cancel()
        await asyncio.gather(*self._calls.values(), return_exceptions=True)

    async def call(
        self,
        kind: CallKind,
        label: str,
        request: object,
        result_type: type[T],
        make: Callable[[], Awaitable[tuple[T, Usage]]],
        *,
        most: Usage = FREE,
        step: str | None = None,
        optional: bool = False,
    ) -> T:
        """Makes a call, or gives its stored result. `most` is reserved meanwhile, and equal requests share one call.

        If a cap refuses an `optional` call, the rounds go on.
        """
        step = step or self.step
        key = (step, digest(request))
        if key not in self._calls:
            self._calls[key] = asyncio.create_task(
                self._call(step, kind, label, request, result_type, make, most, optional)
            )
        result: T = await asyncio.shield(self._calls[key])
        return result

    async def _call(
        self,
        step: str,
        kind: CallKind,
        label: str,
        request: object,
        result_type: type[T],
        make: Callable[[], Awaitable[tuple[T, Usage]]],
        most: Usage,
        optional: bool,
    ) -> T:
        if stored := settled_call(self.db, self.run_id, step, request):
            if stored.result is None:
                raise CallFailed(stored.error or "")
            return msgspec.json.decode(stored.result, type=result_type)
        call_id = await self._reserve(
            most, optional, partial(reserve_call, self.db, self.run_id, step, kind, label, request, most)
        )
        started = time.monotonic()
        call = asyncio.ensure_future(make())
        self._in_flight.add(call)
        try:
            result, usage = await call
        except CallFailed as failure:
            settle_call(self.db, call_id, failure.usage, time.monotonic() - started, error=str(failure))
            raise
        except TryAgain as failure:
            charge_call(self.db, call_id, failure.usage, time.monotonic() - started, str(failure))
            del self._calls[step, digest(request)]
            raise
        except FootnoteError:
            withdraw_call(self.db, call_id)
            raise
        except asyncio.CancelledError:
            if self.cut_by:
                raise CutShort("the step was cut short") from None
            raise
        finally:
            self._in_flight.discard(call)
        settle_call(self.db, call_id, usage, time.monotonic() - started, result)
        return result

    async def _reserve(self, most: Usage, optional: bool, reserve: Callable[[], int]) -> int:
        """Waits for room under the ceiling. Calls in flight hold their worst case, and mostly give much of it back."""
        while not self.cut_by:
            with transaction(self.db):  # Another process may be answering a question under the same caps.
                if most == FREE or not (cap := self.ceiling.passed_by(spent_in_all(self.db, self.run_id) + most)):
                    return reserve()
            if not self._in_flight:
                self.refused_for = self.refused_for if optional else cap
                raise CutShort(f"it could pass the run's cap; --max-{cap} raises that")
            await asyncio.wait(self._in_flight, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.sleep(0)
        raise CutShort("the step was cut short")
