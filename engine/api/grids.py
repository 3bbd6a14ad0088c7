"""Evidence grids: their columns, the jobs that fill them, their order and their exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from engine.errors import BadInput
from engine.jobs.control import create_run, send
from engine.models.budget import usage_of
from engine.models.caps import under_caps
from engine.report.inline import one_line
from engine.settings.folders import data_folder
from engine.stages.brief.brief import checked_text
from store.collections import find_collection, forget_cells, runs_on, set_columns
from store.database import Database, transaction
from store.records.brief import Brief
from store.records.collection import Grid, GridCell
from store.records.options import Options
from store.records.orders import Cancel, Resume
from store.records.run import ACTIVE, Run
from store.records.usage import Usage

FORMATS = {"excel": "xlsx", "csv": "csv", "markdown": "md"}
MOST_COLUMNS, LONGEST_COLUMN = 50, 300


@dataclass(frozen=True, slots=True)
class GridEstimate:
    cells: int  # To be worked out.
    usual: Usage
    most: Usage
    max_cost: float | None  # The caps in force: the user's, or else the default.
    max_tokens: int | None


def change_columns(
    db: Database, name: str, options: Options, add: Sequence[str] = (), drop: Sequence[str] = ()
) -> None:
    """Drops columns with their cells, then adds columns. One that is both dropped and added is worked out again."""
    added = [one_line(checked_text(each, "column", options)) for each in add]
    if long := [each for each in added if len(each) > LONGEST_COLUMN]:
        raise BadInput(f"A column has {len(long[0]):,} characters, and the most is {LONGEST_COLUMN}. Shorten it.")
    with transaction(db):
        columns = {each.casefold(): each for each in find_collection(db, name).columns}
        for each in map(one_line, drop):
            if each.casefold() not in columns:
                raise BadInput(f"The grid has no column '{each}'. It has: {'; '.join(columns.values()) or 'none'}.")
            forget_cells(db, name, columns[each.casefold()])
        gone = {one_line(each).casefold() for each in drop} - {each.casefold() for each in added}
        columns = {key: each for key, each in columns.items() if key not in gone}
        columns |= {each.casefold(): each for each in added if each.casefold() not in columns}
        if len(columns) > MOST_COLUMNS:
            raise BadInput(f"A grid has at most {MOST_COLUMNS} columns. Drop some first.")
        set_columns(db, name, columns.values())


def estimate(
    grid: Grid, options: Options, max_cost: float | None = None, max_tokens: int | None = None
) -> GridEstimate:
    """What it takes to work out the cells that are due."""
    from engine.stages.grid import cells_due

    due = cells_due(grid, options)
    columns = [column for row in due.values() for column in row]
    reads, judged = len(columns) + len(set(columns)), len(due) * (options.judge == "model")
    usual, most = (usage_of({"read": reads, "judge": judged}, options, usual=each) for each in (True, False))
    caps = under_caps(Brief("", max_cost=max_cost, max_tokens=max_tokens), options)
    return GridEstimate(len(columns), usual, most, caps.max_cost, caps.max_tokens)


def last_job(db: Database, name: str) -> Run | None:
    return next(reversed(runs_on(db, name, "grid")), None)


def refuse_if_filling(db: Database, name: str) -> None:
    if (job := last_job(db, name)) and job.status in ACTIVE:
        raise BadInput(f"Run {job.id} is filling this grid. Wait for it, or stop it with `footnote pause {job.id}`.")


def start_grid(
    db: Database, name: str, options: Options, *, max_cost: float | None = None, max_tokens: int | None = None
) -> Run:
    """Queues a job for the cells that are due. Without a cap, it has that of a standard run.

    A job of the same kind that was interrupted goes on instead, so that none of its calls is made again.
    """
    from engine.stages.grid import AT_CAP

    refuse_if_filling(db, name)
    collection, last = find_collection(db, name), last_job(db, name)
    question = "; ".join(collection.columns)
    if last and last.status == "paused":
        same = (last.brief.question, *models_of(last.options)) == (question, *models_of(options))
        if same and not last.message.startswith(AT_CAP):
            return send(db, last.id, Resume(max_cost=max_cost, max_tokens=max_tokens))
    options = replace(options, folder=str(data_folder()), out="", vault="", search=("none",), interview=False)
    brief = Brief(question, max_cost=max_cost, max_tokens=max_tokens)
    run = create_run(db, brief, options, "grid", collection=collection.name)
    if last and last.status == "paused":
        send(db, last.id, Cancel())
    return run


def models_of(options: Options) -> tuple[str, ...]:
    return options.model, options.reader_model, options.judge


def sort_key(cell: GridCell | None) -> tuple[int, str, Decimal, str]:
    """Dates by time, then amounts by size within their unit, then words. Cells with no answer come last."""
    from engine.support.figures.finding import find_figures
    from engine.text.dates import date_in

    if not (cell and cell.answer):
        return 3, "", Decimal(), ""
    if len(date := date_in(cell.answer)) > len("YYYY"):
        return 0, date, Decimal(), ""
    figures = [figure for _, _, figure in find_figures(cell.answer) if figure.value is not None and not figure.label]
    if figure := next((each for each in figures if each.unit), figures[0] if figures else None):
        if figure.unit == "months":  # The rules keep months apart from days, since neither is exactly the other.
            return 1, "time", figure.amount * 2_629_800, ""
        return 1, figure.unit, figure.amount, ""
    return 2, "", Decimal(), cell.answer.casefold()


def in_order(grid: Grid, column: str, *, descending: bool = False) -> Grid:
    """The grid with its rows sorted by a column, or with "" by the documents' names."""
    if not column:
        return replace(grid, documents=sorted(grid.documents, key=lambda d: d.name.casefold(), reverse=descending))
    if not (known := next((each for each in grid.columns if each.casefold() == one_line(column).casefold()), "")):
        raise BadInput(f"The grid has no column '{column}' to sort by. It has: {'; '.join(grid.columns)}.")
    rows = sorted(grid.documents, key=lambda each: sort_key(grid.cell(each, known)), reverse=descending)
    return replace(
        grid, documents=sorted(rows, key=lambda each: not ((cell := grid.cell(each, known)) and cell.answer))
    )


