"""The analyst that prompts a model. Whatever the model fails at, another analyst does instead."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from functools import partial
from typing import Any, TypeVar

from engine.analysts.base import NEAREST_SHOWN, Analyst, FoundAt, Opened, Reading, Reflection, Scouting
from engine.analysts.desk import Desk
from engine.analysts.editing import (
    CriterionAudit,
    Critique,
    Cut,
    ObjectionAnswer,
    RaisedObjection,
    Redraft,
    ReportLine,
    Restated,
    Scope,
    SourcedAnswer,
    StepResponse,
    Turn,
)
from engine.analysts.model import (
    analysing,
    asking,
    asserting,
    cells,
    planning,
    reading,
    reflecting,
    reviewing,
    revising,
    scouting,
    stepping,
    writing,
)
from engine.analysts.model.researching.turns import research
from engine.journal import CallFailed, CutShort
from engine.models.calls import Caller
from engine.playbooks.library import Library, library
from engine.playbooks.workings import Task
from engine.report.outline import Part
from engine.report.tree import Block
from engine.retrieval import Ranker
from engine.text.evidence import Case
from store.records.analysis import Analysis
from store.records.brief import Brief, Question
from store.records.collection import GridCell
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.plan import Looked, Plan, Section
from store.records.report import Judgment, Statement

T = TypeVar("T")


class ModelAnalyst(Analyst):
    def __init__(
        self, caller: Caller, ranker: Ranker, fallback: Analyst, on_failure: Callable[[str, CallFailed], None]
    ) -> None:
        self.caller, self.ranker, self.fallback, self.on_failure = caller, ranker, fallback, on_failure

    async def _or_else(self, task: str, attempt: Awaitable[T], otherwise: Callable[[], Awaitable[T]]) -> T:
        try:
            return await attempt
        except CallFailed as failure:
            self.on_failure(task, failure)
            return await otherwise()

    async def interview(self, brief: Brief, today: date, fields: Sequence[str]) -> tuple[Question, ...] | None:
        return await scouting.interview(self.caller, brief, today, fields)

    async def scout(self, brief: Brief, today: date, *, web: bool) -> Scouting | None:
        return await scouting.scout(self.caller, brief, today) if web else Scouting()

    async def plan(self, brief: Brief, today: date, looked: Looked) -> tuple[Plan, tuple[Question, ...]]:
        attempt = planning.plan(self.caller, brief, today, looked)
        return await self._or_else("plan", attempt, lambda: self.fallback.plan(brief, today, looked))

    async def translate(self, texts: dict[str, str], language: str) -> dict[str, str]:
        attempt = planning.translate(self.caller, texts, language)
        return await self._or_else("translate", attempt, lambda: self.fallback.translate(texts, language))

    async def research(self, dossier: Dossier, section: Section, desk: Desk) -> Reading | None:
        return await research(self.caller, self.ranker, dossier, section, desk)

    async def pick_evidence(self, dossier: Dossier, section: Section, opened: Opened) -> Reading:
        attempt = reading.pick_evidence(self.caller, self.ranker, dossier, section, opened)
        return await self._or_else("read", attempt, lambda: self.fallback.pick_evidence(dossier, section, opened))

    async def reflect(self, dossier: Dossier) -> Reflection:
        attempt = reflecting.reflect(self.caller, dossier)
        return await self._or_else("reflect", attempt, lambda: self.fallback.reflect(dossier))

    async def analyse(self, dossier: Dossier) -> Analysis:
        attempt = analysing.analyse(self.caller, dossier)
        return await self._or_else("analyse", attempt, lambda: self.fallback.analyse(dossier))

    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        if (
            dossier.analysis.answered == "no" and not dossier.analysis.conclusions
        ):  # There is nothing to say but quotes.
            return await self.fallback.write(dossier, part, on_text)
        attempt = writing.write(self.caller, dossier, part, on_text)
        return await self._or_else("write", attempt, lambda: self.fallback.write(dossier, part, on_text))

    async def edit(self, dossier: Dossier, body: Sequence[Block]) -> Sequence[Cut]:
        attempt = writing.edit(self.caller, dossier, body)
        return await self._or_else("edit", attempt, lambda: self.fallback.edit(dossier, body))

    async def rewrite(self, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
        attempt = writing.rewrite(self.caller, dossier, faults)
        return await self._or_else("rewrite", attempt, lambda: self.fallback.rewrite(dossier, faults))

    async def judge(self, cases: Sequence[Case]) -> list[Judgment | None]:
        return await asserting.judge(self.caller, cases, lambda failure: self.on_failure("judge", failure))

    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], *, fixed: bool) -> Scope:
        attempt = revising.scope(self.caller, dossier, instruction, lines, fixed)
        return await self._or_else(
            "revise", attempt, lambda: self.fallback.scope(dossier, instruction, lines, fixed=fixed)
        )

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
    ) -> Redraft:
        attempt = revising.redraft(self.caller, dossier, instruction, lines, offered)
        return await self._or_else(
            "revise", attempt, lambda: self.fallback.redraft(dossier, instruction, lines, offered)
        )

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        attempt = asking.restate(self.caller, dossier, turns, titles)
        return await self._or_else("restate", attempt, lambda: self.fallback.restate(dossier, turns, titles))

    async def answer(self, dossier: Dossier, words: str, found_at: FoundAt) -> SourcedAnswer:
        quoting = partial(self.fallback.answer, dossier, words, found_at)
        answer = await self._or_else(
            "answer", asking.answer(self.caller, self.ranker, dossier, words, found_at), quoting
        )
        if answer.sentences:
            return answer
        return SourcedAnswer((await quoting()).sentences[:NEAREST_SHOWN], "no", quoted=True)

    async def fill_cell(self, dossier: Dossier, column: str, words: str) -> GridCell:
        (source,) = dossier.sources.values()
        try:
            return await cells.read_cell(self.caller, self.ranker, source, column, words)
        except CutShort:  # The job pauses, and a bare quote must not take the cell's place.
            raise
        except CallFailed as failure:
            self.on_failure("read", failure)
            return await self.fallback.fill_cell(dossier, column, words)

    def playbooks(self) -> Library:
        return library()

    async def review(self, dossier: Dossier, body: Sequence[Block], passes: Sequence[Task]) -> Critique:
        return await reviewing.review(self.caller, dossier, body, passes)

    async def audit_criteria(self, dossier: Dossier, body: Sequence[Block]) -> dict[str, CriterionAudit]:
        return await reviewing.audit(self.caller, body, dossier)

    async def answer_objections(
        self, dossier: Dossier, body: Sequence[Block], raised: Sequence[RaisedObjection]
    ) -> dict[int, ObjectionAnswer]:
        return await reviewing.answer(self.caller, raised, body, dossier)

    async def take_step(self, task: Task, dossier: Dossier, earlier: object = None, faults: Sequence[str] = ()) -> Any:
        return await stepping.take(self.caller, task, dossier, earlier, faults)

    async def object_to_step(self, task: Task, dossier: Dossier) -> list[str]:
        return await stepping.object_to(self.caller, task, dossier)

    async def reconsider_step(
        self, task: Task, dossier: Dossier, objections: Sequence[str]
    ) -> tuple[Any, dict[int, StepResponse]]:
        return await stepping.reconsider(self.caller, task, dossier, objections)
