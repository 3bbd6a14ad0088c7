"""Which columns each piece of a header names. In doubt it names only those that it stands over."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise, product

from engine.reading.pdf.ruling import PageRuling, Stroke
from engine.reading.pdf.tables.cells import is_aligned, is_over
from engine.reading.pdf.tables.chunks import Chunk, TextLine, mask
from engine.reading.pdf.tables.columns import Extent, nearest, parted, touched
from engine.reading.pdf.tables.periods import untangled, widened_periods
from engine.reading.pdf.tables.sections import YEAR

DAY = re.compile(r"^\w+\.? \d\d?,$")
OFF_CENTRE = 1.3  # Type sizes.


class HeaderSpans:
    """Goes through a header from its lowest line, since a group is known by what stands under it."""

    def __init__(self, lines: list[TextLine], columns: list[Extent], ruling: PageRuling) -> None:
        self.columns, self.ruling = list(columns), ruling
        self.spans: dict[Chunk, range] = {}
        self.values = range(1, len(columns))
        lines = [untangled(parted(line, columns), columns) for line in lines]
        units = {line[0]: span for above, line in pairwise(lines) if (span := self.unit_span(line, above))}
        for line in reversed(lines):
            self.place([chunk for chunk in line if chunk not in units])
        self.spans |= units
        self.spans |= dict(widened_periods(lines, self.spans, len(columns)))

    def names(self) -> list[list[Chunk]]:
        """For each column, its header from the top."""
        ordered = sorted(self.spans, key=lambda chunk: (-round(chunk.y), chunk.left))
        return [[chunk for chunk in ordered if n in self.spans[chunk]] for n in range(len(self.columns))]

    def unit_span(self, line: TextLine, above: TextLine) -> range | None:
        """The columns of a line such as "(in millions)", which is centred under the other headers."""
        chunk = line[0]
        if len(line) > 1 or chunk.cell or len(above) < 2:
            return None
        parted_off = self.ruling.crossing(above[-1].middle, chunk.waist, above[-1].y)
        is_under_years = above[-1].kind == "year" and chunk.text[0] == "("
        if not (parted_off or is_under_years or len(touched(chunk, self.columns)) != 1):
            return None
        years = (nearest(each, self.columns) for each in above if each.kind == "year" and is_under_years)
        spans = (self.values, self.values[max(1, next(years, 1)) - 1 :])
        return next((span for span in spans if self.is_centred(chunk, span)), None)

    def place(self, line: TextLine) -> None:
        free, found = [], {}
        for chunk in line:
            over = touched(chunk, self.columns)
            if chunk.cell:
                found[chunk] = range(over[0], over[-1] + 1) if over else range(0)
            elif chunk is line[0] and self.heads_labels(chunk):
                found[chunk] = range(1)
            elif span := self.wrapped_date(chunk):
                found[chunk] = span
            else:
                free.append(chunk)
        for rule, group in groupby(free, self.rule_under):
            chunks = list(group)
            if rule and (spans := self.over_rule(chunks, rule)):
                found |= dict(zip(chunks, spans, strict=True))
        free = [chunk for chunk in free if chunk not in found]
        if len(free) == len(self.values) and not any(span.stop > 1 for span in self.spans.values()):
            found |= {chunk: range(n, n + 1) for chunk, n in zip(free, self.values, strict=True)}
        elif spans := self.repeated_groups(free) or self.evident_groups(free):
            found |= dict(zip(free, spans, strict=True))
        for chunk in free:
            if chunk not in found:
                taken = {n for span in found.values() for n in span}
                taken |= {n for other in free if other is not chunk for n in touched(other, self.columns)}
                found[chunk] = self.span_of(chunk, taken - {nearest(chunk, self.columns)} | {0})
        for chunk, span in found.items():
            if len(span) == 1 and span[0] and not self.under(span):
                left, right = self.columns[span[0]]
                self.columns[span[0]] = Extent(min(left, chunk.left), max(right, chunk.right))
        self.spans |= found

    def heads_labels(self, chunk: Chunk) -> bool:
        labels, first = self.columns[:2]
        return chunk.left < labels.right or first.left - chunk.right > max(4 * chunk.size, chunk.left - labels.right)

    def wrapped_date(self, chunk: Chunk) -> range | None:
        """The column of a day whose year stands under it, unless there are more years beside that one."""
        years = [other for other in self.spans if other.kind == "year"] if DAY.search(chunk.text) else []
        for year in years:
            if is_aligned(chunk, year) and 0 < chunk.y - year.y < 1.6 * chunk.size and len(self.spans[year]) == 1:
                beside = {self.spans[year][0] - 1, self.spans[year][0] + 1}
                return None if any(beside.intersection(self.spans[each]) for each in years) else self.spans[year]
        return None

    def under(self, span: Sequence[int]) -> list[Chunk]:
        return [chunk for chunk, own in self.spans.items() if any(n in own for n in span)]

    def rule_under(self, chunk: Chunk) -> Stroke | None:
        lower = max((other.waist for other in self.spans if other.overlaps(chunk)), default=chunk.y - 2 * chunk.size)
        rules = self.ruling.crossing(chunk.middle, max(lower, chunk.y - 1.3 * chunk.size), chunk.waist)
        return rules[-1] if rules else None

    def over_rule(self, chunks: list[Chunk], rule: Stroke) -> list[range] | None:
        held = [n for n in self.values if rule.start < self.columns[n].middle < rule.end]
        if len(held) < len(chunks):
            return None
        span = range(held[0], held[-1] + 1)
        if len(held) == len(chunks):
            return [range(n, n + 1) for n in span]
        is_partial = rule.start > self.columns[0].right
        if not self.under(span) and span == self.values:  # It closes the header.
            return None
        if len(chunks) == 1 and is_partial and rule.end - rule.start > chunks[0].right - chunks[0].left + 2:
            return [span]
        return (self.repeated_groups(chunks) or self.tiled(chunks, span)) if self.under(span) or is_partial else None

    def offset(self, chunk: Chunk, span: range) -> float:
        """How far, in type sizes, it is from the middle of those columns. Their cells may begin left of their text."""
        left, right = self.columns[span[0]].left, self.columns[span[-1]].right
        room = left - self.columns[span[0] - 1].right
        if len(span) > 1:
            room = min(room, self.columns[span[1]].left - self.columns[span[0]].right)
        shift = chunk.middle - (left + right) / 2
        return max(shift, -shift - min(room, 8 * chunk.size) / 2, abs(shift) / 10) / chunk.size

    def is_centred(self, chunk: Chunk, span: range) -> bool:
        return self.offset(chunk, span) < OFF_CENTRE

    def may_head(self, chunk: Chunk, span: range) -> bool:
        """Whether it is centred over whole groups, with no wall between them and no other header as high."""
        if not self.is_centred(chunk, span):
            return False
        left, right = self.columns[span[0]].middle, self.columns[span[-1]].middle
        if any(left < wall < right for wall in self.ruling.walls(chunk.waist)):
            return False
        under = self.under(span)
        whole = all(self.spans[other][0] in span and self.spans[other][-1] in span for other in under)
        return whole and all(chunk.y - other.y > 0.75 * chunk.size for other in under)

    def tiled(self, chunks: list[Chunk], span: range) -> list[range] | None:
        """Shares out the columns so that each chunk is centred over its own."""

        @cache
        def best(number: int, start: int) -> tuple[float, list[range]] | None:
            if number == len(chunks):
                return (0, []) if start == span.stop else None
            ways = [
                (self.offset(chunks[number], own) + rest[0], [own, *rest[1]])
                for own in (range(start, stop) for stop in range(start + 1, span.stop + 1))
                if self.may_head(chunks[number], own)
                if (rest := best(number + 1, own.stop))
            ]
            return min(ways, key=lambda way: way[0], default=None)

        way = best(0, span.start)
        return way[1] if way else None

    def repeated_groups(self, chunks: list[Chunk]) -> list[range] | None:
        """The same headers over again, with one chunk above each round of them."""
        if len(chunks) < 2 or any(one.text == other.text for one, other in pairwise(chunks)):
            return None
        names = [[chunk.text for chunk in self.under([n])] for n in range(len(self.columns))]
        for width in range(len(self.values) // len(chunks), 1, -1):
            for start in range(1, len(names) - width * len(chunks) + 1):
                spans = [range(start + n * width, start + (n + 1) * width) for n in range(len(chunks))]
                first = names[start : start + width]
                alike = first[0] != first[-1] and all(names[span.start : span.stop] == first for span in spans)
                if alike and all(map(self.stands_over, chunks, spans)):
                    return spans
        # Groups of different widths, each with its name over its first column.
        starts = [nearest(chunk, self.columns) for chunk in chunks]
        if len(set(starts)) < len(starts) or not all(names[n] == names[starts[0]] != [] for n in starts if n):
            return None
        known = [n for n in range(starts[-1], len(names)) if names[n] in names[starts[0] : starts[-1]]]
        flush = all(abs(chunk.left - self.columns[n].left) < 1 for chunk, n in zip(chunks, starts, strict=True))
        return [range(*ends) for ends in pairwise([*starts, known[-1] + 1])] if flush and known and starts[0] else None

    def stands_over(self, chunk: Chunk, span: range) -> bool:
        return self.columns[span[0] - 1].right < chunk.middle < self.columns[span[-1]].right + chunk.size

    def evident_groups(self, chunks: list[Chunk]) -> list[range] | None:
        """Chunks that head all the columns between them, if one at least cannot be the header of a single column."""
        if not self.under(self.values) or not any(map(self.is_group, chunks)):
            return None
        ways = []
        for first, last in product(range(3), repeat=2):  # A column or two at either end may belong to no group.
            if spans := self.tiled(chunks, range(1 + first, len(self.columns) - last)):
                cost = sum(map(self.offset, chunks, spans)) + (first + last) * (0.4 if len(chunks) > 1 else 2)
                ways.append((cost, spans))
        best = min(ways, key=lambda way: way[0], default=(0, []))[1]
        return best if len(best) > 1 or best == [self.values] else None

    def is_group(self, chunk: Chunk) -> bool:
        over = touched(chunk, self.columns)
        beneath = self.under(over)
        return len(over) != 1 or bool(beneath and "year" in (chunk.kind, beneath[-1].kind))

    def span_of(self, chunk: Chunk, taken: set[int]) -> range:
        close = [other for other in self.spans if other.overlaps(chunk) and 0 < chunk.y - other.y < 1.6 * chunk.size]
        if len(close) == 1 and (span := self.spans[close[0]]).start and is_aligned(chunk, close[0]):
            around = range(span.start - 1, min(span.stop + 1, len(self.columns)))
            if len(span) > 1 or not self.is_series(around) or taken.intersection(around):
                return span  # The upper line of a wrapped header.
        over = [n for n in touched(chunk, self.columns) if n not in taken and is_over(chunk, self.columns[n])]
        if not over:
            right = next((n for n in self.values if self.columns[n].middle > chunk.middle), len(self.columns))
            beside = [n for n in (right, right - 1) if n in self.values and n not in taken]
            if bare := [n for n in beside if not self.under([n])]:
                number = min(bare, key=lambda n: self.offset(chunk, range(n, n + 1)))
                return range(number, number + 1)
            over = sorted(beside) if len(beside) == 2 else [n for n in beside if n in touched(chunk, self.columns)]
        if not over:
            return range(0)
        span = range(over[0], over[-1] + 1)
        wider = [
            own
            for start in range(1, span.start + 1)
            for own in (range(start, stop) for stop in range(span.stop, len(self.columns) + 1))
            if not taken.intersection(own) and self.may_head(chunk, own)
        ]
        if series := [own for own in wider if self.is_series(own)]:
            return max(series, key=len)
        if len(span) > 1:
            return min(wider, key=len, default=span)
        return next((pair for pair in wider if self.is_period_of(chunk, pair, span[0])), span)

    def is_period_of(self, chunk: Chunk, pair: range, own: int) -> bool:
        """Whether a period juts out of its column, to the middle of that one and a bare one beside it."""
        juts = chunk.right - self.columns[own].right > chunk.size and pair == range(own, own + 2)
        return juts and bool(YEAR.search(chunk.text)) and not self.under(pair)

    def is_series(self, span: range) -> bool:
        """Whether the headers of those columns differ only in their numbers, as years do."""
        names = {mask(" ".join(chunk.text for chunk in self.under([n]))) for n in span}
        return len(names) == 1 and "#" in names.pop()
