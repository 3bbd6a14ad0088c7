"""Asking one provider: one retry, a control query, and a rest for one that keeps failing."""

import asyncio
import math
import time

from msgspec.structs import replace

from engine.search.base import Results, SearchRequest
from engine.search.provider import Provider, SearchFailed
from store.records.usage import Usage

FAILURES_BEFORE_REST = 3
REST_SECONDS = 30.0
CONTROL_HOLDS_SECONDS = 20.0


class Asker:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self.failures = 0
        self.error = ""
        self.rests_until = self.trusted_until = -math.inf
        self.controlling = asyncio.Lock()

    async def ask(self, request: SearchRequest) -> Results:
        provider, spent = self.provider, Usage()
        for last_try in (False, True):
            if time.monotonic() < self.rests_until:
                break
            try:
                found = await provider.find(request)
                if not found.hits and provider.control:
                    await self.control()
            except SearchFailed as failure:
                spent += failure.usage
                self.error = f"{provider.name}: {failure}."
                # A try that may have been billed has used up the search's budget.
                if last_try or failure.retry is None or spent != Usage():
                    self.failures += 1
                    rest = max(failure.rest, REST_SECONDS if self.failures >= FAILURES_BEFORE_REST else 0)
                    self.rests_until = max(self.rests_until, time.monotonic() + rest)
                    break
                await asyncio.sleep(failure.retry)
            else:
                self.failures = 0
                hits = tuple(replace(hit, provider=provider.name) for hit in found.hits)
                return Results(hits, (provider.name,), usage=found.usage or provider.most)
        return Results(errors=(self.error,), usage=spent)

    async def control(self) -> None:
        async with self.controlling:
            if time.monotonic() < self.trusted_until:
                return
            resting = time.monotonic() < self.rests_until
            if resting or not (await self.provider.find(SearchRequest(self.provider.control))).hits:
                reason = "it finds nothing even for a control query, so it is blocked. Wait, or add a provider"
                raise SearchFailed(reason, rest=REST_SECONDS)
            self.trusted_until = time.monotonic() + CONTROL_HOLDS_SECONDS
