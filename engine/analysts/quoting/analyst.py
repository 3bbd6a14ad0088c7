"""The analyst that needs no chat model."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from msgspec import structs

from engine.analysts.base import Analyst, FoundAt, Opened, Reading, Reflection
from engine.analysts.constraints import with_constraints
from engine.analysts.editing import Redraft, ReportLine, Restated, Scope, SourcedAnswer, Turn
from engine.analysts.quoting import editing
from engine.analysts.quoting.analysis import analyse
from engine.analysts.quoting.layout import Layout, lay_out
from engine.analysts.quoting.picking import pick_evidence
from engine.analysts.quoting.plan.clarifying import questions_for
from engine.analysts.quoting.plan.planning import make_plan
from engine.analysts.quoting.reflection import reflect
from engine.analysts.quoting.writing import write
from engine.reading.stopping import on_thread
from engine.report.outline import Part
from engine.report.tree import Block
from engine.retrieval import Ranker
from store.records.analysis import Analysis
from store.records.brief import Brief, Question
from store.records.collection import GridCell
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.plan import Looked, Plan, Section


class QuotingAnalyst(Analyst):
    def __init__(self, ranker: Ranker) -> None:
        self.ranker = ranker
        self._laying_out: tuple[tuple[object, ...], asyncio.Future[Layout]] | None = None

    async def plan(self, brief: Brief, today: date, looked: Looked) -> tuple[Plan, tuple[Question, ...]]:
        plan = make_plan(brief, today)
        plan = structs.replace(plan, queries=tuple(with_constraints(query, plan) for query in plan.queries))
        return plan, questions_for(brief, plan)

    async def pick_evidence(self, dossier: Dossier, section: Section, opened: Opened) -> Reading:
        return await on_thread(lambda: pick_evidence(self.ranker, dossier, section, opened))

    async def reflect(self, dossier: Dossier) -> Reflection:
        reflection = await on_thread(lambda: reflect(self.ranker, dossier))
        return replace(reflection, queries=tuple(with_constraints(each, dossier.plan) for each in reflection.queries))

    async def analyse(self, dossier: Dossier) -> Analysis:
        return analyse(dossier)

    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        basis = dossier.plan, dossier.claims, dossier.sources, dossier.run.brief, dossier.analysis.contradictions
        if self._laying_out is None or self._laying_out[0] != basis:  # The parts of a report share one layout.
            self._laying_out = basis, asyncio.ensure_future(on_thread(lambda: lay_out(self.ranker, dossier)))
        return write(dossier.plan, await asyncio.shield(self._laying_out[1]), part)

    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], *, fixed: bool) -> Scope:
        return await on_thread(lambda: editing.scope(self.ranker, dossier, instruction, lines, fixed=fixed))

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
    ) -> Redraft:
        return await on_thread(lambda: editing.redraft(self.ranker, dossier, instruction, lines, offered))

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        return editing.restate(dossier, turns)

    async def answer(self, dossier: Dossier, words: str, found_at: FoundAt) -> SourcedAnswer:
        return await on_thread(lambda: editing.answer(self.ranker, dossier, words, found_at))

    async def fill_cell(self, dossier: Dossier, column: str, words: str) -> GridCell:
        return editing.as_cell(await self.answer(dossier, column, frozenset()), dossier)
