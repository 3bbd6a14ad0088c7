"""A page's runs as lines and tables, in the order of reading."""

from collections.abc import Sequence

from engine.reading.formulas import PICTURE
from engine.reading.pdf.asides import is_contents, without_line_numbers, without_readings
from engine.reading.pdf.formulas import with_formula_marks
from engine.reading.pdf.ruling import Box, PageRuling
from engine.reading.pdf.runs import TYPED_RULE, WordRun, insert_by_place, whole_lines
from engine.reading.pdf.tables.finding import tables_in
from engine.reading.pdf.tables.table import PdfTable

PagePart = WordRun | PdfTable


def parts_of(runs: list[WordRun], ruling: PageRuling, pictures: Sequence[Box] = ()) -> list[PagePart]:
    """A table stands where its first cell is drawn."""
    runs = without_readings(without_line_numbers(vertical_in_order(runs)))
    tables = {run: table for table in tables_in(runs, ruling) for run in table.runs}
    runs = [run for run in runs if not (TYPED_RULE.fullmatch(run.text) and (tables or not run.mono))]
    for box in pictures:
        insert_by_place(runs, WordRun(PICTURE, box.left, box.right, (box.bottom + box.top) / 2, 0.01))
    parts: list[PagePart] = []
    pending: list[WordRun] = []
    for run in runs:
        if not (table := tables.get(run)):
            pending.append(run)
        elif table.runs:
            table.runs = set()  # A long document would hold every word's place in memory.
            parts += [*with_formula_marks(whole_lines(pending)), *([] if is_contents(table) else [table])]
            pending = []
    for run in runs:
        run.gaps = []
    return parts + list(with_formula_marks(whole_lines(pending)))


def vertical_in_order(runs: list[WordRun]) -> list[WordRun]:
    """PDFium puts what starts at one height in order from the left, but vertical lines are read from the right."""
    groups: list[list[WordRun]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        if (
            before
            and before.turn == run.turn == 3
            and abs(before.left - run.left) < 2 * run.size < 4 * (run.y - before.y)
        ):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [run for group in groups for run in reversed(group)]
