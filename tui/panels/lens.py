"""The lens: a verdict and its reason, the source, and the quote in its stored page."""

import webbrowser
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from engine.api.views import quote_link
from store.records.evidence import Quote, Source
from tui.bindings import hidden, shown
from tui.external import copy
from tui.formatting import ACCENT, BAD, MUTED, dotted, line
from tui.panels.page import PageView
from tui.panels.sources import site_of
from tui.text import printable
from tui.widgets.lines import TextView
from tui.widgets.wrap import fit, spread, wrap

# The system opens a file with its own program, and would run some kinds.
OPENED_FILES = (".html", ".htm", ".pdf", ".txt", ".md", ".docx", ".xlsx", ".pptx", ".csv")
TALL_CAPTION = 4  # A caption of fewer lines gives the source one.
LENS_KEYS = [
    shown("lens.quote", "right,l", "lens('turn', 1)", "quotes", "See the next or previous quote", key_display="←→"),
    Binding("left", "lens('turn', -1)", show=False),
    shown("lens.browser", "o", "lens('browse')", "browser", "Open the page in a browser, at the quote"),
    hidden("copy.quote", "Y", "lens('copy')", "copy the quote", "Copy the quote with its link"),
]


class Caption(TextView, can_focus=False):
    verdict = Content()
    source: Source | None = None
    quote: Quote | None = None

    def lay_out(self, width: int) -> list[Content]:
        """Fits the verdict and the source into a fixed height, so that a step needs no new layout."""
        source = self.source_lines(width)
        verdict, room = wrap(self.verdict, width) if self.verdict else [], max(1, self.height - len(source))
        if len(verdict) > room:
            verdict[room - 1 :] = [fit(Content(" ").join(verdict[room - 1 :]), width)]
        return verdict + source

    def source_lines(self, width: int) -> list[Content]:
        if not (source := self.source):
            return []
        page, number = source.page, self.quote and self.quote.page
        title = Content.assemble((f"[{source.number}] ", f"bold {ACCENT}"), line(page.title or page.url, "bold"))
        facts = dotted(site_of(page.url), source.tier, page.published or "undated", number and f"p. {number}")
        about = Content.styled("distrusted " * source.distrusted, BAD) + line(facts, MUTED)
        if self.height < TALL_CAPTION:
            return [spread(title, about, width)]
        return [
            fit(title, width),
            fit(about + Content.styled(" · " * bool(source.note), MUTED) + line(source.note, MUTED), width),
        ]


class Lens(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Lens"
        self.caption, self.page = Caption(), PageView()
        self.sources: Mapping[int, Source] = {}
        self.quotes: Sequence[Quote] = ()
        self.quote_index = 0
        self.cited: int | None = None

    def compose(self) -> ComposeResult:
        yield self.caption
        yield self.page

    @property
    def quote(self) -> Quote | None:
        return self.quotes[self.quote_index] if self.quotes else None

    @property
    def source(self) -> Source | None:
        return self.sources.get(self.quote.source if self.quote else self.cited or 0)

    def show(self, verdict: Content, quotes: Sequence[Quote], cited: int | None = None) -> None:
        """Shows a verdict with its first quote, or with no quote the top of the `cited` source."""
        self.caption.verdict, self.quotes, self.cited, self.quote_index = verdict, quotes, cited, 0
        self.turn(0)

    def turn(self, by: int) -> None:
        self.quote_index = (self.quote_index + by) % max(1, len(self.quotes))
        self.caption.source, self.caption.quote = self.source, self.quote
        self.caption.reflow()
        self.page.show(self.source, self.quote)
        place = f"quote {self.quote_index + 1} of {len(self.quotes)}" if len(self.quotes) > 1 else ""
        if place != (self.border_subtitle or ""):
            self.border_subtitle = place

    def can(self, what: object) -> bool:
        return bool({"turn": len(self.quotes) > 1, "copy": self.quote, "browse": self.source}[str(what)])

    @property
    def link(self) -> str:
        url = self.source.page.url if self.source else ""
        return quote_link(url, self.quote.text, self.quote.page) if self.quote else url

    def copy(self) -> None:
        if self.quote:
            copy(self.app, printable(f"“{self.quote.text}”\n{self.link}"), "the quote and its link")

    def browse(self) -> None:
        link, parts = self.link, urlsplit(self.link)
        document = parts.scheme == "file" and Path(unquote(parts.path)).suffix.lower() in OPENED_FILES
        if not (document or parts.scheme in ("http", "https")):
            self.app.notify("This source has no page for a browser. Its stored text is in the lens.")
            return

        def open_or_copy() -> None:
            if not webbrowser.open(link):
                self.app.call_from_thread(copy, self.app, link, "the link, since no browser opened")

        self.run_worker(open_or_copy, thread=True, exit_on_error=False)