def format_named(path: Path) -> str:
    return next((kind for kind, suffix in FORMATS.items() if path.suffix.lower() == f".{suffix}"), "")


def export_path(name: str, kind: str | None, path: Path | None, *, overwrite: bool = False) -> tuple[str, Path]:
    """The format and the file of an export. It refuses one that could not be written."""
    from engine.exports.folders import file_stem
    from engine.report.files import require_writable

    if path is None or path.is_dir():
        path = (path or Path()) / f"{file_stem(name)}-grid.{FORMATS.get(kind or 'excel')}"
    kind = kind or format_named(path)
    if kind not in FORMATS:
        raise BadInput("A grid is exported as Excel, CSV or Markdown. End the file's name with .xlsx, .csv or .md.")
    require_writable(path, overwrite=overwrite)
    return kind, path


def export_grid(grid: Grid, kind: str | None, path: Path | None, *, overwrite: bool = False) -> Path:
    from engine.exports.grid import WRITERS
    from engine.report.files import write_atomically

    if not grid.columns:
        raise BadInput(f'{grid.name} has no grid yet. Make one with `footnote grid NAME --column "..."`.')
    kind, path = export_path(grid.name, kind, path, overwrite=overwrite)
    write_atomically(path, WRITERS[FORMATS[kind]](grid))
    return path


def grid_json(grid: Grid) -> dict[str, Any]:
    def cell_json(cell: GridCell) -> dict[str, Any]:
        quotes = [{"text": q.text, "start": q.start, "end": q.end, "page": q.page} for q in cell.quotes]
        return {"answer": cell.answer, "verdict": cell.verdict, "reason": cell.reason, "quotes": quotes}

    rows = [
        {"document": each.name, "url": each.url, "cells": [cell and cell_json(cell) for cell in grid.row(each)]}
        for each in grid.documents
    ]
    return {"collection": grid.name, "columns": grid.columns, "rows": rows}
