"""Sets a report's blocks as lines of text.

A statement's characters carry the style `@N`, and those of a search's match `?N`, N being the index.
"""

import itertools
import re
from collections.abc import Mapping, Sequence

from textual.content import Content, Span

from engine.api.views import Block, Cell, Place, Sentence, inline_tokens
from store.records.report import Statement
from tui.formatting import ACCENT, BUSY, GOOD, MUTED, VERDICTS, WARN, is_green, line, lines, verdict_sign
from tui.widgets.wrap import WIDE_END, fit, wrap

RULE = "$foreground-disabled"
EMPHASIS = {"strong": "bold", "em": "italic", "link": "underline"}
LABELS = {  # Nearly every sentence is SOURCED, so the eye should pass over it and stop at the others.
    "SOURCED": "$foreground 30%",
    "VERIFIED": f"bold {GOOD} on $success 15%",
    "REASONED": f"bold {BUSY} on $primary 15%",
    "ESTIMATED": f"bold {ACCENT} on $accent 15%",
    "PROPOSED": "bold $foreground on $foreground 15%",
    "UNCHECKED": f"bold {WARN} on $warning 20%",
}
MARKS = {verdict.upper(): style for verdict, (_, style) in VERDICTS.items()}  # In an audit.
MIN_COLUMN_WIDTH = 14  # If its columns would be narrower, a table is set as one record for each row.


def inline(markup: str) -> Content:
    parts: list[Content] = []
    styles: list[str] = []
    for token in inline_tokens(markup):
        if token.nesting:
            styles = [*styles, EMPHASIS.get(token.type.removesuffix("_open"), "")] if token.nesting > 0 else styles[:-1]
        else:
            text = " " if token.type.endswith("break") else token.content.replace("\n", " ")
            parts.append(lines(text, BUSY if token.type == "code_inline" else " ".join(styles)))
    return Content().join(parts)


def label_text(label: str | None) -> Content:
    return Content.styled(f"[{label}]", LABELS.get(label, f"bold {ACCENT}")) if label else Content()


def marker(sentence: Sentence) -> Content:
    numbers = "".join(f"[{one.source}{f', p. {one.page}' if one.page else ''}]" for one in sentence.citations)
    parts = [
        Content.styled(numbers, ACCENT),
        label_text(sentence.label),
        label_text("UNCHECKED" if sentence.unchecked else None),
        Content.styled(sentence.mark and f"[{sentence.mark}]", MARKS.get(sentence.mark, MUTED)),
        *(Content.styled(f"[{note}]", WARN if note == "OCR" else MUTED) for note in sentence.notes),
    ]
    return Content().join(Content.assemble(" ", part) for part in parts if part)


class Typesetter:
    def __init__(self, blocks: Sequence[Block], statements: Sequence[Statement]) -> None:
        self.blocks = blocks
        self.headings: list[tuple[int, str, int]] = []  # The level, text and line of each, as last set.
        self.statements: Mapping[Place, tuple[int, Statement]] = {
            one.place: (n, one) for n, one in enumerate(statements)
        }
        self.texts = [
            [
                [self.cell_text(cell, (b, r, c)) for c, cell in enumerate(row.cells)]
                if row.code is None
                else [lines(row.code.rstrip(), BUSY)]
                for r, row in enumerate(block.rows)
            ]
            for b, block in enumerate(blocks)
        ]

    def cell_text(self, cell: Cell, place: tuple[int, int, int]) -> Content:
        parts: list[Content | str] = []
        for s, sentence in enumerate(cell):
            text = inline(sentence.markup)
            if known := self.statements.get((*place, s)):
                index, statement = known
                if not is_green(statement):
                    text = text.stylize(f"underline {verdict_sign(statement)[1]}")
            shares_marker = s + 1 < len(cell) and marker(cell[s + 1]).is_same(marker(sentence))
            if sentence.mark or sentence.unchecked or not shares_marker:
                text += marker(sentence)
            parts += [text.stylize(f"@{index}") if known else text, "" if WIDE_END.search(text.plain) else " "]
        return Content.assemble(*parts).rstrip()

    def lines(self, width: int, pattern: re.Pattern[str] | None = None) -> list[Content]:
        """Sets the blocks at a width. The matches of `pattern` are marked first, so that one may span lines."""
        rows: list[Content] = []
        numbers = itertools.count()

        def marked(text: Content) -> Content:
            matches = pattern.finditer(text.plain) if pattern else ()
            return text.add_spans([Span(*match.span(), f"?{next(numbers)}") for match in matches])

        self.headings = []
        for block, texts in zip(self.blocks, self.texts, strict=True):
            if block.level:
                self.headings.append((block.level, block.text, len(rows)))
            if block_rows := block_lines(block, [list(map(marked, cells)) for cells in texts], width):
                rows += [*block_rows, Content()]
        return rows[:-1]


def block_lines(block: Block, texts: list[list[Content]], width: int) -> list[Content]:
    match block.kind:
        case "front matter":
            return []
        case "rule":
            return [Content.styled("─" * width, RULE)]
        case "table":
            return table_lines(texts, width)
        case "heading":
            title = wrap(Content().join(texts[0]).stylize("bold" if block.level > 2 else f"bold {ACCENT}"), width)
            return [*title, Content.styled("━" * width, RULE)] if block.level == 1 else title
    rows = []
    for row, cells in zip(block.rows, texts, strict=True):
        *call_out, opening = row.prefix.replace("> ", "│ ").replace("- ", "• ").split("\n")
        rows += [line(kind, f"bold {WARN}") for kind in call_out]
        prefix = Content.styled(opening, MUTED)
        if row.code is not None:
            rows += wrap(cells[0], width, prefix + "  ")
        else:
            rows += wrap(Content().join(cells), width, prefix, Content.styled(re.sub("[^│]", " ", opening), MUTED))
    return rows


def table_lines(texts: list[list[Content]], width: int) -> list[Content]:
    head, *body = texts
    wanted = [max(1, *(row[c].cell_length for row in texts if c < len(row))) for c in range(len(head))]
    room, widths = width - 3 * (len(head) - 1), [0] * len(head)
    for done, c in enumerate(sorted(range(len(head)), key=wanted.__getitem__)):  # Short columns leave room for long.
        widths[c] = min(wanted[c], room // (len(head) - done))
        room -= widths[c]
    if any(got < min(want, MIN_COLUMN_WIDTH) for got, want in zip(widths, wanted, strict=True)):
        return [row for cells in body for row in (*record_lines(head, cells, width), Content())][:-1]
    rule = Content.styled("─┼─".join("─" * size for size in widths), RULE)
    rows = []
    for r, cells in enumerate([[cell.stylize("bold") for cell in head], *body]):
        columns = [wrap(cell, size) for cell, size in zip(cells, widths, strict=False)]
        for y in range(max(map(len, columns))):
            pieces = (
                fit(column[y] if y < len(column) else Content(), size)
                for column, size in zip(columns, widths, strict=False)
            )
            rows.append(Content.styled(" │ ", RULE).join(pieces))
        if r < len(body) and (r == 0 or widths != wanted):
            rows.append(rule)
    return rows


def record_lines(head: list[Content], cells: list[Content], width: int) -> list[Content]:
    rows = wrap(cells[0].stylize("bold"), width)
    for name, cell in zip(head[1:], cells[1:], strict=False):
        rows += wrap(Content.assemble((f"{name.plain}: ", MUTED), cell), width, "  ")
    return rows
