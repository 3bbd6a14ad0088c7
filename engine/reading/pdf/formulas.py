"""Formulas, whose meaning lies in where their signs stand."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from engine.reading.formulas import FORMULA
from engine.reading.pdf.ruling import PageRuling, Stroke
from engine.reading.pdf.runs import WordRun

WORD_OF_PROSE = re.compile(r"(?<![\w^(])[a-zA-Z]{4,}(?![\w(^])|[\u0400-\u04ff\u3040-\u9fff\uac00-\ud7af]{2}")
WIDEST_FRACTION = 60  # Points.


def with_fractions(words: list[WordRun], ruling: PageRuling) -> list[WordRun]:
    """A fraction in small type within a line becomes 1/2, and not 12."""
    if not any(line.end - line.start < WIDEST_FRACTION for line in ruling.across):
        return words
    kept: list[WordRun] = []
    for word in words:
        before, upper = kept[-2:] if len(kept) > 1 else (word, word)
        if word.y < before.y < upper.y < before.y + before.size and max(upper.size, word.size) < 0.9 * before.size:
            bars = ruling.crossing((word.left + word.right) / 2, word.y, upper.y)
            if bars and is_over(upper, bars[0]) and is_over(word, bars[0]):
                text = "/".join(each.text if each.text.isalnum() else f"({each.text})" for each in (upper, word))
                left = max(bars[0].start, before.right + 0.1 * before.size)
                kept[-1] = WordRun(text, left, bars[0].end, before.y, before.size)
                continue
        kept.append(word)
    return kept


def is_over(word: WordRun, bar: Stroke) -> bool:
    centred = abs(word.left + word.right - bar.start - bar.end) < 0.5 * word.size
    return centred and word.right - word.left - 1 < bar.end - bar.start < WIDEST_FRACTION


def with_formula_marks(lines: list[WordRun]) -> Iterator[WordRun]:
    """A formula on several levels cannot be written as a line of text, so a mark stands for it."""
    for is_prose, group in groupby(lines, lambda line: len(WORD_OF_PROSE.findall(line.text)) > line.math):
        run = list(group)
        steps = [abs(one.y - other.y) / one.size for one, other in pairwise(run)]
        if not is_prose and sum(line.math for line in run) >= len(run) / 3 and any(step < 1 for step in steps):
            first = max(run, key=lambda line: line.size)
            yield replace(first, text=FORMULA, right=max(line.right for line in run), bold=False, mono=False)
        else:
            yield from run
