"""The editor that prompts a model. Whatever the model fails at, another editor does instead."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from engine.analysts.editor.asking import answer, restate
from engine.analysts.editor.base import Answer, Editor, Line, Redraft, Restated, Scope, Turn
from engine.analysts.editor.revising import redraft, scope
from engine.jobs.journal import CallFailed
from engine.models.calls import Caller
from store.records.dossier import Dossier
from store.records.evidence import Quote

T = TypeVar("T")


class ModelEditor:
    def __init__(self, caller: Caller, fallback: Editor, on_failure: Callable[[str, CallFailed], None]) -> None:
        self.caller, self.fallback, self.on_failure = caller, fallback, on_failure

    async def _or_else(self, task: str, attempt: Awaitable[T], otherwise: Callable[[], Awaitable[T]]) -> T:
        try:
            return await attempt
        except CallFailed as failure:
            self.on_failure(task, failure)
            return await otherwise()

    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[Line], *, fixed: bool) -> Scope:
        attempt = scope(self.caller, dossier, instruction, lines, fixed)
        return await self._or_else(
            "plan the revision", attempt, lambda: self.fallback.scope(dossier, instruction, lines, fixed=fixed)
        )

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
    ) -> Redraft:
        attempt = redraft(self.caller, dossier, instruction, lines, offered)
        return await self._or_else(
            "revise", attempt, lambda: self.fallback.redraft(dossier, instruction, lines, offered)
        )

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        attempt = restate(self.caller, dossier, turns, titles)
        return await self._or_else("read the question", attempt, lambda: self.fallback.restate(dossier, turns, titles))

    async def answer(self, dossier: Dossier, words: str) -> Answer:
        return await self._or_else(
            "answer", answer(self.caller, dossier, words), lambda: self.fallback.answer(dossier, words)
        )
