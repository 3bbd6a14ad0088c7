"""What a stretch gains or loses by what a question names: its subject, a part of a document, or a row of a table."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from engine.retrieval.words import QuestionWords
from engine.text.names import is_about_any, mentions, subjects_of
from engine.text.stretches import Stretch
from engine.text.words import TOKEN, fold, roots, share_of, stem
from store.records.evidence import Page

# As parts of a cosine.
NAMED_PART = 0.3  # For a heading, a caption or a row that the question names.
PAGE_WORDS = 0.15  # For standing on the printed page that has the question's words best.
OFF_SUBJECT = 0.2  # Against what is about none of the question's names.
IDENTIFIER = re.compile(r"[A-Za-z]\w*_\w+", re.ASCII)
# The label of a row that has a value, without a qualifier, as in "Inventories, net".
ROW_LABEL = re.compile(r"^\| ([^|,(\n]++)[^|\n]*+[| ]++[^|\n]", re.MULTILINE)
LONGEST_NAME = 120  # Characters.

Every = Sequence[tuple[int, Stretch]]  # Each with the index of its page.


class Gain(NamedTuple):
    row: float = 0  # It also brings the stretch closer, since figures leave a table far from any question.
    place: float = 0


def gains(question: str, words: QuestionWords, pages: Sequence[Page], every: Every) -> list[Gain]:
    """What each stretch of a document gains from its rows, and from its heading, caption and printed page."""
    ends = {n: [end.end() for end in re.finditer("\f", page.text)] for n, page in enumerate(pages) if page.paged}
    printed = {(n, number): text for n in ends for number, text in enumerate(pages[n].text.split("\f"))}
    scores = dict(zip(printed, (match.score for match in words.match(list(printed.values()))), strict=True))

    def gain(n: int, stretch: Stretch) -> Gain:
        row = names_row(question, pages[n].text[stretch.start : stretch.end])
        page = scores[n, bisect(ends[n], stretch.start)] if n in ends else 0
        return Gain(NAMED_PART * row / 2, NAMED_PART * names_part(question, stretch) + PAGE_WORDS * page)

    # Across many web pages, headings that have the question's words are common and say little.
    return [gain(n, stretch) if len(pages) == 1 or n in ends else Gain() for n, stretch in every]


def names_part(question: str, stretch: Stretch) -> float:
    """How much of a stretch's heading or caption the question has, as in "from the balance sheet"."""
    caption = stretch.above.partition("\n")[0][:LONGEST_NAME]
    names = (*stretch.headings[-1:], *[caption] * (not caption.startswith("|")))
    return max((share_in_phrases(name, question) for name in names), default=0)


@lru_cache(maxsize=4096)
def share_in_phrases(name: str, question: str) -> float:
    """The share of a name's words that the question has, if two of them stand together there too."""
    ours, theirs = ({frozenset(pair) for pair in pairwise(roots(text))} for text in (name, question))
    return 0 if ours.isdisjoint(theirs) else share_of(name, question)


def names_row(question: str, stored_text: str) -> float:
    """1 if the question has a row's label as a phrase, and half of that for a label of one word."""
    return min(1, max((words_named(label, question) for label in ROW_LABEL.findall(stored_text)), default=0) / 2)


@lru_cache(maxsize=4096)
def words_named(label: str, question: str) -> int:
    return sum(map(str.isalpha, roots(label))) if as_phrase(label) in as_phrase(question) else 0


@lru_cache(maxsize=64)  # The question is held against every label.
def as_phrase(text: str) -> str:
    return f" {' '.join(map(stem, TOKEN.findall(fold(text))))} "


def off_subject(question: str, pages: Sequence[Page], every: Every, texts: Sequence[str]) -> list[float]:
    """What each stretch loses. A name such as work_mem is exact: the default of another setting is a wrong answer."""
    about = [is_about_any(page, subjects_of(question)) for page in pages]
    exact = IDENTIFIER.findall(question)
    named = [any(name in text and mentions(text, name) for name in exact) for text in texts]
    lacking = [not own for own in named] if any(named) else [False] * len(texts)
    return [OFF_SUBJECT * ((not about[n]) + 2 * lacks) for (n, _), lacks in zip(every, lacking, strict=True)]
