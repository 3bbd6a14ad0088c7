"""A quote as Markdown, with the term, list or code that it spans."""

from collections.abc import Sequence
from itertools import groupby

from engine.analysts.statistics.pick.spans import SECTION_NUMBER
from engine.analysts.statistics.write.items import Item
from engine.report.inline import escape
from engine.report.tree import Block, Row, Sentence, code_block
from engine.support.verbatim import is_verbatim
from engine.text.names import TITLE_BORDER
from engine.text.passages import passages_in
from engine.text.standalone import LABEL


def source_name(items: Sequence[Item]) -> str:
    """What to call quotes from one page: its title, with the heading that they all stand under."""
    title = SECTION_NUMBER.sub("", TITLE_BORDER.split(items[0].page.title)[0])
    headings = {SECTION_NUMBER.sub("", item.frame[-1]) for item in items if item.frame}
    shared = headings.pop() if len(headings) == 1 else title
    return title or shared if shared in items[0].page.title or title in shared or not title else f"{title} › {shared}"


def as_cell(item: Item) -> Sentence:
    return _rows(item, "", marks=True, flat=True)[0].cells[0][0]


def as_block_quote(item: Item) -> list[Block]:
    first, *rest = _rows(item, "> ", marks=False)
    if rest and rest[0].code is not None:
        return [Block("quote", (first,)), code_block(rest[0].code)]
    return [Block("quote", (first, *(Row(row.cells, "> - ") for row in rest)))]


def as_list(items: Sequence[Item], *, numbered: bool = False) -> list[Block]:
    """Code stands between the items as a block of its own."""
    rows = [row for n, item in enumerate(items, 1) for row in _rows(item, f"{n}. " if numbered else "- ", marks=True)]
    blocks: list[Block] = []
    for is_code, run in groupby(rows, key=lambda row: row.code is not None):
        blocks.append(Block("code" if is_code else "list", tuple(run)))
    return blocks


def _rows(item: Item, prefix: str, *, marks: bool, flat: bool = False) -> list[Row]:
    quote, text = item.claim.quotes[0], item.page.text
    inside = passages_in(text, quote.start, quote.end)

    def row(markup: str, opening: str) -> Row:
        return Row(
            ((Sentence(f"“{markup}”" if marks and "”" not in markup else markup, refs=(item.claim.id,)),),), opening
        )

    code = [Row((), code=item.code)] if item.code and not flat else []
    groups = [list(run) for _, run in groupby(inside, key=lambda passage: passage.block)]
    if len(groups) < 2 or any(passage.kind in ("row", "code") for passage in inside):
        return [row(escape(item.text), prefix), *code]
    lines = [text[max(quote.start, group[0].start) : min(quote.end, group[-1].end)] for group in groups]
    if groups[-1][0].kind == "item":
        if flat or not all(is_verbatim(line, item.text) for line in lines):
            return [row(escape(item.text), prefix)]
        return [row(escape(line), " " * len(prefix) + "- " if n else prefix) for n, line in enumerate(lines)]
    term = f"**{escape(lines[0])}**" if LABEL.fullmatch(lines[0]) else escape(lines[0])
    return [row(f"{term} {escape(' '.join(lines[1:]))}", prefix), *code]
