"""Collections of the user's documents, and the cells of their evidence grids."""

from typing import Literal

from store.records.base import Record
from store.records.evidence import Quote

CellVerdict = Literal["supported", "quoted", "unclear", "unsupported", "not found"]
CELL_SIGNS: dict[CellVerdict, str] = {
    "supported": "✓", "quoted": "“", "unclear": "?", "unsupported": "✗", "not found": "-",
}  # fmt: skip


class Collection(Record, frozen=True):
    name: str
    created: str
    columns: tuple[str, ...] = ()  # Of its evidence grid.


class Member(Record, frozen=True):
    """A folder, a file or a URL that the user has put into a collection."""

    source: str
    is_folder: bool = False  # Its files are in the index of folders, and the other fields stay empty.
    stamp: str = ""  # Empty until it has been read. It changes when a file should be read again.
    page_id: int | None = None
    error: str = ""

    @property
    def is_url(self) -> bool:
        return "://" in self.source


class CollectionDocument(Record, frozen=True):
    page_id: int
    url: str
    title: str
    name: str  # A file's path from the folder that was added, or a web page's title.


class GridCell(Record, frozen=True):
    """What one document says to one column. Its quotes name the page's id as their source."""

    answer: str
    verdict: CellVerdict  # `quoted` is a passage that ranking chose and no model has read.
    reason: str
    quotes: tuple[Quote, ...] = ()
    model: str = "none"
    awaits_judge: bool = False
    readings: tuple[str, ...] = ()  # Each quote as it reads: a row has its headers, and a myth its label.

    @property
    def quoted(self) -> list[str]:
        """Each quote on one line, in quotation marks and with its page."""
        texts = zip(self.readings or [quote.text for quote in self.quotes], self.quotes, strict=True)
        return [f"“{' '.join(text.split())}”" + f" (p. {quote.page})" * bool(quote.page) for text, quote in texts]


class Grid(Record, frozen=True):
    name: str  # Of its collection.
    columns: tuple[str, ...]
    documents: list[CollectionDocument]
    cells: dict[tuple[int, str], GridCell]  # By a page's id and a column.

    def cell(self, document: CollectionDocument, column: str) -> GridCell | None:
        return self.cells.get((document.page_id, column))

    def row(self, document: CollectionDocument) -> list[GridCell | None]:
        return [self.cell(document, column) for column in self.columns]

    @property
    def shown(self) -> list[GridCell]:
        """The cells that have been worked out, for the documents as they are now."""
        return [cell for document in self.documents for cell in self.row(document) if cell]
