"""The page screen."""

from collections.abc import Sequence
from datetime import date

from textual.app import ComposeResult
from textual.content import Content

from store.collections import page_of
from store.database import Database
from store.records.collection import CollectionDocument
from store.records.evidence import Quote, Source
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.find import FindBar
from tui.panels.lens import LENS_KEYS, Lens
from tui.widgets.bars import KeyBar, TitleBar


def source_of(db: Database, document: CollectionDocument) -> dict[int, Source]:
    """A collection's document as the lens takes it, with no number. It is empty if the file has since changed."""
    page = page_of(db, document)
    return {document.page_id: Source(0, page, "primary", str(date.today()), own=True)} if page else {}


class PageScreen(BaseScreen[None]):
    """A document as Footnote has stored it. If you came from a cell of a grid, its quote is highlighted."""

    AUTO_FOCUS = "PageView"
    BINDINGS = [
        *LENS_KEYS,
        shown("view.find", "slash", "find", "find", "Find text in the page"),
        shown("page.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(
        self, document: CollectionDocument, verdict: Content | None = None, quotes: Sequence[Quote] = ()
    ) -> None:
        super().__init__()
        self.document, self.verdict, self.quotes, self.lens = document, verdict or Content(), quotes, Lens()
        self.lens.sources = source_of(self.app.db, document)
        self.set_class(not verdict, "-bare")

    def compose(self) -> ComposeResult:
        yield from (TitleBar(self.document.name), self.lens, KeyBar())

    def on_mount(self) -> None:
        self.lens.show(self.verdict, self.quotes, self.document.page_id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "lens" or self.lens.can(parameters[0])

    def action_lens(self, what: str, *how: int) -> None:
        getattr(self.lens, what)(*how)

    def action_find(self) -> None:
        self.app.push_screen(FindBar(self.lens.page, "page"))
