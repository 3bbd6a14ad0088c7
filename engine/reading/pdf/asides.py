"""What a page shows beside its text: line numbers, contents and readings over Japanese words."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from engine.reading.pdf.runs import WordRun, is_caseless
from engine.reading.pdf.tables.table import PdfTable

LEADER = re.compile(r"(?:\. ?){5} ?[\divx, ]*$")  # The dots and page number that end a line of contents.
CONTENTS = re.compile("(?:table of )?contents|目 ?[次录]", re.IGNORECASE)
KANA = re.compile("[\u3041-\u30ff ]+")


def without_line_numbers(runs: list[WordRun]) -> list[WordRun]:
    """Numbers that count evenly down the margin of running text. Those of a list or a table open its entries."""
    stacks = defaultdict(list)
    for run in runs:
        if len(run.text) < 5 and run.text.isdecimal():
            stacks["left", round(run.left / 3)].append(run)
            stacks["right", round(run.right / 3)].append(run)
    dropped: set[WordRun] = set()
    for stack in stacks.values():
        stack.sort(key=lambda run: -run.y)
        steps = {int(lower.text) - int(upper.text) for upper, lower in pairwise(stack)}
        if len(stack) > 1 and steps in ({1}, {5}, {10}) and stands_by_prose(stack, runs):
            dropped.update(stack)
    return [run for run in runs if run not in dropped]


def stands_by_prose(numbers: list[WordRun], runs: list[WordRun]) -> bool:
    left, right = min(run.left for run in numbers), max(run.right for run in numbers)
    level = [run for run in runs if numbers[-1].y - 3 < run.y < numbers[0].y + 3 and not run.text.isdecimal()]
    if any(run.left < right and run.right > left for run in level):
        return False
    # The text on the nearer side: the other may be another column.
    near = min(level, key=lambda run: max(run.left - right, left - run.right), default=numbers[0])
    lines = [run for run in level if (run.left > right) == (near.left > right)]
    wrapped = sum(
        len(upper.text) > (15 if is_caseless(upper.text[0]) else 35)
        and (lower.text[0].islower() or is_caseless(lower.text[0]))
        for upper, lower in pairwise(lines)
        if upper.y > lower.y and upper.text[-1] not in ".。"
    )
    # The numbers of a list stand only by the first line of each item.
    counted = int(numbers[-1].text) - int(numbers[0].text) + 1
    heights = {round(line.y) for line in lines if line.left < near.right and line.right > near.left}
    return wrapped >= max(1, 0.2 * len(lines)) and len(heights) < 1.3 * counted


def without_readings(runs: list[WordRun]) -> list[WordRun]:
    """Small kana over a word give its sound, and are no part of the sentence."""
    if not (kana := [run for run in runs if KANA.fullmatch(run.text)]):
        return runs
    rising, readings = sorted(runs, key=attrgetter("y")), set()
    for run in kana:
        start, end = (bisect(rising, run.y - drop * run.size, key=attrgetter("y")) for drop in (3, 1))
        bases = (base for base in rising[start:end] if run.size < 0.65 * base.size and run.left < base.right)
        if any(0.6 < (run.y - base.y) / base.size < 1.3 and base.left < run.right for base in bases):
            readings.add(run)
    return [run for run in runs if run not in readings]


def is_contents(table: PdfTable) -> bool:
    """Titles with dots or under the word "Page" that lead to rising page numbers."""
    ends = ["".join(row[-1]) for row in table.rows if row[-1]]
    numbers = [int(end) for end in ends if len(end) < 5 and end.isdecimal()]
    rising = sum(a <= b for a, b in pairwise(numbers)) >= 0.9 * (len(numbers) - 1)
    name = "".join(table.header[-1]).lower() if table.header else ""
    paged = name.startswith("page") or (table.led and not name)
    return paged and len(table.columns) < 4 and len(numbers) > max(1, 0.7 * len(ends)) and rising


def without_contents(parts: Sequence[WordRun | PdfTable]) -> list[WordRun | PdfTable]:
    lines = [part for part in parts if isinstance(part, WordRun)]
    unwanted: set[object] = {line for line in lines if LEADER.search(line.text[-60:])}
    if title := next((line for line in lines if CONTENTS.fullmatch(line.text)), None):
        entries = [part for part in parts if is_entry(part)]
        unwanted.update([title], entries if len(entries) > len(parts) / 3 else ())
    return [part for part in parts if part not in unwanted]


def is_entry(part: WordRun | PdfTable) -> bool:
    if isinstance(part, WordRun):
        return bool(re.search(r"\D \d{1,3}$", part.text))
    ends = ["".join(row[-1]) for row in part.rows if row[-1]]
    return len(ends) > 4 and all(len(end) < 4 and end.isdecimal() for end in ends) and ends == sorted(ends, key=int)
