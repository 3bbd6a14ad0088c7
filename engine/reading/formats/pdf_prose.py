"""The runs of a PDF's pages as paragraphs, headings, code and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from engine.reading import layout
from engine.reading.formats.pdf_lines import LINE_END_HYPHEN, MONO_WIDTH, WordRun
from engine.reading.formats.pdf_tables import PdfTable, rows_of, with_tables
from engine.reading.grids import document_table, may_be_header
from engine.text.sentences import sentence_spans

LEADER = re.compile(r"(?:\. ?){5} ?[\divx, ]*$")  # The dots and page number that end a line of contents.
CONTENTS = re.compile("(?:table of )?contents|目 ?[次录]", re.IGNORECASE)
# Matched against a margin mark, in which # stands for a number.
PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?: ?(?:/|of) ?#)?\W*", re.IGNORECASE)
BROKEN_WORD = re.compile(rf"(\w{{0,40}}){LINE_END_HYPHEN} ?(\w*)")
FINAL_HYPHEN = re.compile(r"(?<=\w)[-‐]$")
SENTENCE_END = tuple(".!?:。！？")
TITLE_SIZE = 1.12  # Times the size of the body text.
COLUMN_BAND = 40  # Points. Lines that start in one such band are taken for one column.


class ProseLayout:
    """What the whole document shows: its type sizes, line spacing, running heads and words."""

    def __init__(self, pages: list[list[WordRun]]) -> None:
        sizes: Counter[float] = Counter()
        steps: Counter[float] = Counter()
        self.words: Counter[str] = Counter()
        for runs in pages:
            for run, following in zip(runs, [*runs[1:], None], strict=False):
                sizes[round(run.size, 1)] += len(run.text)
                self.words.update(re.findall(r"\w+(?:-\w+)?", run.text.lower()))
                # The step down to a line that goes on in lower case is surely the spacing within a paragraph.
                if following and len(run.text) > 20 and 0.9 < (step := (run.y - following.y) / run.size) < 2.6:
                    steps[round(step, 1)] += 3 if following.text[:1].islower() else not run.text.endswith(SENTENCE_END)
        self.body = max(sizes, key=lambda size: sizes[size])
        self.spacing = max(+steps, key=lambda step: steps[step], default=1.2)
        self.title_sizes = sorted((size for size in sizes if size > TITLE_SIZE * self.body), reverse=True)
        self.all_mono = all(run.mono for runs in pages for run in runs)
        self.margins = Counter(mark for runs in pages for mark in {margin_mark(run) for run in margin_runs(runs)})
        self.often = 2 if len(pages) < 4 else 3
        self.last_header: list[str] = []

    def text(self, pages: list[list[WordRun]]) -> str:
        """A sentence that runs over a page's end is kept whole, on the page where it starts."""
        blocks = [self.page_blocks(runs) for runs in pages]
        for above, below in pairwise(blocks):
            if above and below and is_cut(above[-1], below[0]):
                end = sentence_spans(below[0])[0][1]
                joined = layout.unwrap([FINAL_HYPHEN.sub(LINE_END_HYPHEN, above[-1]), below[0][:end]])
                above[-1], below[0] = BROKEN_WORD.sub(self.mended, joined), layout.paragraph(below[0][end:])
        return "\n\f\n".join(map(layout.join, blocks))

    def page_blocks(self, runs: list[WordRun]) -> list[str]:
        unwanted = {round(run.y) for run in margin_runs(runs) if self.is_running(run, runs)}
        unwanted |= {round(run.y) for run in runs if LEADER.search(run.text[-60:])}
        if any(CONTENTS.fullmatch(run.text) for run in runs):
            unwanted |= {round(run.y) for run in runs if run.text.isdecimal() or CONTENTS.fullmatch(run.text)}
        kept = [run for run in runs if round(run.y) not in unwanted]
        return list(filter(None, self.blocks(with_tables(rows_of(kept)))))

    def is_running(self, run: WordRun, runs: list[WordRun]) -> bool:
        """A page number, or a line that repeats in the margin, clear of the text. A table's header is not clear."""
        mark = margin_mark(run)
        nearest = min((abs(other.y - run.y) for other in runs if abs(other.y - run.y) > run.size / 2), default=0)
        in_row = sum(abs(other.y - run.y) <= run.size / 2 for other in runs) > 1
        if nearest < (2.2 if in_row else 1.5) * run.size or run.size > TITLE_SIZE * self.body:
            return False
        return self.margins[mark] >= self.often or (not in_row and bool(PAGE_NUMBER.fullmatch(mark[0])))

    def blocks(self, parts: list[WordRun | PdfTable]) -> Iterator[str]:
        carried, self.last_header = self.last_header, []
        lines: list[WordRun] = []
        runs = [part for part in parts if isinstance(part, WordRun)]
        edges: dict[int, float] = {}  # The right edge of each column.
        for run in runs:
            edges[column_of(run)] = max(edges.get(column_of(run), 0), run.right)
        for part in parts:
            if lines and (isinstance(part, PdfTable) or not self.runs_on(lines, part, edges)):
                yield self.block(lines)
                lines = []
            if isinstance(part, WordRun):
                lines.append(part)
                continue
            rows = [[self.text_of(cell) for cell in row] for row in part.rows]
            if part is parts[0] and len(carried) == len(rows[0]) and not may_be_header(rows[0]):
                rows.insert(0, carried)
            if part is parts[-1] and may_be_header(rows[0]):
                self.last_header = rows[0]
            yield document_table(rows)
        if lines:
            yield self.block(lines)

    def is_code(self, run: WordRun) -> bool:
        return run.mono and not self.all_mono

    def runs_on(self, lines: list[WordRun], run: WordRun, edges: dict[int, float]) -> bool:
        """Whether `run` is the next line of the block that `lines` have begun."""
        last = lines[-1]
        drop = (last.y - run.y) / run.size
        if abs(last.size - run.size) > 0.15 * run.size and not (last.mono or run.mono):
            return False
        if self.is_code(lines[0]) and self.is_code(last):
            return self.is_code(run) and 0 < drop < 3
        ended = last.text.rstrip("”\"')").endswith(SENTENCE_END)
        goes_on = not ended and (run.text[:1].islower() or last.text.endswith((LINE_END_HYPHEN, ",")))
        if drop < -1:  # The top of the next column.
            return goes_on
        if drop > self.spacing + 0.25 + 0.3 * goes_on or layout.BULLET.match(run.text):
            return False
        if last.size > TITLE_SIZE * self.body:
            return abs(last.size - run.size) < 0.3
        if layout.NUMBERED.match(run.text) and (ended or layout.NUMBERED.match(lines[0].text)):
            return False
        # A line that had room for the next word was ended on purpose.
        edge = max(edges[column_of(last)] if len(lines) == 1 else max(line.right for line in lines[-5:]), run.right)
        word = run.text[:2] if layout.UNSPACED.match(run.text) else run.text.split(" ")[0]
        had_room = edge - last.right > (len(word) + 3) * MONO_WIDTH * run.size
        if self.is_code(run):
            return not had_room and not ended
        indented = ended and len(lines) > 1 and run.left - last.left > 0.8 * run.size
        return goes_on or not (had_room or indented or (lines[0].bold and last.bold and not run.bold))

    def block(self, lines: list[WordRun]) -> str:
        if all(map(self.is_code, lines)):
            margin = min(line.left for line in lines)
            indents = (min(80, round((line.left - margin) / (MONO_WIDTH * line.size))) for line in lines)
            indented = (" " * indent + line.text for indent, line in zip(indents, lines, strict=True))
            return layout.code("\n".join(indented).replace(LINE_END_HYPHEN, "-"))
        text, size = self.text_of(lines), round(lines[0].size, 1)
        if len(text) < 150 and not text.endswith((".", ",", "。")) and any(map(str.isalpha, text)):
            if size in self.title_sizes:
                return layout.heading(min(self.title_sizes.index(size) + 1, 5), text)
            if size >= self.body and len(text) < 80 and all(line.bold for line in lines):
                return layout.heading(min(len(self.title_sizes) + 1, 6), text)
        return layout.paragraph(text)

    def text_of(self, lines: list[WordRun]) -> str:
        text = layout.unwrap(FINAL_HYPHEN.sub(LINE_END_HYPHEN, line.text) for line in lines)
        return BROKEN_WORD.sub(self.mended, text) if LINE_END_HYPHEN in text else text

    def mended(self, match: re.Match[str]) -> str:
        """A hyphen at a line's end is kept where it is part of the word, as far as the document shows."""
        start, end = match[1], match[2]
        if end and f"{start}{end}".lower() in self.words:
            return start + end
        is_compound = f"{start}-{end}".lower() in self.words or not (start.isalpha() and end[:1].islower())
        both_words = all(len(part) > 3 and self.words[part.lower()] > 1 for part in (start, end))
        return f"{start}-{end}" if is_compound or both_words else start + end


def column_of(run: WordRun) -> int:
    return round(run.left / COLUMN_BAND)


def is_cut(last: str, first: str) -> bool:
    """Whether a page's last block ends in the middle of a sentence that the next page's first block finishes."""
    if last.startswith(("#", "|", "`")) or len(last) < 40 or last.rstrip("”\"')").endswith(SENTENCE_END):
        return False
    if layout.ITEM.match(first) or not first[0].isalnum():
        return False
    return first[0].islower() or (not last[-1].isdigit() and any(map(first.__contains__, ".。")))


def margin_runs(runs: list[WordRun]) -> list[WordRun]:
    top, bottom = max((run.y for run in runs), default=0), min((run.y for run in runs), default=0)
    lines = ([run for run in runs if abs(run.y - edge) < run.size / 2] for edge in {top, bottom})
    return [run for line in lines if len(line) <= 3 for run in line]


def margin_mark(run: WordRun) -> tuple[str, int]:
    """What a running head keeps from page to page: its words and its height."""
    return re.sub(r"\d+", "#", run.text), round(run.y / 4)
