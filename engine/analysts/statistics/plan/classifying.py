"""What kind of question it is."""

import re

from engine.analysts.statistics.plan.request import sentences_of
from engine.analysts.statistics.text.names import without
from engine.reading.cues import cue, has
from engine.reading.words import word_count
from store.records.plan import Category, Profile

CUED: tuple[Category, ...] = ("fact-check", "how-to", "product", "explainer")
PROFILES: tuple[Profile, ...] = ("market", "policy", "trend", "strategy")
ONE_FACT_WORDS = 50


def is_one_fact(question: str, names: tuple[str, ...], compares: bool) -> bool:
    """The names are left out first, since a title may hold any word."""
    bare = without(question, tuple(name for name in names if " " in name))
    if follows := re.match(r"(?i)(?:why|how) did (?:the )?(?:\S+['’]s )?(\S+)", bare.replace(" 's", " x's")):
        bare = "When" + bare[3:] if names and cue("role").fullmatch(follows[1]) else bare  # One event in one life.
    several = len(re.findall(r"[?？]", bare)) > 1 or len(sentences_of(bare)) > 2 or re.search(r", and \w+ ", bare)
    if (
        several
        or word_count(bare) > ONE_FACT_WORDS
        or any(has(c, bare) for c in ("open_ended", "fact-check", "how-to"))
    ):
        return False
    return has("one_fact", bare) and not has("asks_definition", bare) and not (compares and has("judgment", bare))


def category_of(ask: str, *, compares: bool, one_fact: bool) -> Category:
    if compares:
        return "comparison"
    return "factual" if one_fact else next((category for category in CUED if has(category, ask)), "factual")


def profile_of(question: str) -> Profile:
    counts = {profile: len(cue(profile).findall(question)) for profile in PROFILES}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else "tool"
