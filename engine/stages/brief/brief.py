"""The brief: checking it, asking about it, and taking the answers in."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from engine.assets import asset_table
from engine.errors import BadInput
from engine.home import expanded
from engine.models.budget import refuse_small_budget
from store.records.brief import Brief, Clarification, Question
from store.records.options import Options
from store.records.orders import Steer
from store.records.run import Run, Waiting

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
YES = ("y", "yes", "ok", "はい", "是")


class NeedsUser(Exception):
    def __init__(self, waiting: Waiting) -> None:
        self.waiting = waiting


def checked_text(text: str, what: str, options: Options) -> str:
    most = options.limits.question_chars
    if len(text) > most:
        raise BadInput(
            f"The {what} has {len(text):,} characters, and the limit question_chars is {most:,}. "
            "Shorten it, or pass the rest with --source."
        )
    if not any(map(str.isalnum, text)):
        raise BadInput(f"The {what} is empty. Say in a few words what you want to know.")
    return text.strip().encode(errors="replace").decode()


def checked_sources(names: Sequence[str]) -> tuple[str, ...]:
    def absolute(name: str) -> str:
        if WEB_ADDRESS.match(name):
            return name
        if not name or not (path := expanded(name)).exists():
            raise BadInput(f"There is no file or folder '{name}'. Check the path, or give a URL that starts with http.")
        return str(path.resolve())

    return tuple(dict.fromkeys(map(absolute, names)))


def checked_brief(brief: Brief, options: Options) -> Brief:
    question = checked_text(brief.question, "question", options)
    if brief.language and not LANGUAGE_TAG.fullmatch(brief.language):
        raise BadInput(f"'{brief.language}' is no language tag. Use one such as en, ja or zh-Hans.")
    refuse_small_budget(brief, options)
    return replace(brief, question=question, sources=checked_sources(brief.sources))


def widens_scope(old: Brief, new: Brief) -> bool:
    return (
        new.question != old.question
        or (bool(old.scope_in) and new.scope_in != old.scope_in)
        or old.scope_out not in new.scope_out
        or (old.before is not None and (new.before is None or new.before > old.before))
        or old.primary_only > new.primary_only
        or old.allow_undated < new.allow_undated
        or not set(old.exclude_sites) <= set(new.exclude_sites)
    )


def ask_before_planning(run: Run, paid: Sequence[str]) -> None:
    """Raises `NeedsUser` for the interview, and for a yes to paid sources."""
    brief, options = run.brief, run.options
    if options.yes:
        return
    if options.interview and (questions := interview_questions(brief)):
        raise NeedsUser(Waiting("interview", questions))
    if paid and not brief.allow_paid and not any(c.question == consent_question(paid) for c in brief.clarifications):
        raise NeedsUser(Waiting("consent", (Question(consent_question(paid), "no", "allow_paid"),)))


def consent_question(paid: Sequence[str]) -> str:
    return f"Each search of {', '.join(paid)} costs money. Use it in this run?"


def interview_questions(brief: Brief) -> tuple[Question, ...]:
    """Only what the brief leaves open."""
    questions = asset_table("prompts/interview.toml").items()
    return tuple(Question(q["text"], q["recommended"], field) for field, q in questions if not getattr(brief, field))


def with_answers(
    brief: Brief, questions: Sequence[Question], texts: Sequence[str], *, interview: bool = False
) -> Brief:
    for n, question in enumerate(questions):
        text = texts[n].strip() if n < len(texts) else ""
        changes = field_from(question.field, text) if text and text != question.recommended else {}
        # An interview's answer needs no record if it fills its field, or is the default.
        if not (interview and (changes or text == question.recommended)):
            answered = Clarification(question.text, text or question.recommended, assumed=not text)
            changes["clarifications"] = (*brief.clarifications, answered)
        brief = replace(brief, **changes)
    return brief


def field_from(field: str, text: str) -> dict[str, Any]:
    """Empty where the answer does not fit its field; it is then kept in the user's words."""
    if field in ("goal", "scope_in"):
        return {field: text}
    if field == "criteria":
        return {field: tuple(filter(None, map(str.strip, re.split("[;；\n]", text))))}
    if field in ("primary_only", "allow_paid") and text.lower().rstrip(".") in YES:
        return {field: True}
    if field == "words" and (length := re.search(r"(\d[\d,]*)\s*(page)?", text)):
        return {field: int(length[1].replace(",", "")) * (350 if length[2] else 1) or None}
    return {}


def steering_from(text: str, sources: Sequence[str]) -> Steer:
    """A URL in the user's own note is a source that they have named."""
    urls = [url.rstrip(".,;)") for url in re.findall(r"https?://\S+", text)]
    return Steer("" if urls == [text.strip()] else text, (*sources, *urls))
