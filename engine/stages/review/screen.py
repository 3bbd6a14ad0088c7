"""The semantic screen: a local entailment model's second opinion on the rules. It is advice only."""

from collections.abc import Sequence

from engine.analysts.registry import local_judge
from engine.errors import FootnoteError
from engine.gates.claims import shorten
from engine.gates.verdicts import evidence_of, rule_on
from engine.report.tree import Block
from engine.stages.tools import Tools
from engine.text.evidence import Case
from store.records.dossier import Dossier
from store.records.events import Notice
from store.records.report import Frame


async def screen(body: Sequence[Block], dossier: Dossier, tools: Tools) -> None:
    if not dossier.run.options.screen:
        return
    statements = [ruling.statement for ruling in rule_on(body, dossier, Frame())]
    statements = [s for s in statements if s.verdict in ("supported", "unsupported") and s.quotes]
    cases = [Case(s.text, tuple(evidence_of(quote, dossier) for quote in s.quotes)) for s in statements]
    try:
        opinions = await local_judge(dossier.run.options, lambda: tools.journal.cut_by)(cases)
    except FootnoteError as reason:
        tools.emit(Notice(f"Screen skipped: {reason}"))
        return
    doubted = [s for s, opinion in zip(statements, opinions, strict=True) if opinion and opinion.verdict != s.verdict]
    for statement in doubted:
        doubt = f"The screen doubts that “{shorten(statement.text)}” is {statement.verdict}."
        tools.emit(Notice(doubt, "warning"))
    tools.emit(Notice(f"The screen read {sum(map(bool, opinions))} statements and doubts {len(doubted)}."))
