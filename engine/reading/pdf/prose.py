"""The parts of a document's pages as stored text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.reading import layout
from engine.reading.formulas import PICTURE
from engine.reading.pdf.asides import without_contents
from engine.reading.pdf.margins import RunningHeads
from engine.reading.pdf.paragraphs import SENTENCE_END, TITLE_SIZE, PageBlock, Typography
from engine.reading.pdf.parts import PagePart
from engine.reading.pdf.runs import LINE_END_HYPHEN, MONO_WIDTH, WordRun
from engine.reading.pdf.tables.captions import CAPTION
from engine.reading.pdf.tables.table import PdfTable
from engine.reading.pdf.wrapping import Unwrapper
from engine.reading.stopping import stop_if_unwanted
from engine.text.sentences import sentence_spans

# A part of a sentence, or a remark in brackets such as the unit under a statement's title.
NO_HEADING = re.compile(r"(?:[.,;。]|[;,] (?:and|or))$|^\([^()]*\)$")
CAPTION_GAP = 4  # Type sizes, at most, between a table and its caption.


class ProseLayout:
    def __init__(self, pages: Sequence[Sequence[PagePart]]) -> None:
        lines = [[part for part in parts if isinstance(part, WordRun)] for parts in pages]
        self.type, self.unwrapper = Typography(lines), Unwrapper(lines)
        heads = RunningHeads(pages)
        self.pages: list[list[PageBlock]] = []
        for parts in pages:
            stop_if_unwanted()
            kept = without_contents(heads.without(parts, TITLE_SIZE * self.type.body))
            self.pages.append(captions_first(list(self.type.blocks(kept))))
        for above, below in pairwise(self.pages):
            if above and below and isinstance(above[-1], PdfTable) and isinstance(below[0], PdfTable):
                below[0].continue_from(above[-1])

    def page_texts(self) -> list[str]:
        """A sentence that runs over a page's end is kept whole, on the page where it starts."""
        pages = [list(filter(None, map(self.written, blocks))) for blocks in self.pages]
        for above, below in pairwise(pages):
            last = next((n for n in reversed(range(len(above))) if above[n] != PICTURE), None)
            first = next((n for n, block in enumerate(below) if block != PICTURE), None)
            if last is not None and first is not None and is_cut(above[last], below[first]):
                end = sentence_spans(below[first])[0][1]
                above[last] = self.unwrapper.joined([above[last], below[first][:end]])
                below[first] = layout.paragraph(below[first][end:])
        return list(map(layout.join, pages))

    def written(self, block: PageBlock) -> str:
        if isinstance(block, PdfTable):
            header, *rows = ([self.unwrapper.joined(cell) for cell in row] for row in (block.header, *block.rows))
            return layout.table([header] if header else [], rows)
        if all(map(self.type.is_code, block)):
            margin = min(line.left for line in block)
            indents = (min(80, round((line.left - margin) / (MONO_WIDTH * line.size))) for line in block)
            indented = (" " * indent + line.text for indent, line in zip(indents, block, strict=True))
            return layout.code("\n".join(indented).replace(LINE_END_HYPHEN, "-"))
        text, size, titles = self.unwrapper.paragraph(block), round(block[0].size, 1), self.type.title_sizes
        if may_be_heading(text):
            if CAPTION.match(text) and text[0] != "E":  # An exhibit may be a whole document.
                return layout.paragraph(text)
            if block[0] in self.type.titles:
                return layout.heading(min(titles.index(size) + 1, 5), text)
            if size >= self.type.body and all(line.bold and len(line.text) < 80 for line in block):
                return layout.heading(min(len(titles) + 1, 6), text)
        return layout.paragraph(text)


def may_be_heading(text: str) -> bool:
    is_name = len(text) < 150 and any(map(str.isalpha, text))
    return is_name and not (NO_HEADING.search(text) or layout.BULLET.match(text))


def captions_first(blocks: list[PageBlock]) -> list[PageBlock]:
    """Puts each caption just before its table. One between two tables goes to that which has no other."""
    tables = [block for block in blocks if isinstance(block, PdfTable)]
    captions = [block for block in blocks if tables and isinstance(block, list) and CAPTION.match(block[0].text)]
    pairs = [(gap, caption, table) for caption in captions for table in tables if (gap := gap_to(caption, table))]
    while pairs:
        alone = [pair for pair in pairs if sum(other[1] is pair[1] for other in pairs) == 1]
        _, caption, table = min(alone or pairs, key=lambda pair: pair[0])
        pairs = [pair for pair in pairs if pair[1] is not caption and pair[2] is not table]
        if caption[0].y < table.box.bottom or blocks.index(caption) > blocks.index(table):
            blocks.remove(caption)
            blocks.insert(blocks.index(table), caption)
    return blocks


def gap_to(caption: list[WordRun], table: PdfTable) -> float | None:
    gap = max(caption[-1].y - table.box.top, table.box.bottom - caption[0].y)
    left, right = min(line.left for line in caption), max(line.right for line in caption)
    return (
        gap if 0 < gap < CAPTION_GAP * caption[0].size and left < table.box.right and right > table.box.left else None
    )


def is_cut(last: str, first: str) -> bool:
    """Whether a page's last block ends in the middle of a sentence that the next page's first block finishes."""
    if last.startswith(("#", "|", "`")) or len(last) < 40 or last.rstrip("”\"')」").endswith(SENTENCE_END):
        return False
    if layout.ITEM.match(first) or not first[0].isalnum() or CAPTION.match(first):
        return False
    return first[0].islower() or (not last[-1].isdigit() and any(map(first.__contains__, ".。")))
