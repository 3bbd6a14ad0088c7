"""What kind of question it is."""

import re

from engine.analysts.quoting.plan.request import sentences_of
from engine.text.cues import cue, has
from engine.text.names import without
from engine.text.words import word_count
from store.records.plan import Category

CUED: tuple[Category, ...] = ("fact-check", "how-to", "product", "explainer")
ONE_FACT_WORDS = 50
# "Why did the founder of X resign?" asks about one event in one life, as "when" would.
ONE_EVENT = re.compile(r"(?:why|how) did (?:the )?(?:\s*\S*['’]s )?(\S+)", re.IGNORECASE)


def is_one_fact(question: str, names: tuple[str, ...], *, compares: bool) -> bool:
    """The names are left out first, since a title may hold any word."""
    bare = without(question, tuple(name for name in names if " " in name))
    if names and (event := ONE_EVENT.match(bare)) and cue("role").fullmatch(event[1]):
        bare = "When" + bare[len("Why") :]
    several = len(re.findall(r"[?？]", bare)) > 1 or len(sentences_of(bare)) > 2 or re.search(r", and \w+ ", bare)
    broad = any(has(kind, bare) for kind in ("open_ended", "fact-check", "how-to", "asks_definition"))
    if several or broad or word_count(bare) > ONE_FACT_WORDS:
        return False
    return has("one_fact", bare) and not (compares and has("judgment", bare))


def category_of(ask: str, *, compares: bool, one_fact: bool) -> Category:
    if compares:
        return "comparison"
    return "factual" if one_fact else next((category for category in CUED if has(category, ask)), "factual")
