"""How a table is laid out."""

from collections.abc import Sequence
from dataclasses import replace

from engine.exports.document.parts import DocumentLine, DocumentPart, marked

TABLE_WIDTH, CELL_MARGIN, LONGEST_WORD = 90, 4, 16  # In letters.
SHORT_TABLE_ROWS, SHORT_TABLE = 12, 1_000  # Rows and characters. Such a table stays on one page.


def table_part(lines: Sequence[DocumentLine]) -> DocumentPart:
    lines = with_estimates_in_head(lines)
    whole = len(lines) <= SHORT_TABLE_ROWS and sum(len(marked(line.stretches)) for line in lines) <= SHORT_TABLE
    lines = [replace(line, leads=whole and line is not lines[-1]) for line in lines]
    return DocumentPart("table", tuple(lines), widths=column_widths(lines))


def with_estimates_in_head(lines: Sequence[DocumentLine]) -> list[DocumentLine]:
    """Moves the label of a column of computed figures into its header."""
    columns = []
    for head, *cells in zip(*(line.cells for line in lines), strict=True):
        tags = {stretch.tags for cell in cells for stretch in cell}
        shared = tags.pop() if len(tags) == 1 else ()
        if len(cells) > 2 and head and [tag.text for tag in shared] == ["ESTIMATED"]:
            head = (*head[:-1], replace(head[-1], tags=head[-1].tags + shared))
            cells = [tuple(replace(stretch, tags=()) for stretch in cell) for cell in cells]
        columns.append([head, *cells])
    return [replace(line, cells=cells) for line, cells in zip(lines, zip(*columns, strict=True), strict=True)]


def column_widths(lines: Sequence[DocumentLine]) -> tuple[float, ...]:
    """The columns' shares of the width, by length. One that needs less than its share gives the rest away."""
    columns = zip(*(line.cells for line in lines), strict=True)
    texts = [[marked(cell) for cell in column] for column in columns]
    weights = list(map(column_weight, texts))
    shares = [each / sum(weights) for each in weights]
    needs = [(max(len(text.encode()) for text in column) + CELL_MARGIN) / TABLE_WIDTH for column in texts]
    spare = sum(max(share - need, 0) for share, need in zip(shares, needs, strict=True))
    if not (cramped := sum(share for share, need in zip(shares, needs, strict=True) if need > share)):
        return tuple(shares)
    growth = 1 + spare / cramped
    return tuple(need if need <= share else share * growth for share, need in zip(shares, needs, strict=True))


def column_weight(texts: Sequence[str]) -> float:
    """A column's claim to width. It grows more slowly than the text, which can wrap."""
    word = max((len(word) for text in texts for word in text.split() if word.isascii()), default=0)
    mean = sum(len(text.encode()) for text in texts) / len(texts)
    return max(min(word, LONGEST_WORD) + CELL_MARGIN, 1.4 * float(mean**0.72))
