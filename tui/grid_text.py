"""What a person is told of an evidence grid, in the app and on the command line alike."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from store.records.collection import CELL_SIGNS, Grid
from store.records.options import Options
from tui.text import count

if TYPE_CHECKING:
    from engine.api.grids import GridEstimate


def estimate_text(due: "GridEstimate", options: Options) -> str:
    cells = f"{count(due.cells, 'cell')} to work out"
    if options.model == "none" or not due.cells:
        return f"{cells}, at no cost."
    usual, most = (
        f"{each.tokens:,} tokens" + (f" (${each.cost:,.2f})" if each.cost else "") for each in (due.usual, due.most)
    )
    caps = (due.max_cost is not None and f"${due.max_cost:,.2f}", due.max_tokens and f"{due.max_tokens:,} tokens")
    model, cap = options.reader_model or options.model, " or ".join(each for each in caps if each)
    return f"{cells} with {model}: about {usual}, and at most {most}. The work pauses at {cap}."


def tally(grid: Grid) -> str:
    verdicts = Counter[str](cell.verdict for cell in grid.shown)
    verdicts["to do"] = len(grid.documents) * len(grid.columns) - verdicts.total()
    return ", ".join(f"{verdicts[each]:,} {each}" for each in (*CELL_SIGNS, "to do") if verdicts[each])


def grid_lines(grid: Grid) -> Iterator[str]:
    """The grid document by document, since a table of sentences fits no terminal."""
    for document in grid.documents if grid.columns else ():
        yield " ".join(document.name.split())
        for column, cell in zip(grid.columns, grid.row(document), strict=True):
            label = column if column.endswith(("?", "？", ":")) else f"{column}:"
            if not (cell and cell.answer):
                yield f"  - {label} {cell.verdict if cell else 'not worked out'}"
                continue
            yield f"  {CELL_SIGNS[cell.verdict]} {label} {cell.answer * (cell.verdict != 'quoted')}".rstrip()
            yield from (f"      {quote}" for quote in cell.quoted)
            if cell.verdict in ("unclear", "unsupported"):
                yield f"      {cell.verdict}: {cell.reason}"
    yield f"{count(len(grid.documents), 'document')}: {tally(grid) or 'no cells'}"
