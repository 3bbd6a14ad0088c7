"""The analyst that prompts a model. Whatever the model fails at, another analyst does instead."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from typing import TypeVar

from engine.analysts.base import Analyst, Excerpt, Part, Reading, Reflection
from engine.analysts.model import analysing, judging, planning, reading, reflecting, writing
from engine.gates.evidence import Case
from engine.jobs.journal import CallFailed
from engine.models.budget import Task
from engine.models.calls import Caller
from engine.report.tree import Block
from engine.search.base import Hit
from store.records.analysis import Analysis
from store.records.brief import Brief, Question
from store.records.dossier import Dossier
from store.records.plan import Plan, Section
from store.records.report import Judgment, Statement

T = TypeVar("T")


class ModelAnalyst:
    def __init__(self, caller: Caller, fallback: Analyst, on_failure: Callable[[Task, CallFailed], None]) -> None:
        self.caller, self.fallback, self.on_failure = caller, fallback, on_failure

    async def _or_else(self, task: Task, attempt: Awaitable[T], otherwise: Callable[[], Awaitable[T]]) -> T:
        try:
            return await attempt
        except CallFailed as failure:
            self.on_failure(task, failure)
            return await otherwise()

    async def plan(self, brief: Brief, today: date, scouted: Sequence[Hit]) -> tuple[Plan, tuple[Question, ...]]:
        attempt = planning.plan(self.caller, brief, today, scouted)
        return await self._or_else("plan", attempt, lambda: self.fallback.plan(brief, today, scouted))

    async def translate(self, texts: dict[str, str], language: str) -> dict[str, str]:
        attempt = planning.translate(self.caller, texts, language)
        return await self._or_else("translate", attempt, lambda: self.fallback.translate(texts, language))

    async def pick_evidence(self, dossier: Dossier, section: Section, excerpts: Sequence[Excerpt]) -> Reading:
        attempt = reading.pick_evidence(self.caller, dossier, section, excerpts)
        return await self._or_else("read", attempt, lambda: self.fallback.pick_evidence(dossier, section, excerpts))

    async def reflect(self, dossier: Dossier) -> Reflection:
        attempt = reflecting.reflect(self.caller, dossier)
        return await self._or_else("reflect", attempt, lambda: self.fallback.reflect(dossier))

    async def analyse(self, dossier: Dossier) -> Analysis:
        attempt = analysing.analyse(self.caller, dossier)
        return await self._or_else("analyse", attempt, lambda: self.fallback.analyse(dossier))

    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        attempt = writing.write(self.caller, dossier, part, on_text)
        return await self._or_else("write", attempt, lambda: self.fallback.write(dossier, part, on_text))

    async def rewrite(self, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
        attempt = writing.rewrite(self.caller, dossier, faults)
        return await self._or_else("rewrite", attempt, lambda: self.fallback.rewrite(dossier, faults))

    async def judge(self, cases: Sequence[Case]) -> list[Judgment | None]:
        return await judging.judge(self.caller, cases, lambda failure: self.on_failure("judge", failure))
