"""The Sources panel, which lists the pages that were read or skipped."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args
from urllib.parse import urlsplit

from rich.cells import cell_len
from textual.content import Content
from textual.message import Message

from store.records.evidence import Tier
from tui.bindings import hidden, shown
from tui.formatting import GOOD, MUTED, WARN, dotted, line
from tui.panels.base import Panel
from tui.progress import SourceRow
from tui.watcher import RunWatcher
from tui.widgets.table import Column, Table

TIERS = (*get_args(Tier), None)
NONE_YET = "No pages yet. Press s to add a URL or a file."


@lru_cache(maxsize=4096)
def site_of(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:  # A search result may hold anything.
        return ""
    return parts.hostname.removeprefix("www.") if parts.hostname else parts.scheme or "file"


class SourcesPanel(Table[SourceRow], Panel):
    """Each page that was read, and why each other one was skipped. Enter opens the stored page with what rests
    on it. Click a heading to sort by it."""

    NAME = "Sources"
    COLUMNS = (
        Column("#", 3, right=True, order=lambda row: (bool(row.skipped), row.number or math.inf)),
        Column("Title", order=lambda row: row.title.casefold()),
        Column("Site", 16, order=lambda row: site_of(row.url)),
        Column("Tier", 9, order=lambda row: TIERS.index(row.tier)),
        Column("Date", 7, order=lambda row: row.published),
        Column("Claims", 7, right=True, order=lambda row: -row.claims),
    )
    BINDINGS = [
        shown("sources.sort", "o", "order", "sort", "Sort by the next column"),
        hidden("sources.reverse", "O", "reverse", "reverse", "Reverse the order"),
    ]

    @dataclass
    class Opened(Message):
        row: SourceRow

    def __init__(self) -> None:
        super().__init__(NONE_YET)
        self.rows: list[SourceRow] = []
        self.wanted = ""
        self.sorted_by = self.COLUMNS[0]

    def show(self, watcher: RunWatcher) -> None:
        self.rows = list(watcher.displayed.sources.values())
        longest = max((cell_len(site_of(row.url)) for row in self.rows), default=0)
        self.fitted["Site"] = max(len("Site▲"), min(longest, max(16, self.width // 5)))
        self.filter_by(self.wanted)

    def filter_by(self, wanted: str) -> None:
        """Shows only the rows that have all of these words."""
        self.wanted, words = wanted, wanted.casefold().split()
        self.empty = "No source has those words. Press / to change them." if words else NONE_YET
        self.fill([row for row in self.rows if all(word in searched_text(row) for word in words)])
        skipped = sum(bool(row.skipped) for row in self.items)
        tally = dotted(words and f"“{wanted}”", f"{len(self.items) - skipped} read", skipped and f"{skipped} skipped")
        self.set_footer(line(tally if self.rows else ""))

    def key(self, item: SourceRow) -> Hashable:
        return item.url

    def cells(self, item: SourceRow) -> list[Content]:
        title, site = item.title or item.url, line(site_of(item.url), MUTED)
        if item.skipped:
            return [line("-", MUTED), line(title, MUTED), site, line(f"skipped: {item.skipped}", WARN)]
        tier = line(item.tier or "", GOOD if item.tier == "primary" else "")
        claims = line(item.claims, "" if item.claims else MUTED)
        return [line(item.number or "…", MUTED), line(title), site, tier, line(item.published[:7], MUTED), claims]

    def action_order(self) -> None:
        self.sort(self.COLUMNS[(self.COLUMNS.index(self.sorted_by) + 1) % len(self.COLUMNS)])

    def action_reverse(self) -> None:
        self.sort(self.sorted_by or self.COLUMNS[0])

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.stop()
        self.post_message(self.Opened(message.item))


def searched_text(row: SourceRow) -> str:
    state = f"skipped {row.skipped}" if row.skipped else row.tier
    return f"{row.title} {row.url} {state} {row.published}".casefold()
