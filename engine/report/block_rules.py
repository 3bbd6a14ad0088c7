"""Where Markdown's blocks are read otherwise than markdown-it would: it drops some text, which no gate would see."""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

DEEPEST = 40  # A quotation is one level, and a list with its item two.
MOST_COLUMNS = 64  # Short rows are filled up, so a wider head could make a small file a huge table.
CELL_WALL = re.compile(r"(?<!\\)\|")


@cache
def block_parser() -> MarkdownIt:
    """The parser of blocks. HTML and link definitions stay text, so that no sentence can hide in them."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * DEEPEST})
    rules = parser.block.ruler
    rules.at("table", whole_table, {"alt": ["paragraph"]})
    rules.before("table", "too deep", too_deep)
    rules.before("table", "between quotations", between_quotations, {"alt": ["blockquote"]})
    return parser.enable("table").disable(["reference", "inline", "text_join"])


def line_text(state: StateBlock, line: int) -> str:
    """A line's text without the marks of the lists and quotations that it is in."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()


def too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads as a paragraph what is nested past the limit, where the library would skip it."""
    return state.level >= DEEPEST and rules_block.paragraph(state, start, end, silent)


def between_quotations(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Ends a quotation at an unmarked line before a marked one. Else each would look through all the rest."""
    return silent and state.parentType == "blockquote" and start + 1 < end and line_text(state, start + 1)[:1] == ">"


def whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a table as one token, with each line's cells in `meta["rows"]`. The library would drop surplus cells."""
    if not rules_block.table(state, start, end, True) or len(cells_of(line_text(state, start))) > MOST_COLUMNS:
        return False
    if silent:
        return True
    outer, state.parentType = state.parentType, "table"
    state.line = next((line for line in range(start + 2, end) if ends_table(state, line, end)), end)
    state.parentType = outer
    token = state.push("table", "table", 0)
    token.map = [start, state.line]
    token.meta["rows"] = {line: cells_of(line_text(state, line)) for line in (start, *range(start + 2, state.line))}
    return True


def ends_table(state: StateBlock, line: int, end: int) -> bool:
    if state.sCount[line] < state.blkIndent or state.is_code_block(line) or not line_text(state, line):
        return True
    return any(opens_block(state, line, end, True) for opens_block in state.md.block.ruler.getRules("blockquote"))


def cells_of(line: str) -> list[str]:
    cells = CELL_WALL.split(line.removeprefix("|"))
    return [cell.replace("\\|", "|").strip() for cell in (cells if cells[-1] else cells[:-1])]
