"""The model weighs what a round found, and writes the next queries."""

from typing import Literal

from engine.analysts.base import Reflection
from engine.analysts.interleaving import in_turns
from engine.analysts.model.showing import (
    brief_of,
    claims_by_section,
    instructions,
    labelled,
    researchers_verdicts,
    tagged,
)
from engine.models.budget import effort_for
from engine.models.calls import Caller, Few, Several
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.report.inline import one_line
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.plan import Query, Section
from store.records.state import Reframing, Rejected

FINDINGS_TOKENS = 5_000  # The strongest claims stand for the rest, so the prompt stops growing with the rounds.


class NextQuery(Record, frozen=True):
    purpose: Literal["gap", "lead", "refute"]
    text: str


class SectionState(Record, frozen=True, kw_only=True):
    id: str
    so_far: str = ""
    overlooked: Few[str] = ()
    missing: Few[str]
    answered: bool
    queries: Several[NextQuery]


class NewSection(Record, frozen=True):
    heading: str
    question: str
    queries: Few[str]


class Merge(Record, frozen=True):
    section: str
    into: str


class State(Record, frozen=True):
    sections: Several[SectionState]
    criteria_met: Several[int] = ()
    dead_ends: Few[Rejected] = ()
    wrong_frame: Few[Reframing] = ()
    new_sections: Few[NewSection] = ()
    merges: Few[Merge] = ()


async def reflect(caller: Caller, dossier: Dossier) -> Reflection:
    plan = dossier.plan
    effort = effort_for(plan, dossier.run.options)
    ids = {section.id for section in plan.sections}

    def compose(room: int) -> str:
        made = (f"{s.query.text} ({s.summary})" for s in reversed(dossier.searches))
        leads = (f"{lead.section}: {lead.text}" for lead in dossier.rounds[-1].leads)
        state = labelled(
            round=f"{len(dossier.rounds)} of {plan.budget.rounds}",
            options=plan.options,
            criteria=[f"{n}. {text}" for n, text in enumerate(plan.criteria, 1)],
            answered_only_when=plan.sufficiency.rule,
            most_wanted_blocks=plan.leading_blocks,
            mostly_other_blocks_in=[each.id for each in plan.sections if is_mostly_minor(each, dossier)],
            each_section_needs=f"{effort.claims} claims from {effort.sources} sources" if not plan.one_fact else "",
            most_queries_for_a_section=str(effort.queries),
            queries_made=as_many_as_fit(made, room // 6)[::-1],
            the_researchers_say=as_many_as_fit(researchers_verdicts(dossier), room // 6),
            leads_from_the_readers=as_many_as_fit(leads, room // 10),
        )
        head = "\n".join([brief_of(dossier, room // 4), *state])
        lines, _ = claims_by_section(dossier, min(FINDINGS_TOKENS, room - tokens_in(head) - 60 * len(ids)))
        return f"{head}\n\n{tagged('claims', lines)}"

    def check(state: State) -> str:
        return "" if any(section.id in ids for section in state.sections) else f"use the ids {sorted(ids)}"

    state = await caller.value(
        "reflect", instructions("reflect"), compose, State, check, sections=len(ids), queries=effort.queries + 1
    )
    sections = [section for section in state.sections if section.id in ids]
    may_widen = not plan.one_fact and len(dossier.rounds) < plan.budget.rounds
    wider = {each.id: [NextQuery("gap", text) for text in each.overlooked] for each in sections if may_widen}
    asked = ((each.id, query) for each in sections for query in in_turns([wider.get(each.id, ()), each.queries]))
    return Reflection(
        answered=frozenset(section.id for section in sections if section.answered),
        queries=tuple(Query(id, query.text, query.purpose) for id, query in asked),
        missing={section.id: tuple(one_line(text)[:200] for text in section.missing[:3]) for section in sections},
        so_far={section.id: section.so_far for section in sections},
        criteria_met=state.criteria_met,
        dead_ends=state.dead_ends,
        wrong_frame=next(iter(state.wrong_frame), None),
        new_sections=tuple((Section("", each.heading, each.question), each.queries) for each in state.new_sections),
        merges=tuple((each.section, each.into) for each in state.merges),
        widened=frozenset(id for id in wider if wider[id]),
    )


def is_mostly_minor(section: Section, dossier: Dossier) -> bool:
    claims = dossier.bearing_on(section.id)
    return 2 * sum(claim.block not in (*dossier.plan.leading_blocks, "fact") for claim in claims) > len(claims)
