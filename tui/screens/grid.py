"""The grid screen."""

import asyncio
import math
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from engine.api import grids
from engine.api.runs import launch, send
from engine.settings.folders import expanded
from engine.settings.options import load_options
from store.collections import forget_cells, load_grid
from store.database import Database
from store.errors import NoSuchRun
from store.journal import spent
from store.records.collection import Collection, CollectionDocument, Grid
from store.records.options import Options
from store.records.orders import Pause
from store.records.run import ACTIVE, Run
from tui.base import BaseScreen
from tui.bindings import hidden, shown
from tui.dialogs.choices import Confirm
from tui.dialogs.collections import CollectionReader, add_to_collection
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.paths import export_fields
from tui.formatting import ACCENT, BAD, MUTED, WARN, dotted, line, money, short_path, status_word
from tui.grid_text import estimate_text, tally
from tui.panels.grid import GridView, cell_verdict
from tui.panels.lens import Lens
from tui.panels.status import advice
from tui.screens.page import PageScreen, source_of
from tui.text import count
from tui.threads import background, in_cancellable_thread
from tui.widgets.bars import Banner, KeyBar, TitleBar

POLL_SECONDS = 0.5


class GridScreen(BaseScreen[None]):
    """A row for each document, and in each cell an answer with its quote. ✓ is green: a judge found that the quote
    gives this answer. “ is the closest passage, chosen with no model. ? is in doubt, and ✗ is not what its quote
    says. Only new or changed cells are worked out, and the work goes on if you leave."""

    AUTO_FOCUS = "GridView"
    BINDINGS = [
        shown("grid.lens", "enter", "open", "lens", "See the quote in its page"),
        shown("grid.add", "a", "add", "add column", "Add columns, and fill them"),
        shown("grid.fill", "f", "fill", "fill", "Read what has changed, and work out the cells that are due"),
        shown("grid.pause", "p", "pause", "pause", "Stop filling; the finished cells are kept"),
        shown("grid.sort", "s", "sort", "sort", "Sort by this column, or reverse the order"),
        shown("grid.export", "E", "export", "export", "Save as Excel, CSV or Markdown, with the quotes"),
        shown("grid.back", "escape", "dismiss", "back", "Go back"),
        shown("grid.drop", "d", "drop", "drop column", "Remove this column with its cells"),
        shown("grid.again", "r", "again", "redo cell", "Work this cell out again"),
        hidden("grid.files", "ctrl+o", "add_files", "add files", "Add a file, a folder or a URL to the collection"),
    ]

    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self.collection, self.reading = collection, CollectionReader(collection)
        self.title_bar, self.banner, self.view, self.lens = TitleBar(), Banner(), GridView(), Lens()
        self.job: Run | None = None
        self.due = self.unread = 0
        self.tally = ""
        self.cost: float | None = 0
        self.starting = self.fill_next = False  # The latter: more was asked for while a job was at work.
        self.in_lens: CollectionDocument | None = None
        self.loading_grid = asyncio.Lock()

    @property
    def run_id(self) -> str | None:
        return self.job.id if self.job else None

    @property
    def filling(self) -> bool:
        return bool(self.job and self.job.status in ACTIVE)

    def compose(self) -> ComposeResult:
        self.view.border_title, self.lens.page.can_focus = "Grid", False
        yield from (self.title_bar, self.banner, self.view, self.lens, KeyBar())

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)
        self.draw()
        self.open_grid()

    @background
    async def open_grid(self) -> None:
        await self.load()
        if not self.filling:
            await self.follow_disk()

    async def follow_disk(self) -> None:
        if contents := await in_cancellable_thread(self.app.db_path, self.reading):
            self.unread = len(contents.unread)
        await self.load()

    @background
    async def poll(self) -> None:
        if not self.is_active or self.loading_grid.locked():
            return
        if self.filling:
            await self.load()
        elif self.fill_next and not self.starting:
            await self.fill()
        else:
            self.draw()

    async def load(self) -> None:
        name = self.collection.name

        def read(db: Database) -> tuple[Run | None, Grid, int, float | None]:
            job, grid, (column, sign) = grids.last_job(db, name), load_grid(db, name), self.view.sign
            grid = grids.in_order(grid, column * (column in grid.columns), descending=sign == "▼") if sign else grid
            return job, grid, grids.estimate(grid, load_options()).cells, spent(db, job.id).cost if job else 0

        try:
            async with self.loading_grid:  # So that an older reading cannot replace a newer.
                self.job, grid, self.due, self.cost = await self.app.in_thread(read)
        except NoSuchRun:
            self.dismiss()
            return
        if grid != self.view.grid:
            self.tally = tally(grid)
            self.view.show(grid)
        self.draw()
        self.refresh_bindings()

    def draw(self) -> None:
        grid, job = self.view.grid, self.job
        state = status_word(job.status) if job and (self.filling or (self.due and job.status != "done")) else Content()
        facts = dotted(count(len(grid.documents), "document"), self.cost and money(self.cost))
        self.title_bar.set_title(f"Grid: {self.collection.name}", Content.assemble(state, "  ", line(facts, MUTED)))
        self.banner.show(self.advice())

    def advice(self) -> Content:
        job, cells = self.job, count(self.due, "cell")
        if self.reading.activity:
            return line(self.reading.activity, ACCENT)
        if not self.view.grid.columns:
            return advice("Press a to add a column:", ACCENT, "“Notice period”, or “Who pays for repairs?”")
        if self.filling:
            return advice(f"{cells} to go.", ACCENT, "The work goes on if you leave.")
        if self.starting:
            return line(f"{cells} to work out.", MUTED)
        if self.due and job and job.status in ("paused", "failed") and job.message:
            return advice("Press f to go on.", WARN if job.status == "paused" else BAD, job.message)
        if self.due:
            return advice(f"{cells} to work out.", WARN, "Press f to fill the grid.")
        if self.unread:
            return advice(f"{count(self.unread, 'file')} could not be read in full.", WARN, "F5 lists them.")
        return Content()

    def on_grid_view_moved(self) -> None:
        view, cell = self.view, self.view.cell
        if view.document != self.in_lens:
            self.in_lens, self.lens.sources = (
                view.document,
                source_of(self.app.db, view.document) if view.document else {},
            )
        verdict = cell_verdict(cell) if view.heading and view.document else Content()
        self.lens.show(verdict, cell.quotes if cell else (), view.document.page_id if view.document else None)
        columns = len(view.grid.columns)
        place = view.column and columns >= len(view.widths) and f"column {view.column} of {columns}"
        view.set_footer(line(dotted(place, self.tally)))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "open" | "sort":
                return self.view.document is not None
            case "fill":
                return bool(self.view.grid.columns) and not self.filling
            case "pause":
                return self.filling
            case "export":
                return bool(self.view.grid.columns)
            case "drop":
                return bool(self.view.heading)
            case "again":
                return self.view.cell is not None
        return True

    def action_open(self) -> None:
        if document := self.view.document:
            cell = self.view.cell
            self.app.push_screen(
                PageScreen(document, cell_verdict(cell) if cell else None, cell.quotes if cell else ())
            )

    @background
    async def action_sort(self) -> None:
        view = self.view
        view.sign = (view.heading, "▼" if view.sign == (view.heading, "▲") else "▲")
        await self.load()
        view.show(view.grid)
        view.go_to(0, view.column)

    def on_grid_view_chosen(self) -> None:
        self.action_open()

    def on_grid_view_heading_clicked(self) -> None:
        self.action_sort()

    @background
    async def action_fill(self) -> None:
        await self.fill()

    async def fill(self) -> None:
        """Starts a job for what is due. With a model, the user first sees the estimate and may set a cap."""
        self.fill_next = self.filling or self.starting
        if self.fill_next:
            return
        name, self.starting = self.collection.name, True

        async def start(options: Options, cap: float | None = None) -> None:
            await self.app.in_thread(lambda db: launch(db, grids.start_grid(db, name, options, max_cost=cap).id))

        try:
            await self.follow_disk()
            options = load_options()
            due = await self.app.in_thread(lambda db: grids.estimate(load_grid(db, name), options))
            if not due.cells:
                self.app.notify("Every cell is up to date.", timeout=3)
            elif options.model == "none":
                await start(options)
            elif self.is_active:
                field = Field("cap", "Cap in dollars", empty="the one above", hint="Enter starts the work.")
                about = estimate_text(due, options)
                form: Form[None] = Form(
                    "Fill the grid", [field], lambda values: start(options, dollars(values["cap"])), about=about
                )
                await self.app.push_screen_wait(form)
            await self.load()
        finally:
            self.starting = False

    @background
    async def action_pause(self) -> None:
        self.fill_next = False
        if job := self.job:
            await self.app.in_thread(lambda db: send(db, job.id, Pause()))

    async def change_columns(self, add: list[str], drop: list[str]) -> bool:
        await self.app.in_thread(lambda db: grids.change_columns(db, self.collection.name, load_options(), add, drop))
        await self.load()
        return True

    @background
    async def action_add(self) -> None:
        async def accept(values: Values) -> bool:
            return await self.change_columns([each for each in values["text"].splitlines() if each.strip()] or [""], [])

        hint = "A heading or a question. Ctrl+J starts a new line, for a further column."
        if await self.app.push_screen_wait(Form("Add a column", [Field("text", "", hint=hint, kind="text")], accept)):
            self.view.go_to(self.view.row, len(self.view.grid.columns))
            await self.fill()

    @background
    async def action_drop(self) -> None:
        column = self.view.heading
        if await self.app.push_screen_wait(Confirm("Drop this column?", f"{column}\n\nIts cells go for good.")):
            await self.change_columns([], [column])

    @background
    async def action_again(self) -> None:
        if document := self.view.document:
            column = self.view.heading
            await self.app.in_thread(lambda db: forget_cells(db, self.collection.name, column, document.page_id))
            await self.fill()

    @background
    async def action_add_files(self) -> None:
        if await add_to_collection(self.app, self.collection):
            await (self.fill() if self.view.grid.columns else self.load())

    @background
    async def action_export(self) -> None:
        async def accept(values: Values) -> Path:
            grid, path, overwrite = self.view.grid, expanded(values["path"]), values["replace"] == "yes"
            kind = grids.format_named(path) or values["kind"]
            return await asyncio.to_thread(grids.export_grid, grid, kind, path, overwrite=overwrite)

        fields = export_fields(tuple(grids.FORMATS), "excel")
        if path := await self.app.push_screen_wait(Form("Export the grid", fields, accept)):
            self.app.notify(f"Saved as {short_path(str(path.resolve()))}")


def dollars(text: str) -> float | None:
    try:
        if not text or 0 <= float(text.lstrip("$")) < math.inf:
            return float(text.lstrip("$")) if text else None
    except ValueError:
        pass
    raise FieldError("cap", "Write the cap in dollars, as 0.50.")
