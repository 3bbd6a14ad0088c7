"""Finds the series of figures and the timelines in a table or list. Only cited, confirmed statements are drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from engine.exports.document.parts import Cite, CitedStretch, DocumentPart, text_of
from engine.support.figures.dates import find_dates
from engine.support.figures.figure import Figure
from engine.support.figures.finding import find_figures
from engine.text.words import terms, word_count

FEWEST_POINTS, MOST_POINTS = 3, 24
MOST_CHARTS = 4  # For one table.
LONGEST_VALUE = 6  # Words. A longer cell is prose, whose figure may measure anything.
LONGEST_LABEL = 12
DATE_WITHIN = 20  # Characters from the start of an item that is an event.


@dataclass(frozen=True, slots=True)
class Point:
    label: str
    text: str
    start: float  # Along the axis, from 0 to 1.
    end: float
    cites: tuple[Cite, ...]
    value: float = 0  # Of a bar, in the unit of the first.


@dataclass(frozen=True, slots=True)
class Chart:
    kind: Literal["bars", "timeline"]
    title: str
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class ChartValue:
    label: str
    text: str
    figure: Figure
    cites: tuple[Cite, ...]


def charts_of(part: DocumentPart) -> list[Chart]:
    if part.kind == "table":
        series, items = list(table_series(part)), [line.stretches for line in part.lines[1:]]
    elif part.kind == "text":
        items = [line.stretches for line in part.lines if line.bullet and line.depth == 1]
        series = list(filter(None, [list_series(items)]))
    else:
        return []
    return series[:MOST_CHARTS] or list(filter(None, [timeline(items)]))


def cites_in(stretches: Sequence[CitedStretch]) -> tuple[Cite, ...]:
    doubted = any(stretch.doubted for stretch in stretches)
    return () if doubted else tuple({cite.text: cite for stretch in stretches for cite in stretch.cites}.values())


def table_series(part: DocumentPart) -> Iterator[Chart]:
    """The charts of a table's series: down the columns, or else along the rows."""
    rows = [line.cells for line in part.lines]
    for grid in (list(zip(*rows, strict=True)), rows):
        labels, charts = [text_of(cell) for cell in grid[0][1:]], []
        for name, *cells in grid[1:]:
            given = [(label, cell) for label, cell in zip(labels, cells, strict=True) if text_of(cell).strip("—")]
            charts.append(bars(text_of(name), [cell_reading(label, cell) for label, cell in given]))
        if any(charts):
            yield from filter(None, charts)
            return


def cell_reading(label: str, cell: Sequence[CitedStretch]) -> ChartValue | None:
    text = text_of(cell).strip("“” ")
    figures = find_figures(text.lower())
    if len(figures) != 1 or word_count(text) > LONGEST_VALUE or word_count(label) > LONGEST_LABEL or dates_in(text):
        return None
    return ChartValue(label, text, figures[0][2], cites_in(cell))


def list_series(items: Sequence[Sequence[CitedStretch]]) -> Chart | None:
    """The chart of a list whose items say the same thing of different dates, if they do."""
    readings, wordings = [], []
    for item in items:
        text = text_of(item)
        if len(dates := dates_in(text)) != 1:
            return None
        start, end, _ = dates[0]
        rest = text[:start] + " " * (end - start) + text[end:]
        if len(figures := find_figures(rest)) != 1:
            return None
        first, last, figure = figures[0]
        readings.append(ChartValue(text[start:end], text[first:last], figure, cites_in(item)))
        wordings.append(frozenset(terms(f"{rest[:first]} {rest[last:]}")))
    return bars("", readings, compare_words=False) if len(set(wordings)) == 1 else None


def bars(title: str, found: Sequence[ChartValue | None], *, compare_words: bool = True) -> Chart | None:
    readings = [reading for reading in found if reading and reading.cites and is_amount(reading.figure)]
    if len(readings) < len(found) or not FEWEST_POINTS <= len(readings) <= MOST_POINTS:
        return None
    # "$5 a month" and "$50 a year" have one unit, and are still no series.
    measures = {(r.figure.unit, words_around(r.text) if compare_words else "") for r in readings}
    values = [float(reading.figure.amount / readings[0].figure.size) for reading in readings]
    low, high = min(0.0, *values), max(0.0, *values)
    if len(measures) > 1 or low == high:
        return None
    spans = [sorted(((0 - low) / (high - low), (value - low) / (high - low))) for value in values]
    points = (
        Point(r.label, r.text, a, b, r.cites, value) for r, (a, b), value in zip(readings, spans, values, strict=True)
    )
    return Chart("bars", title, tuple(points))


def is_amount(figure: Figure) -> bool:
    return figure.value is not None and not (figure.label or figure.ordinal or figure.year)


def words_around(text: str) -> str:
    [(start, end, _)] = find_figures(lower := text.lower())
    return " ".join(terms(f"{lower[:start]} {lower[end:]}"))


def dates_in(text: str) -> list[tuple[int, int, float]]:
    """The dates in a text: the start and end of each, and its time in years."""
    dates = [(a, b, date) for a, b, date in find_dates(text.lower() if text.isascii() else text) if date.year]
    found = [(a, b, d.year + max(d.month - 1, 0) / 12 + max(d.day - 1, 0) / 372) for a, b, d in dates]
    for start, end, figure in find_figures(text):
        counted = re.match(r" [a-z]+s\b", text[end:]) and not re.search(r"(?:^|\b[Ii]n )$", text[:start])
        if figure.year and not counted and not any(a <= start < b for a, b, _ in found):
            found.append((start, end, figure.year))
    return sorted(found)


def timeline(items: Sequence[Sequence[CitedStretch]]) -> Chart | None:
    events = []
    for item in items:
        text = text_of(item)
        dates = dates_in(text)
        if not dates or not cites_in(item) or (len(dates) > 1 and dates[0][0] > DATE_WITHIN):
            return None
        start, end, when = dates[0]
        rest = text[end:].lstrip(" ,:、：—–-") if start <= len("“In ") and not text[end : end + 1].isalpha() else text
        events.append((when, text[start:end], rest.strip("“”"), cites_in(item)))
    times = [event[0] for event in events]
    in_order = times in (sorted(times), sorted(times, reverse=True))
    if not in_order or len(set(times)) < FEWEST_POINTS or len(times) > MOST_POINTS:
        return None
    shares = [(when - min(times)) / (max(times) - min(times)) for when in times]
    points = (Point(date, text, at, at, cites) for at, (_, date, text, cites) in zip(shares, events, strict=True))
    return Chart("timeline", "", tuple(points))
