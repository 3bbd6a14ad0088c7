"""A collection's evidence grid as a workbook, as CSV or as Markdown, each with the quotes."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator

from engine.exports.csv import as_text
from engine.exports.document.spans import flat
from engine.exports.privacy import public_address
from engine.report.inline import escape
from store.records.collection import CELL_SIGNS, Grid, GridCell

NOT_FILLED = "not worked out"
MEANINGS = {
    "supported": "a judge found that the quote gives this answer",
    "quoted": "the closest passage, which no model has checked",
    "unclear": "in doubt, or not judged",
    "unsupported": "the quote does not give this answer",
    "not found": "no answer was seen in the document",
}
FILLS = {"supported": "#E2F0D9", "unclear": "#FFF2CC", "unsupported": "#F8D7DA"}
LONGEST_TEXT = 32_000  # Excel refuses a cell or a note of more than 32,767 characters.


def title_of(grid: Grid) -> str:
    """Its title, by which a collection also knows an export from a document."""
    return f"Evidence grid of {grid.name}, made by Footnote"


def answer_of(cell: GridCell | None) -> str:
    return (cell.answer or cell.verdict) if cell else NOT_FILLED


def signed(cell: GridCell | None) -> str:
    if cell and cell.verdict == "quoted":
        return f"“{cell.answer}”"
    return f"{CELL_SIGNS[cell.verdict]} {cell.answer}" if cell and cell.answer else answer_of(cell)


def quotes_of(cell: GridCell | None) -> list[str]:
    return list(map(flat, cell.quoted)) if cell else []


def key_of(grid: Grid) -> Iterator[str]:
    for verdict, number in Counter(cell.verdict for cell in grid.shown).most_common():
        yield f"{CELL_SIGNS[verdict]} {verdict} ({number:,}): {MEANINGS[verdict]}.".removeprefix("- ")


def as_csv(grid: Grid) -> bytes:
    parts = ("", ": verdict", ": quote", ": reason")
    rows = [["Document", *(column + part for column in grid.columns for part in parts), "Address"]]
    for document in grid.documents:
        row = [document.name]
        for cell in grid.row(document):
            row += [
                answer_of(cell),
                cell.verdict if cell else "",
                "\n".join(quotes_of(cell)),
                cell.reason if cell else "",
            ]
        rows.append([*row, public_address(document.url)])
    sheet = io.StringIO()
    csv.writer(sheet).writerows(map(as_text, row) for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def as_markdown(grid: Grid) -> bytes:
    def table_row(*texts: str) -> str:
        return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |"

    table = [table_row("Document", *map(escape, grid.columns)), "|---" * (len(grid.columns) + 1) + "|"]
    notes: list[str] = []
    for document in grid.documents:
        texts = []
        for column, cell in zip(grid.columns, grid.row(document), strict=True):
            texts.append(escape(signed(cell)))
            if cell and cell.quotes:
                why = f" {cell.verdict.capitalize()}: {cell.reason}" * (cell.verdict in ("unclear", "unsupported"))
                notes.append(
                    f"{len(notes) + 1}. " + escape(f"{document.name}, {column}: {' '.join(quotes_of(cell))}{why}")
                )
                texts[-1] += f" [{len(notes)}]"
        table.append(table_row(escape(document.name), *texts))
    key = [f"- {escape(text)}" for text in key_of(grid)]
    blocks = [[f"# {escape(title_of(grid))}"], table, key, ["## Quotes"] * bool(notes), notes]
    return ("\n\n".join("\n".join(block) for block in blocks if block) + "\n").encode()


def as_workbook(grid: Grid) -> bytes:
    """The grid, with each cell's quotes as its note; and a sheet with a row for each cell."""
    import xlsxwriter

    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True})
    sheet, listing, key = map(book.add_worksheet, ("Grid", "Quotes", "Key"))
    wrapped = {"text_wrap": True, "valign": "top"}
    plain, bold = book.add_format(wrapped), book.add_format(wrapped | {"bold": True})
    styles = {verdict: book.add_format(wrapped | {"bg_color": fill}) for verdict, fill in FILLS.items()}
    listed = [["Document", "Column", "Answer", "Verdict", "Quote", "Reason", "Address"]]
    for y, document in enumerate(grid.documents, 1):
        sheet.write_string(y, 0, flat(document.name), bold)
        for x, (column, cell) in enumerate(zip(grid.columns, grid.row(document), strict=True), 1):
            verdict, reason = (cell.verdict, cell.reason) if cell else ("", "")
            sheet.write_string(y, x, flat(signed(cell))[:LONGEST_TEXT], styles.get(verdict, plain))
            if quotes := "\n".join(quotes_of(cell))[:LONGEST_TEXT]:
                sheet.write_comment(y, x, quotes, {"x_scale": 3, "y_scale": 2.5, "author": "Footnote"})
            address = public_address(document.url)
            listed.append([flat(document.name), column, flat(answer_of(cell)), verdict, quotes, flat(reason), address])
    for table, rows in ((sheet, [["Document", *grid.columns]]), (listing, listed)):
        for y, row in enumerate(rows):
            for x, text in enumerate(row):  # Not `write_row`, which takes a text such as {=A1} for a formula.
                table.write_string(y, x, text[:LONGEST_TEXT], plain if y else bold)
        table.set_column(0, len(rows[0]) - 1, 36)
        table.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(grid.documents), len(grid.columns))
    listing.autofilter(0, 0, len(listed) - 1, len(listed[0]) - 1)
    listing.set_column(4, 4, 80)
    key.write_column(0, 0, [title_of(grid), *key_of(grid)])
    book.close()
    return file.getvalue()


WRITERS: dict[str, Callable[[Grid], bytes]] = {"xlsx": as_workbook, "csv": as_csv, "md": as_markdown}
