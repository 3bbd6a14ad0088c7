"""The collections screen."""

import threading
from collections.abc import Hashable

from textual.app import ComposeResult
from textual.content import Content

from engine.api import collections
from engine.api.collections import Contents
from store.collections import documents_in, list_collections, members_of
from store.database import Database
from store.records.collection import Collection, CollectionDocument, Member
from store.records.rounds import Skip
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.choices import Confirm
from tui.dialogs.collections import CollectionReader, add_to_collection, read_with_progress
from tui.dialogs.text import TextDialog
from tui.formatting import ACCENT, MUTED, WARN, line, short_path
from tui.screens.conversation import ConversationScreen
from tui.screens.grid import GridScreen
from tui.screens.page import PageScreen
from tui.text import count
from tui.threads import background, in_cancellable_thread
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.lines import Tiles
from tui.widgets.table import Column, Table

Entry = str | Member | Skip | CollectionDocument  # A string is a heading.
NONE_YET = "A collection is a named set of your files, folders and web pages, to ask and to compare. Press n for one."


class CollectionList(Table[Collection]):
    COLUMNS = (Column("Name"), Column("Documents", 9, right=True), Column("Questions", 9, right=True))
    counts: dict[str, tuple[int, int]] = {}

    def key(self, item: Collection) -> Hashable:
        return item.name

    def cells(self, item: Collection) -> list[Content]:
        return [line(item.name, "bold"), *(line(f"{number:,}", MUTED) for number in self.counts[item.name])]

    @property
    def shows_cursor(self) -> bool:
        return True


class EntryList(Table[Entry]):
    def key(self, item: Entry) -> Hashable:
        return item

    def cells(self, item: Entry) -> list[Content]:
        if isinstance(item, str):
            return [line(item, f"bold {ACCENT}")]
        if isinstance(item, Skip):
            return [Content.assemble("  ", line(item.title), "  ", line(item.reason, WARN))]
        return [Content("  ") + line(item.name if isinstance(item, CollectionDocument) else short_path(item.source))]


def entries_of(db: Database, name: str, contents: Contents | None) -> list[Entry]:
    documents = documents_in(db, name)
    groups: dict[str, list[Member] | list[Skip] | list[CollectionDocument]] = {
        "Members": members_of(db, name),
        "Not read in full": contents.unread if contents else [],
        count(len(documents), "document"): documents,
        "Left out": contents.left_out if contents else [],
    }
    return [entry for heading, entries in groups.items() if entries for entry in (heading, *entries)]


