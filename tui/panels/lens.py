"""The lens: a verdict and its reason, the source, and the quote in its stored page."""

import asyncio
from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from engine.api.pages import frame_of, passage_spans
from engine.api.views import quote_link
from store.records.dossier import Dossier
from store.records.evidence import Quote, Source
from store.records.report import Statement
from store.records.run import Run
from tui.base import BaseApp
from tui.bindings import hidden, shown
from tui.dialogs.adding import SelectBar, add_to_report
from tui.external import copy, open_link
from tui.formatting import ACCENT, BAD, MUTED, WARN, dotted, line
from tui.panels.sources import site_of
from tui.text import printable
from tui.threads import background
from tui.widgets.lines import TextView
from tui.widgets.page import PageView
from tui.widgets.wrap import fit, spread, wrap

TALL_CAPTION = 4  # A caption of fewer lines gives the source one.
FRAME_DELAY = 0.15  # Seconds on one quote before its frame is looked up, which parses the whole page.
LENS_KEYS = [
    shown("lens.quote", "right,l", "lens('turn', 1)", "quotes", "See the next or previous quote", key_display="←→"),
    Binding("left", "lens('turn', -1)", show=False),
    shown("lens.browser", "o", "lens('browse')", "open", "Open the source at the quote, or a PDF at the page"),
    shown("lens.select", "a", "lens('select')", "add", "Select a passage of this page, and add it to a report"),
    hidden("copy.quote", "Y", "lens('copy')", "copy the quote", "Copy the quote with its link"),
]


class Caption(TextView, can_focus=False):
    verdict = Content()
    source: Source | None = None
    quote: Quote | None = None
    frame: tuple[tuple[str, ...], str] = ((), "")  # The quote's headings, and the label that sets it apart.
    by_model = False  # Whether a model may have written the source's note.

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
        headings, apart = self.frame
        title = Content.assemble(
            (f"[{source.number}] " * bool(source.number), f"bold {ACCENT}"),
            line(page.title or page.url, "bold"),
            *(Content(" ") + line(f"› {heading}", MUTED) for heading in headings[-2:]),
        )
        tier = source.number and source.tier
        facts = dotted(site_of(page.url), tier, page.published or "undated", number and f"p. {number}")
        by_ocr = bool(self.quote and page.ocr and (number or 1) in page.ocr)
        warnings = (
            line("distrusted" * source.distrusted, BAD),
            line(apart and f"set apart as “{apart[:24]}”", WARN),
            line("read by OCR" * by_ocr, WARN),
        )
        about = Content(" ").join(filter(None, (*warnings, line(facts, MUTED))))
        if self.height < TALL_CAPTION:
            return [spread(title, about, width)]
        note = source.note and f"· {'unchecked: ' * (self.by_model and not source.own)}{source.note}"
        return [fit(title, width), fit(Content.assemble(about, " ", line(note, MUTED)), width)]


class Lens(Vertical):
    app: BaseApp

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Lens"
        self.caption, self.page = Caption(), PageView()
        self.sources: Mapping[int, Source] = {}
        self.quotes: Sequence[Quote] = ()
        self.quote_index = 0
        self.cited: int | None = None
        self.run: Run | None = None  # Whose report a selected passage is added to,
        self.after: Statement | None = None  # and where.
        self.frames: dict[Quote | None, tuple[tuple[str, ...], str]] = {}
        self.frame_timer: Timer | None = None

    def use(self, dossier: Dossier) -> None:
        self.sources, self.run, self.frames = dossier.sources, dossier.run, {}
        self.caption.by_model = dossier.run.options.model != "none"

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
        self.caption.frame = self.frames.get(self.quote, ((), ""))
        self.caption.reflow()
        if self.frame_timer:
            self.frame_timer.stop()
        if self.quote and self.quote not in self.frames and self.is_mounted:
            self.frame_timer = self.set_timer(FRAME_DELAY, self.find_frame)
        self.page.show(self.source, self.quote)
        title = dotted("Lens", len(self.quotes) > 1 and f"quote {self.quote_index + 1} of {len(self.quotes)}")
        if title != self.border_title:
            self.border_title = title

    @background
    async def find_frame(self) -> None:
        if (quote := self.quote) and (source := self.source):
            self.frames[quote] = await asyncio.to_thread(frame_of, source.page, quote)
            if quote == self.quote:
                self.caption.frame = self.frames[quote]
                self.caption.reflow()

    @background
    async def select(self) -> None:
        """Lets the user select a passage of the page, and adds it to a report."""
        if not (source := self.source):
            return
        screen, focused, after = self.screen, self.screen.focused, self.after
        screen.set_focus(self.page)  # In a small window that enlarges it.
        if not ((spans := await asyncio.to_thread(passage_spans, source.page)) and screen.is_active):
            return
        span = await self.app.push_screen_wait(SelectBar(self.page, spans)) if source is self.source else None
        self.page.quote = self.quote
        self.page.redraw()
        screen.set_focus(focused)
        if span:
            from engine.api.reports import ChosenPassage

            await add_to_report(self.app, ChosenPassage(source, *span), self.run, after)

    def can(self, what: object) -> bool:
        return bool({"turn": len(self.quotes) > 1, "copy": self.quote}.get(str(what), self.source))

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
