"""What a researcher who directs its own reading may do. The stage behind it keeps the allowance and the guards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.search.base import DataTool, Hit
from store.records.events import Deed
from store.records.evidence import Link, Page, Source
from store.records.plan import Query
from store.records.rounds import Search


@dataclass(frozen=True, slots=True)
class Found:
    search: Search
    hits: Sequence[Hit]


class Desk(Protocol):
    planned: Sequence[Query]
    read: list[Source]  # A pick names its page by its index here.
    turns: int
    searches_left: int
    pages_left: int

    async def named_files(self) -> list[int]:
        """Opens the user's files that the section has not read yet."""

    async def open_data(self) -> list[DataTool]:
        """Opens the user's spreadsheets, and gives the tools of their data servers."""

    async def call(self, tool: DataTool, arguments: dict[str, Any]) -> int | str:
        """The index of the tool's answer, or why there is none."""

    def keep_result(self, page: Page) -> int:
        """Keeps the result of a query as a source."""

    async def search_as_planned(self) -> list[Found]: ...

    async def search(self, queries: Sequence[Query]) -> list[Found | str]:
        """What each of the researcher's own queries found, or why it was not made."""

    async def search_own(self, text: str) -> list[Hit]:
        """The user's files that bear on a text. Nothing leaves the machine."""

    async def open(self, hits: Sequence[Hit]) -> list[int | str]:
        """For each hit, the index of its page, or why it was not read."""

    def was_read(self, hit: Hit) -> bool:
        """Whether the section has read or tried this page before."""

    def links_of(self, index: int) -> list[Link]:
        """The links of a page that may be followed."""

    def tell(self, deed: Deed, subject: str, why: str = "") -> None:
        """Tells the run's watchers what the researcher does."""
