"""Breaks text into lines. Textual breaks only at spaces, which Japanese and Chinese do not have."""

import re
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from textual.content import Content

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
OPENERS = "「『（【〈《〔"
CLOSERS = "、。，．」』）】〉》〕！？：；・ーっゃゅょッャュョ々"  # No line starts with one.
WIDE_END = re.compile(f"[{WIDE}]$")
PIECE = re.compile(rf"[{OPENERS}]*(?:[{WIDE}][,.;:!?)]*|[^ {WIDE}]+)[{CLOSERS}]* *| +")


@lru_cache(maxsize=4096)
def line_spans(text: str, width: int) -> tuple[tuple[int, int], ...]:
    """Finds where each line of a paragraph starts and ends, less the spaces at a break."""
    width = max(width, 2)
    if cell_len(text) <= width:
        return ((0, len(text)),)
    measure = len if cell_len(text) == len(text) else cell_len
    spans = []
    start = end = used = 0
    for match in PIECE.finditer(text):
        word, at = match[0].rstrip(" "), match.start()
        size = measure(word)
        if end > start and used + size > width:
            spans.append((start, end))
        if used + size > width:
            start, used = at, 0
        if size > width:
            *whole_lines, rest = chop_cells(word, width)
            for line in whole_lines:
                spans.append((start, start + len(line)))
                start += len(line)
            size = cell_len(rest)
        end = at + len(word)
        used += size + match.end() - end
    return (*spans, (start, end))


def wrap(content: Content, width: int, first: Content | str = "", rest: Content | str | None = None) -> list[Content]:
    """Breaks text into lines. `first` opens the first one; the others hang under it, unless `rest` opens them."""
    indent = cell_len(str(first))
    lines = [
        paragraph[start:end]
        for paragraph in content.split(allow_blank=True)
        for start, end in line_spans(paragraph.plain, width - indent)
    ]
    if not indent:
        return lines
    rest = " " * indent if rest is None else rest
    return [Content.assemble(rest if number else first, line) for number, line in enumerate(lines)]


def fit(content: Content, width: int, *, right: bool = False) -> Content:
    """Cuts or pads a line to exactly `width` cells."""
    if content.cell_length > width:
        content = content.truncate(width, ellipsis=True) if width > 0 else Content()
    gap = " " * (width - content.cell_length)
    return Content.assemble(gap, content) if right else Content.assemble(content, gap)


def spread(left: Content, right: Content, width: int) -> Content:
    """Puts `right` at the far end of a line, after as much of `left` as there is room for."""
    return Content.assemble(fit(left, max(0, width - right.cell_length - 2)), "  ", right)
