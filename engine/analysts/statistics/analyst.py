"""The analyst that needs no model."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import date

from engine.analysts.base import Analyst, Excerpt, Reading, Reflection
from engine.analysts.editing import Redraft, ReportLine, Restated, Scope, SourcedAnswer, Turn, as_quotation
from engine.analysts.statistics import editing
from engine.analysts.statistics.analysis import analyse
from engine.analysts.statistics.answering import answering_quotes
from engine.analysts.statistics.pick.picking import pick_evidence
from engine.analysts.statistics.plan.clarifying import questions_for
from engine.analysts.statistics.plan.planning import make_plan
from engine.analysts.statistics.reflect.reflection import reflect
from engine.analysts.statistics.write.layout import Layout, lay_out
from engine.analysts.statistics.write.writing import write
from engine.report.outline import Part
from engine.report.tree import Block
from engine.search.base import Hit
from store.records.analysis import Analysis
from store.records.brief import Brief, Question
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.options import Method
from store.records.plan import Plan, Section


class TextAnalyst(Analyst):
    def __init__(self, method: Method) -> None:
        self.method = method
        self._laying_out: tuple[tuple[object, ...], asyncio.Future[Layout]] | None = None

    async def plan(self, brief: Brief, today: date, scouted: Sequence[Hit]) -> tuple[Plan, tuple[Question, ...]]:
        plan = make_plan(brief, today)
        return plan, questions_for(brief, plan)

    async def pick_evidence(self, dossier: Dossier, section: Section, excerpts: Sequence[Excerpt]) -> Reading:
        # Statistics have no token budget, so they read the whole of each page.
        return await asyncio.to_thread(pick_evidence, dossier, section, [excerpt.page for excerpt in excerpts])

    async def reflect(self, dossier: Dossier) -> Reflection:
        return await asyncio.to_thread(reflect, dossier)

    async def analyse(self, dossier: Dossier) -> Analysis:
        return analyse(dossier)

    async def write(self, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
        basis = dossier.plan, dossier.claims, dossier.sources, dossier.run.brief
        if self._laying_out is None or self._laying_out[0] != basis:  # The parts of a report share one layout.
            work = asyncio.to_thread(lay_out, dossier, self.method.least_words)
            self._laying_out = basis, asyncio.ensure_future(work)
        return write(dossier.plan, await asyncio.shield(self._laying_out[1]), part)

    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], *, fixed: bool) -> Scope:
        return editing.scope(dossier, instruction, lines, fixed=fixed)

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
    ) -> Redraft:
        return editing.redraft(dossier, instruction, lines, offered)

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        return editing.restate(dossier, turns)

    async def answer(self, dossier: Dossier, words: str) -> SourcedAnswer:
        quotes = await asyncio.to_thread(answering_quotes, dossier, words)
        return SourcedAnswer(tuple(as_quotation(quote, dossier) for quote in quotes), quoted=True)
