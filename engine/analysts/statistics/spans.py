"""From a passage that answers, the stretch of its page that is worth quoting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.reading.cues import has
from engine.reading.passages import Passage
from engine.reading.ranking import PageIndex
from engine.reading.standalone import first_needed, is_prose, leans_back
from engine.reading.words import word_count

COMFORTABLE_WORDS = 70
MOST_WORDS = 160
CODE_WORD = re.compile(r"\w_\w|\w\(|[={}<>]|\w\.\w+\.\w")


@dataclass(frozen=True, slots=True)
class Span:
    first: int  # Passages, by their place in the page.
    last: int
    score: float


def span_around(index: PageIndex, n: int, scores: Sequence[float], one_fact: bool) -> Span | None:
    """None if it cannot be read alone. The answer to one fact is worth quoting even in a rough form."""
    found = index.passages
    passage = found[n]
    if passage.kind == "code" or has("furniture", passage.text) or word_count(passage.text) < 3:
        return None
    if passage.kind == "row":
        fits = word_count(passage.text) <= COMFORTABLE_WORDS and not has("index_title", " ".join(passage.headings))
        return Span(n, n, scores[n] * (0.95 if one_fact else 0.6)) if fits else None
    first, quality = first_needed(found, n), 1.0
    if first is None:
        if not one_fact:
            return None
        first, quality = n - (n > 0 and found[n - 1].block == passage.block), 0.92
    if not all(is_prose(found[m].text) for m in range(first, n + 1)):
        if not one_fact or passage.text.endswith(("?", "？")) or word_count(passage.text) < 6:
            return None
        quality *= 0.8
    last = n
    while _goes_on(found, last, first, scores[last + 1 : last + 2], scores[n], one_fact):
        last += 1
    if (label := index.opening_label(n)) is not None and (one_fact or label == first - 1):
        first = label
    text = " ".join(found[m].text for m in range(first, last + 1))
    if word_count(text) > MOST_WORDS:
        return None
    return Span(first, last, scores[n] * quality * (1 if one_fact else _plainness(text, passage)))


def _goes_on(
    found: Sequence[Passage], last: int, first: int, next_score: Sequence[float], score: float, one_fact: bool
) -> bool:
    """The next sentence finishes the thought: it qualifies this one, or answers nearly as well."""
    if not next_score or found[last + 1].block != found[last].block or not is_prose(text := found[last + 1].text):
        return False
    if sum(word_count(found[m].text) for m in range(first, last + 2)) > COMFORTABLE_WORDS:
        return False
    if one_fact:
        return last == first and leans_back(text) and next_score[0] > 0.75 * score
    return next_score[0] > (0.45 if leans_back(text) else 0.75) * score


def _plainness(text: str, passage: Passage) -> float:
    """General statements inform a reader better than examples, change logs and lists of identifiers."""
    words = word_count(text)
    factor = 1 - min(0.35, 3 * len(CODE_WORD.findall(text)) / words)
    factor *= 0.8 if words < 9 else 0.85 if words > COMFORTABLE_WORDS + 15 else 1
    factor *= 0.8 if has("example", text) else 1
    return factor * (0.6 if has("change_log", " ".join(passage.headings)) else 1)
