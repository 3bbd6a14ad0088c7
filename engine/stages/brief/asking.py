"""Questions to the user, and what their answers do to the brief."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Any

from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.assets import asset_table
from engine.exports.requests import with_requested_format
from store.records.brief import Brief, Clarification, Question
from store.records.run import Run, Waiting

# The whole answer: "yes, but not Brave" is no plain yes.
YES = re.compile(r"(?:y|yes|ok|okay|sure|はい|是|是的|好)(?:,? please)?[.!。！]?", re.IGNORECASE)


class NeedsUser(Exception):
    def __init__(self, waiting: Waiting) -> None:
        self.waiting = waiting


def is_yes(answer: str) -> bool:
    return bool(YES.fullmatch(answer.strip()))


async def ask_before_planning(run: Run, today: date, analyst: Analyst, paid: Sequence[str]) -> None:
    """Raises `NeedsUser` for the interview, and for a yes to paid sources."""
    brief, options = run.brief, run.options
    if options.yes:
        return
    if options.interview and (usual := interview_questions(brief)):
        fitted = await analyst.interview(brief, today, [question.field for question in usual])
        if questions := usual if fitted is None else fitted:
            raise NeedsUser(Waiting("interview", questions))
    if paid and not brief.allow_paid and not any(c.question == consent_question(paid) for c in brief.clarifications):
        raise NeedsUser(Waiting("consent", (Question(consent_question(paid), "no", "allow_paid"),)))


def consent_question(paid: Sequence[str]) -> str:
    return f"Each search of {', '.join(paid)} costs money. Use it in this run?"


def interview_questions(brief: Brief) -> tuple[Question, ...]:
    """The interview's questions on the fields that the brief leaves open."""
    questions = asset_table("prompts/interview.toml").items()
    return tuple(Question(q["text"], q["recommended"], field) for field, q in questions if not getattr(brief, field))


def with_answers(
    brief: Brief, questions: Sequence[Question], texts: Sequence[str], *, interview: bool = False
) -> Brief:
    for n, question in enumerate(questions):
        text = texts[n].strip() if n < len(texts) else ""
        is_default = text == question.recommended and question in interview_questions(Brief(""))
        changes = field_from(question.field, text) if text and not is_default else {}
        # An interview's answer needs no record if it fills its field, or is what every run does anyway.
        if not (interview and (changes or is_default)):
            answered = Clarification(question.text, text or question.recommended, assumed=not text)
            changes["clarifications"] = (*brief.clarifications, answered)
        brief = replace(brief, **changes)
    return brief


def field_from(field: str, text: str) -> dict[str, Any]:
    """The brief's field as an answer sets it. Empty if the answer does not fit; it then stays in the user's words."""
    if field in ("goal", "scope_in"):
        return {field: text}
    if field == "criteria":
        return {field: tuple(filter(None, map(str.strip, re.split("[;；\n]", text))))}
    if field in ("primary_only", "allow_paid") and is_yes(text):
        return {field: True}
    if field == "words" and (words := words_in(text)):
        return {field: words}
    return {}


def words_in(length: str) -> int | None:
    """The number of words that an answer about length asks for. A number with no unit counts words."""
    length = unicodedata.normalize("NFKC", length).rstrip(".")
    return with_requested_format(Brief(f"{length} words" if length[-1:].isdigit() else length)).words
