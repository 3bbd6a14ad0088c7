"""Whether a passage can be read out of its page, and what has to come with it."""

import re
from collections.abc import Sequence

from engine.reading.cues import cue, has, opens_with
from engine.reading.passages import Passage
from engine.reading.words import UNSPACED_RUN, word_count

MOST_BEFORE = 2
OPENING_WORDS = 7
FULL_STOP = re.compile(r"[.!。！][\"'”’)）」』\]]*(?:\[\w+\])*$")
ASIDE = re.compile(r"\([^()]*\)")


def leans_back(text: str) -> bool:
    """It opens with a word that points at the sentence before."""
    text = text.lstrip("(（\"“'")
    opening = " ".join(text.split()[:OPENING_WORDS])
    if opens_with("impersonal", text):
        return False
    return opens_with("connective", text) or cue("pointer").search(opening) is not None or has("back_reference", text)


def first_needed(found: Sequence[Passage], n: int) -> int | None:
    """Where a quote that ends with passage `n` has to start. None if no near start will do."""
    for first in range(n, max(n - MOST_BEFORE, 0) - 1, -1):
        if found[first].block != found[n].block:
            break
        if found[first].kind in ("row", "code") or not (leans_back(found[first].text) or _cut_short(found, first)):
            return first
    return None


def _cut_short(found: Sequence[Passage], n: int) -> bool:
    """The sentence was split at an abbreviation or inside brackets."""
    if n == 0 or found[n - 1].block != found[n].block:
        return False
    text, before = found[n].text, found[n - 1].text
    return text.count(")") > text.count("(") and before.count("(") > before.count(")")


def is_prose(text: str) -> bool:
    """A whole statement: no menu, caption, question, pointer to another place or line that leads into a list."""
    if word_count(text) < 4 or not FULL_STOP.search(text) or text.endswith("...") or has("furniture", text):
        return False
    if UNSPACED_RUN.search(text):
        return True
    words = text.split()
    return any(word.islower() for word in words) and not has("signpost", ASIDE.sub("", text))
