"""Asking one provider: within its rate limit, with one retry and a control query, and not while it refuses."""

import asyncio
import math
import time
from collections import deque

from msgspec.structs import replace

from engine.search.base import Results, SearchRequest
from engine.search.provider import Found, Provider, SearchFailed, Unreached
from store.records.usage import Usage

BLOCKED_SECONDS = 30.0
CONTROL_HOLDS_SECONDS = 20.0


class Asker:
    """Shared by all the researchers of a run."""

    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.starts: deque[float] = deque()
        self.slots = asyncio.Semaphore(provider.at_once)
        self.queue, self.controlling = asyncio.Lock(), asyncio.Lock()
        self.rests_until = self.trusted_until = -math.inf
        self.rests_because = ""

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

    async def controlled(self, request: SearchRequest) -> Found:
        found = await self.paced(request)
        if self.provider.control and not found.hits:
            async with self.controlling:
                if time.monotonic() >= self.trusted_until:
                    if not (await self.paced(SearchRequest(self.provider.control))).hits:
                        reason = "it finds nothing even for a control query, so it is blocked. Wait, or add a provider"
                        raise self.resting(SearchFailed(reason, rest=BLOCKED_SECONDS))
                    self.trusted_until = time.monotonic() + CONTROL_HOLDS_SECONDS
        return found

    async def paced(self, request: SearchRequest) -> Found:
        async with self.slots:
            async with self.queue:
                if time.monotonic() < self.rests_until:
                    raise SearchFailed(self.rests_because)
                most, seconds = self.provider.rate  # A reply may have lowered it.
                while len(self.starts) >= most:
                    await asyncio.sleep(self.starts.popleft() + seconds - time.monotonic())
                self.starts.append(start := time.monotonic())
            try:
                return await self.provider.find(request)
            except SearchFailed as failure:
                if isinstance(failure, Unreached) and start in self.starts:
                    self.starts.remove(start)
                raise self.resting(failure) from None

    def resting(self, failure: SearchFailed) -> SearchFailed:
        if failure.rest:
            self.rests_until, self.rests_because = time.monotonic() + failure.rest, str(failure)
        return failure
