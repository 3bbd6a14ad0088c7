"""The model as verifier, as auditor of the success criteria, and as the author who answers objections."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from engine.analysts.editing import CriterionAudit, Critique, ObjectionAnswer, RaisedObjection, numbered
from engine.analysts.interleaving import in_turns
from engine.analysts.model import stepping
from engine.analysts.model.showing import (
    brief_of,
    instructions,
    labelled,
    quote_line,
    report_lines,
    show_report,
    tagged,
)
from engine.analysts.model.stepping import MOST_OBJECTIONS
from engine.models.calls import Caller, Several
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.playbooks.workings import Task
from engine.report.inline import one_line
from engine.report.tree import Block
from engine.text.words import terms
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import Claim

QUOTES_TOKENS = 14_000  # An objection may be that the report leaves something out.


class Audit(Record, frozen=True):
    criteria: tuple[CriterionAudit, ...]


class Answers(Record, frozen=True):
    answers: Several[ObjectionAnswer]


async def review(caller: Caller, dossier: Dossier, body: Sequence[Block], passes: Sequence[Task]) -> Critique:
    def show(room: int) -> str:
        purpose = brief_of(dossier, room // 4)
        return f"{purpose}\n\n{show_report(body, dossier, room - tokens_in(purpose))}"

    declared = [
        verify(caller, partial(stepping.show, task, dossier, body=body), task.playbook.instructions[task.step.name])
        for task in passes
    ]
    critiques = await asyncio.gather(*(declared or [verify(caller, show)]))
    return Critique(
        tuple(each for critique in critiques for each in critique.objections),
        tuple(each for critique in critiques for each in critique.slips),
    )


async def verify(caller: Caller, show: Callable[[int], str], task: str = "") -> Critique:
    """Asks the verifier for objections. It gets no dossier, so it sees only what its caller chose to show."""
    system = "\n\n".join(filter(None, (instructions("verify"), task)))
    critique = await caller.value("review", system, show, Critique)
    objections, slips = (
        [each for each in said if len(terms(each.text)) > 1] for said in (critique.objections, critique.slips)
    )
    return Critique(tuple(objections[:MOST_OBJECTIONS]), tuple(slips[:MOST_OBJECTIONS]))


async def audit(caller: Caller, body: Sequence[Block], dossier: Dossier) -> dict[str, CriterionAudit]:
    """Asks whether the draft meets each success criterion, and whether it has what a listed gap says is missing."""
    criteria = dict(enumerate((*dossier.plan.criteria, *(gap.topic for gap in dossier.analysis.gaps)), 1))
    first_said = {sentence.text: number for number, (_, sentence) in reversed(numbered(body).items())}
    unrepeated = {None, *first_said.values()}

    def compose(room: int) -> str:
        sent = (search.query.text for search in reversed(dossier.searches) if search.providers or search.errors)
        made = as_many_as_fit(sent, min(900, room // 10)) or ["none"]
        own = len(dossier.plan.criteria)
        asked = tagged("statements", [f"{n}. {'(listed gap) ' * (n > own)}{text}" for n, text in criteria.items()])
        head = "\n".join([brief_of(dossier, room // 4), *labelled(queries_made=made), asked])
        lines = as_many_as_fit(report_lines(body, unrepeated.__contains__), room - tokens_in(head) - 50)
        return f"{head}\n\n{tagged('report', lines)}"

    def check(reply: Audit) -> str:
        unanswered = criteria.keys() - {each.number for each in reply.criteria}
        return "" if all(number > len(dossier.plan.criteria) for number in unanswered) else "answer every criterion"

    reply = await caller.value("review", instructions("audit"), compose, Audit, check, criteria=len(criteria))
    return {criteria[each.number]: each for each in reply.criteria if each.number in criteria}


async def answer(
    caller: Caller, raised: Sequence[RaisedObjection], body: Sequence[Block], dossier: Dossier
) -> dict[int, ObjectionAnswer]:
    """Asks the author to answer the objections, and gives the answers by the objection's index."""
    sentences = numbered(body)
    named = {number for each in raised for number in each.sentences if number in sentences}
    texts = [sentences[number][1].text for number in sorted(named)]
    held = {quote for text in texts if text in dossier.grounds for quote in dossier.grounds[text].quotes}
    wanted = set(terms(" ".join(each.text for each in raised)))

    nearest = sorted(dossier.claims.values(), key=lambda c: -len(wanted.intersection(terms(c.quotes[0].text))))
    cited = [claim for claim in nearest if held.intersection(claim.quotes)]

    def compose(room: int) -> str:
        objections = [
            f"{n}. On ({', '.join(map(str, each.sentences))}): {one_line(each.text)}"
            for n, each in enumerate(raised, 1)
        ]
        everything = not all(named.intersection(each.sentences) for each in raised)
        lines = as_many_as_fit(report_lines(body, lambda number: everything or number in named), room // 2)
        head = "\n\n".join([brief_of(dossier, room // 6), tagged("statements", objections), tagged("report", lines)])
        distinct: dict[str, Claim] = {}
        for claim in in_turns([cited, nearest]):
            distinct.setdefault(claim.quotes[0].text, claim)
        quotes = (quote_line(claim, dossier) for claim in distinct.values())
        return f"{head}\n\n{tagged('quotes', as_many_as_fit(quotes, min(QUOTES_TOKENS, room - tokens_in(head) - 50)))}"

    reply = await caller.value("review", instructions("answer"), compose, Answers)
    return {each.number - 1: each for each in reply.answers}