class CollectionsScreen(BaseScreen[None]):
    """Named sets of your own documents. A collection follows its files on the disk, and keeps one conversation
    and one evidence grid. Tab moves to its contents, where Enter opens a document and d takes a member out."""

    AUTO_FOCUS = "CollectionList"
    BINDINGS = [
        shown("collection.ask", "enter", "ask", "ask", "Ask this collection", priority=True),
        shown("collection.open", "enter", "open", "open", "Read the stored text", priority=True),
        shown("collection.grid", "g", "grid", "grid", "Compare its documents in an evidence grid"),
        shown("collection.new", "n", "add(True)", "new", "Make a collection"),
        shown("collection.add", "a", "add(False)", "add", "Add a file, a folder or a URL"),
        shown("collection.remove", "d", "remove", "remove", "Remove the collection, or the chosen member"),
        shown("collection.back", "escape", "dismiss", "back", "Go back"),
        shown("collection.read", "r", "read", "read again", "Read changed files, and fetch web pages again"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.names, self.entries = CollectionList(NONE_YET), EntryList()
        self.contents: dict[str, Contents] = {}
        self.reading: CollectionReader | None = None
        self.stop_reading = threading.Event()

    def compose(self) -> ComposeResult:
        self.names.border_title, self.entries.border_title = "Collections", "Contents"
        yield from (TitleBar("Collections"), Tiles(self.names, self.entries, classes="halves"), KeyBar())

    def on_mount(self) -> None:
        self.set_interval(0.3, lambda: self.entries.set_footer(line(self.reading.activity if self.reading else "")))

    def on_screen_resume(self) -> None:
        self.follow_disk()

    def on_screen_suspend(self) -> None:
        self.stop_reading.set()

    def on_descendant_focus(self) -> None:
        self.refresh_bindings()

    def on_table_moved(self, message: Table.Moved) -> None:
        if isinstance(message.item, Collection) and not (self.reading and self.reading.collection == message.item):
            self.follow_disk()
        self.refresh_bindings()

    async def load(self) -> None:
        def listed(db: Database) -> dict[Collection, tuple[int, int]]:
            facts = ((each, collections.collection_json(db, each)) for each in list_collections(db))
            return {each: (fact["documents"], fact["questions"]) for each, fact in facts}

        found = await self.app.in_thread(listed)
        self.names.counts = {each.name: counts for each, counts in found.items()}
        self.names.fill(list(found))
        name = self.names.current.name if self.names.current else ""
        entries = await self.app.in_thread(lambda db: entries_of(db, name, self.contents.get(name)))
        if not self.names.current or self.names.current.name == name:
            self.entries.fill(entries)
        self.refresh_bindings()

    @background
    async def follow_disk(self) -> None:
        """Shows the chosen collection as it was last read, and again once the changes on the disk are in."""
        self.stop_reading.set()
        stop = self.stop_reading = threading.Event()
        await self.load()
        if (collection := self.names.current) and self.is_active and not stop.is_set():
            self.reading = CollectionReader(collection)
            if contents := await in_cancellable_thread(self.app.db_path, self.reading, stop):
                self.contents[collection.name] = contents
                await self.load()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry = self.entries.current if self.entries.has_focus else None
        match action, parameters:
            case "open", _:
                return isinstance(entry, CollectionDocument | Skip)
            case "remove", _ if self.entries.has_focus:
                return isinstance(entry, Member)
            case ("ask" | "grid" | "remove" | "read", _) | ("add", (False,)):
                return self.names.current is not None and not (action == "ask" and self.entries.has_focus)
        return True

    def on_table_chosen(self, message: Table.Chosen) -> None:
        self.action_ask() if isinstance(message.item, Collection) else self.action_open()

    def action_ask(self) -> None:
        self.app.push_screen(ConversationScreen(self.names.current))

    def action_grid(self) -> None:
        if self.names.current:
            self.app.push_screen(GridScreen(self.names.current))

    def action_open(self) -> None:
        if isinstance(entry := self.entries.current, CollectionDocument):
            self.app.push_screen(PageScreen(entry))
        elif isinstance(entry, Skip):
            self.app.push_screen(TextDialog(entry.title, {"Address": entry.url, "Not read": entry.reason}))

    @background
    async def action_add(self, new: bool) -> None:
        if collection := await add_to_collection(self.app, None if new else self.names.current):
            await self.load()
            self.names.go_to(next((n for n, each in enumerate(self.names.items) if each.name == collection.name), 0))

    @background
    async def action_read(self) -> None:
        if self.names.current:
            await read_with_progress(self.app, self.names.current)

    @background
    async def action_remove(self) -> None:
        if not (collection := self.names.current):
            return
        entry = self.entries.current if self.entries.has_focus else None
        sources = [entry.source] if isinstance(entry, Member) else []
        if sources:
            title, text = "Take this member out?", f"{sources[0]}\n\nIts text goes, unless an answer or a run uses it."
        else:
            title, text = f"Remove {collection.name}?", "Its stored text, its conversation and its grid go for good."
        if await self.app.push_screen_wait(Confirm(title, f"{text} Your files stay.")):
            self.stop_reading.set()
            await self.app.in_thread(lambda db: collections.remove(db, collection, sources))
            self.contents.pop(collection.name, None)
            self.follow_disk()
