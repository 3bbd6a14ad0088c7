"""What the model does before the plan: it interviews the user, and says what to scout. It sees only the brief."""

from collections.abc import Sequence
from datetime import date

from engine.analysts.base import Scouting
from engine.analysts.model.showing import instructions, is_about, show_brief
from engine.journal import CallFailed
from engine.models.calls import Caller, Few, Many, Several
from engine.report.inline import one_line
from engine.text.keywords import search_words
from store.records.base import Record
from store.records.brief import Brief, Question

MOST_ASKED = 5


class Asked(Record, frozen=True):
    question: str
    recommended: str
    field: str = ""


class Interview(Record, frozen=True):
    questions: Several[Asked]


class Searches(Record, frozen=True):
    queries: Few[str]
    vocabulary: Many[str] = ()


async def interview(caller: Caller, brief: Brief, today: date, fields: Sequence[str]) -> tuple[Question, ...] | None:
    def compose(room: int) -> str:
        return f"{show_brief(brief, today, room - 50)}\n\nOpen fields: {', '.join(fields)}"

    def check(reply: Interview) -> str:
        asked = " ".join(f"{each.question} {each.recommended}" for each in reply.questions)
        return "" if not asked or is_about(asked, brief.question, 0) else "the questions are not about the brief"

    try:
        reply = await caller.value("scout", instructions("interview"), compose, Interview, check)
    except CallFailed:
        return None
    questions, open_fields = [], set(fields)
    for each in reply.questions:
        text, recommended = one_line(each.question)[:300], one_line(each.recommended)[:300]
        if text and recommended:
            questions.append(Question(text, recommended, each.field if each.field in open_fields else ""))
            open_fields.discard(each.field)
    return tuple(questions[:MOST_ASKED])


async def scout(caller: Caller, brief: Brief, today: date) -> Scouting:
    try:
        reply = await caller.value(
            "scout", instructions("scout"), lambda room: show_brief(brief, today, room), Searches
        )
    except CallFailed:
        return Scouting((search_words(brief.question),))
    queries = tuple(dict.fromkeys(one_line(text)[:300] for text in reply.queries if text.strip()))
    return Scouting(queries, (*queries, *(one_line(text)[:100] for text in reply.vocabulary)))
