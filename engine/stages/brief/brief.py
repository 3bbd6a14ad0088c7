"""The brief, and the user's later words: checking them before a run takes them in."""

import re
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from engine.errors import BadInput
from engine.models.budget import refuse_small_budget
from engine.reading.manuscript.notation import BARE_URL
from engine.report.inline import one_line
from engine.settings.folders import expanded
from engine.text.words import terms
from store.records.brief import Brief
from store.records.options import Options
from store.records.orders import Steer
from store.records.plan import MOST_SECTIONS

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def checked_text(text: str, what: str, options: Options) -> str:
    most = options.limits.question_chars
    if len(text) > most:
        raise BadInput(
            f"The {what} has {len(text):,} characters, and limits.question_chars is {most:,}. "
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
    if brief.after and brief.after > min(brief.before or date.max, date.today()):
        raise BadInput(f"The period would start on {brief.after}, after its end. Give an earlier --after.")
    outline = tuple(dict.fromkeys(one_line(heading)[:120] for heading in brief.outline if terms(heading)))
    if len(outline) > MOST_SECTIONS:
        raise BadInput(f"The outline has {len(outline)} sections, and a report can have {MOST_SECTIONS}. Join some.")
    refuse_small_budget(brief, options)
    return replace(brief, question=question, outline=outline, sources=checked_sources(brief.sources))


def with_caps(brief: Brief, max_cost: float | None, max_tokens: int | None) -> Brief:
    """The brief with new caps. A cap that is not given stays as it is."""
    caps = {"max_cost": max_cost, "max_tokens": max_tokens}
    return replace(brief, **{name: cap for name, cap in caps.items() if cap is not None})


def widens_scope(old: Brief, new: Brief) -> bool:
    return (
        new.question != old.question
        or (bool(old.scope_in) and new.scope_in != old.scope_in)
        or old.scope_out not in new.scope_out
        or (old.before is not None and (new.before is None or new.before > old.before))
        or (old.after is not None and (new.after is None or new.after < old.after))
        or old.primary_only > new.primary_only
        or old.allow_undated < new.allow_undated
        or not set(old.exclude_sites) <= set(new.exclude_sites)
    )


def steering_from(text: str, sources: Sequence[str]) -> Steer:
    """The order for a user's note. A URL in the note counts as a source that they have named."""
    urls = re.findall(BARE_URL, text)
    has_words = any(map(str.isalnum, re.sub(BARE_URL, "", text)))
    return Steer(text if has_words else "", (*sources, *urls))
