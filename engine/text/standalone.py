"""Whether a passage can be read out of its page, and what has to come with it."""

import re
from collections.abc import Sequence

from engine.text.cues import has, opens_with
from engine.text.evidence import Passage
from engine.text.words import UNSPACED_RUN, stop_words, word_count

MOST_BEFORE = 2
OPENING_WORDS = 12
FULL_STOP = re.compile(r"[.!。！][\"'”’)）」』\]]*(?:\[\w+\])*$")
PAIRS = (("(", ")"), ("（", "）"), ("「", "」"))
ASIDE = re.compile(r"\([^()]*\)")


def refers_back(text: str) -> bool:
    """Whether it opens with a word that points at the sentence before."""
    text = text.lstrip("(（\"“'")
    if has("back_reference", text) or has("pointer", " ".join(text.split(", ")[0].split()[:OPENING_WORDS])):
        return True
    return not opens_with("impersonal", text) and (opens_with("connective", text) or has("stand_in", text))


def first_needed(found: Sequence[Passage], n: int) -> int | None:
    """Where a quote that ends with passage `n` has to start. None if no near start will do."""
    for first in range(n, max(n - MOST_BEFORE, 0) - 1, -1):
        if found[first].block != found[n].block:
            break
        if found[first].kind in ("row", "code") or not (refers_back(found[first].text) or _cut_short(found, first)):
            return first
    return None


def _cut_short(found: Sequence[Passage], n: int) -> bool:
    """Whether the sentence was wrongly split: at an abbreviation, inside brackets or after reported speech."""
    if n == 0 or found[n - 1].block != found[n].block:
        return False
    text, before = found[n].text, found[n - 1].text
    if continues(before, text):
        return True
    return any(text.count(b) > text.count(a) and before.count(a) > before.count(b) for a, b in PAIRS)


def continues(before: str, text: str) -> bool:
    """Whether `text` goes on from `before`, whose last mark lay inside a title or reported speech."""
    return (before.endswith(("?", "!", '?"', '!"')) and text[0].islower()) or (before[-1] == "」" and text[0] in "とな")


def is_prose(text: str) -> bool:
    """Whether it is a whole statement: no menu, caption, question, pointer elsewhere or lead-in to a list."""
    if word_count(text) < 4 or not FULL_STOP.search(text) or text.endswith("...") or has("furniture", text):
        return False
    if UNSPACED_RUN.search(text):
        return True
    words = text.split()
    return (
        words[0] not in stop_words()
        and any(word.islower() for word in words)
        and not has("signpost", ASIDE.sub("", text) or text)
    )
