"""Asking one provider: within its rate limit, with one retry and a control query, and not while it refuses."""

import asyncio
import math
import time

from msgspec.structs import replace

from engine.search.base import Results, SearchRequest
from engine.search.provider import Provider, ProviderHits, SearchFailed, Unreached
from engine.settings.pacing import Pace, Resting
from store.records.usage import Usage

BLOCKED_SECONDS = 300.0
CONTROL_HOLDS_SECONDS = 20.0


class Asker:
    """Asks one provider for all the researchers of a run."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.pace = Pace(f"search {provider.name} {provider.setup.argument}", provider.at_once)
        self.controlling = asyncio.Lock()
        self.trusted_until = -math.inf
        self.given_up_because = ""

    async def ask(self, request: SearchRequest) -> Results:
        name = self.provider.name
        try:
            try:
                found = await self.controlled(request)
            except SearchFailed as failure:
                if failure.retry is None or failure.usage != Usage():  # A billed try has used the search's budget.
                    raise
                await asyncio.sleep(failure.retry)
                found = await self.controlled(request)
        except SearchFailed as failure:
            return Results(errors=(f"{name}: {failure}.",), usage=failure.usage)
        hits = tuple(replace(hit, provider=name) for hit in found.hits)
        return Results(hits, (name,), usage=found.usage or self.provider.most)

    async def controlled(self, request: SearchRequest) -> ProviderHits:
        """Searches, and tests an empty result for a block. Queries go one at a time until the provider is trusted."""
        if not self.provider.control:
            return await self.paced(request)
        async with self.controlling:
            if time.monotonic() >= self.trusted_until:
                return await self.confirmed(await self.paced(request))
        if (found := await self.paced(request)).hits:
            self.trusted_until = time.monotonic() + CONTROL_HOLDS_SECONDS
            return found
        async with self.controlling:
            return await self.confirmed(found)

    async def confirmed(self, found: ProviderHits) -> ProviderHits:
        """Tells an empty result from a block, by a query that always has results."""
        if not found.hits and not (await self.paced(SearchRequest(self.provider.control))).hits:
            reason = (
                f"it is blocked: it answers, but finds nothing even for a control query. "
                f"It rests for {BLOCKED_SECONDS / 60:.0f} minutes. Wait, or add a provider"
            )
            self.pace.rest(BLOCKED_SECONDS, reason)
            raise SearchFailed(reason)
        self.trusted_until = time.monotonic() + CONTROL_HOLDS_SECONDS
        return found

    async def paced(self, request: SearchRequest) -> ProviderHits:
        if self.given_up_because:
            raise SearchFailed(self.given_up_because)
        if not self.provider.outside:
            return await self.provider.find(request)
        self.pace.rate = self.provider.rate  # A reply may have lowered it.
        try:
            async with self.pace.turn() as start:
                if self.given_up_because:
                    raise Resting(self.given_up_because)
                try:
                    return await self.provider.find(request)
                except SearchFailed as failure:
                    self.heed(failure, start)
                    raise
        except Resting as reason:
            raise SearchFailed(str(reason)) from None

    def heed(self, failure: SearchFailed, start: float) -> None:
        """Rests the provider as a failure asks. What only the user can mend stops this run's searches alone."""
        if isinstance(failure, Unreached):
            self.pace.give_back(start)
        if failure.rest == math.inf:
            self.given_up_because = str(failure)
        elif failure.rest:
            self.pace.rest(failure.rest, str(failure))
