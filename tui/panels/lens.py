"""The lens: a verdict and its reason, the source, and the quote in its stored page."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from engine.api.views import quote_link
from store.records.evidence import Quote, Source
from tui.bindings import hidden, shown
from tui.external import copy, open_link
from tui.formatting import ACCENT, BAD, MUTED, WARN, dotted, line
from tui.panels.page import PageView
from tui.panels.sources import site_of
from tui.text import printable
from tui.widgets.lines import TextView
from tui.widgets.wrap import fit, spread, wrap

TALL_CAPTION = 4  # A caption of fewer lines gives the source one.
LENS_KEYS = [
    shown("lens.quote", "right,l", "lens('turn', 1)", "quotes", "See the next or previous quote", key_display="←→"),
    Binding("left", "lens('turn', -1)", show=False),
    shown("lens.browser", "o", "lens('browse')", "open", "Open the source at the quote, or a PDF at the page"),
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
        title = Content.assemble(
            (f"[{source.number}] " * bool(source.number), f"bold {ACCENT}"), line(page.title or page.url, "bold")
        )
        facts = dotted(
            site_of(page.url), source.number and source.tier, page.published or "undated", number and f"p. {number}"
        )
        by_ocr = bool(self.quote and page.ocr and (number or 1) in page.ocr)
        warnings = ("distrusted " * source.distrusted, BAD), ("read by OCR " * by_ocr, WARN)
        about = Content.assemble(*warnings, line(facts, MUTED))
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
        title = dotted("Lens", len(self.quotes) > 1 and f"quote {self.quote_index + 1} of {len(self.quotes)}")
        if title != self.border_title:
            self.border_title = title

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
        """Opens the source. A PDF opens at the page in the lens: the quote's unless the user has read on."""
        if self.source:
            page = self.source.page
            number = page.text.count("\f", 0, self.page.place) + 1 if page.paged else None
            open_link(self.app, quote_link(page.url, "", number) if number else self.link, number)
