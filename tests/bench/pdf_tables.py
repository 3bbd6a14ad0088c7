"""How many figures of PDF tables are stored with their row label and headers, and how long PDFs take to read.

    python tests/bench/pdf_tables.py TABLES [PDFS]

TABLES holds each NAME.pdf with its cells in NAME-str.xml (ICDAR 2013 table competition). Every second file, by name,
is held out: change the reader with only the other half in view. PDFS is a folder whose reading is timed.
"""

import re
import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from engine.reading.files import read_file
from engine.text.passages import TABLE_RULE, cells
from store.records.options import Limits

FIGURE = re.compile(r"[-−–+$€£(<>\s]*[\d.,\s]*\d[%)*\s]*")


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).lower())


def stored_rows(text):
    """Each row as pairs of a header and a cell."""
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", text):
        header, *rows = (list(map(letters, cells(line))) for line in table.splitlines() if not TABLE_RULE.match(line))
        yield from (list(zip(header, row, strict=False)) for row in rows)


def grid_of(region):
    """The text at each row and column, with a merged cell in every place that it covers."""

    def covered(cell, axis):
        return range(start := int(cell.get(f"start-{axis}")), int(cell.get(f"end-{axis}", start)) + 1)

    return {
        (row, column): cell.findtext("content") or ""
        for cell in region.iter("cell")
        for row in covered(cell, "row")
        for column in covered(cell, "col")
    }


def figures_in(grid):
    """Each figure of a labelled row, with that label and its headers. They are the rows above the first figure."""
    top, first = min(row for row, _ in grid), min(column for _, column in grid)
    labels = {row: text for (row, column), text in grid.items() if column == first}
    labelled = {row for row, text in labels.items() if letters(text) and text != labels.get(top)}
    places = [at for at, text in grid.items() if at[0] in labelled and at[1] != first and FIGURE.fullmatch(text)]
    for row, column in places:
        above = (
            grid.get((n, column), "") for n in range(top, min(places)[0]) if grid.get((n, column)) != labels.get(n)
        )
        if headers := list(filter(None, map(letters, above))):
            yield letters(grid[row, column]), letters(labels[row]), headers


def counts_for(path):
    rows, counts = list(stored_rows(read_file(path, Limits()).text)), Counter()
    for region in ElementTree.parse(path.with_name(f"{path.stem}-str.xml")).iter("region"):
        for figure, label, headers in figures_in(grid_of(region)):
            own = (row for row in rows if label in "".join(cell for _, cell in row))
            names = [name for row in own for name, cell in row if cell == figure]
            counts.update(
                figures=1,
                label=bool(names),
                header=any(headers[-1] in name for name in names),
                every=any(all(header in name for header in headers) for name in names),
            )
    return counts


def tables(folder):
    files = [counts_for(path) for path in sorted(folder.glob("*.pdf"))]
    print("| Files | Figures | With their row label | and their column header | and every header above |")
    print("|---|---|---|---|---|")
    for name, part in {"held out": files[1::2], "in view": files[::2], "all": files}.items():
        total = sum(part, Counter())
        shares = " | ".join(f"{total[kind] / total['figures']:.3f}" for kind in ("label", "header", "every"))
        print(f"| {len(part)} {name} | {total['figures']:,} | {shares} |")


def speed(folder):
    started = time.process_time()
    pages = [read_file(path, Limits()).text.count("\f") + 1 for path in sorted(folder.glob("*.pdf"))]
    print(f"\n{len(pages)} files, {sum(pages):,} pages, {time.process_time() - started:.0f} processor seconds")


if __name__ == "__main__":
    tables(Path(sys.argv[1]))
    if sys.argv[2:]:
        speed(Path(sys.argv[2]))
