"""The research that a playbook's step asks for: one round, out of the allowance that the plan states."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.models.budget import MOST_INQUIRIES, QUERIES_AN_INQUIRY
from engine.playbooks.shapes import Inquiry
from engine.report.inline import one_line
from engine.stages.rounds.queries import gist
from engine.stages.rounds.rounds import announce_round, gather_evidence
from engine.stages.tools import Tools
from store.records.dossier import Dossier
from store.records.plan import Query, Section, last_section_number
from store.records.rounds import CUT_SHORT, Coverage


def with_inquiries(inquiries: Sequence[Inquiry], playbook: str, dossier: Dossier) -> Dossier:
    """Adds a sub-question and queries for each inquiry. One that is not searched becomes a gap."""
    sections, budget = list(dossier.plan.sections), dossier.plan.budget
    queries: list[Query] = []
    for inquiry in inquiries[:MOST_INQUIRIES]:
        heading, texts = one_line(inquiry.heading)[:120], [one_line(q)[:300] for q in inquiry.queries if gist(q)]
        if heading and texts and all(section.heading != heading for section in sections):
            id = f"s{last_section_number(sections) + 1}"
            sections.append(Section(id, heading, one_line(inquiry.question)[:600] or heading, 0, playbook))
            queries += (Query(id, text, "lead") for text in texts[:QUERIES_AN_INQUIRY])
    queries = [] if dossier.run.stop_reason in CUT_SHORT else queries[: budget.allowance]
    if queries:
        more = len(queries)
        budget = replace(budget, rounds=max(budget.rounds, len(dossier.rounds) + 1))
        budget = replace(budget, queries=budget.queries + more, allowance=budget.allowance - more)
    plan = replace(dossier.plan, sections=tuple(sections), budget=budget)
    return replace(dossier, plan=plan, agenda=replace(dossier.agenda, queries=tuple(queries)))


async def inquire(dossier: Dossier, tools: Tools) -> Dossier:
    """Researches the inquiries in one round. The next step weighs the finds, so coverage stays as it was."""
    last, agenda = dossier.rounds[-1], dossier.agenda
    dossier = await gather_evidence(dossier, agenda.queries, tools)
    covers = {cover.section: cover for cover in last.sections}
    for section in dict.fromkeys(query.section for query in agenda.queries):
        claims = dossier.claims_in(section)
        sources = {quote.source for claim in claims for quote in claim.quotes}
        covers[section] = Coverage(section, 100 * bool(claims), True, len(claims), len(sources), (), bool(claims))
    round = replace(dossier.rounds[-1], coverage=last.coverage, sections=tuple(covers.values()))
    dossier = replace(dossier, rounds=(*dossier.rounds[:-1], round))
    announce_round(dossier, tools)
    return dossier


def has_inquiries(dossier: Dossier) -> bool:
    return bool(dossier.agenda.queries) and dossier.run.stop_reason not in CUT_SHORT
