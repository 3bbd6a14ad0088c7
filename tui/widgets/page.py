"""A stored page, with a quote highlighted in it."""

import re
from bisect import bisect_left, bisect_right

from textual.binding import Binding
from textual.content import Content, Span

from store.records.evidence import Quote, Source
from tui.formatting import ACCENT, MUTED
from tui.text import CONTROL
from tui.widgets.lines import LineView
from tui.widgets.wrap import line_spans

REACH = 4_000  # Characters laid out on each side of what is looked at. A page may have millions.
LINE = re.compile(r"[^\n\f]+|(?<=[\n\f])(?=[\n\f])")


class PageView(LineView):
    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.quote: Quote | None = None
        self.spans: list[tuple[int, int, bool]] = []  # Each line's place in the text, and whether it is a heading.
        self.edges = (False, False)  # Whether the page goes on above and below those lines.
        self.moving = False
        self.matches: list[tuple[int, int]] = []
        self.current_match = -1
        self.subject = (0, 0)  # The part of the text that was last brought into view.

    def show(self, source: Source | None, quote: Quote | None) -> None:
        self.text, self.quote = source.page.text if source else "", quote
        self.scroll_to_quote()

    def resized(self) -> None:
        self.centre(*self.subject)

    def scroll_to_quote(self) -> None:
        self.centre(*((self.quote.start, self.quote.end) if self.quote else (0, 0)))

    def centre(self, start: int, end: int) -> None:
        self.subject = start, end
        self.lay_out_around(start)
        first, last = self.row_at(start), self.row_at(end - 1)
        self.move(first - max(0, (self.height - (last - first + 1)) // 2))

    @property
    def place(self) -> int:
        """Where in the text the user is: at the quote or the match while it is in view, or else at the middle row."""
        if not (rows := self.spans[self.top : self.top + self.height]):
            return self.subject[0]
        return self.subject[0] if rows[0][0] <= self.subject[0] <= rows[-1][1] else rows[len(rows) // 2][0]

    def find(self, pattern: re.Pattern[str] | None) -> tuple[int, int]:
        self.matches = [match.span() for match in pattern.finditer(self.text)] if pattern else []
        self.redraw()
        return bisect_left(self.matches, (self.place, 0)), len(self.matches)

    def go_to_match(self, index: int) -> None:
        self.current_match = index
        self.centre(*self.matches[index])

    def lay_out_around(self, offset: int) -> None:
        reach = max(REACH, self.width * self.height * 2)
        start, end = max(0, offset - reach), offset + reach
        start = self.text.rfind("\n", max(0, start - REACH), start) + 1 or (start if start > REACH else 0)
        self.spans = [
            (match.start() + first, match.start() + last, match[0].startswith("#"))
            for match in (LINE.finditer(self.text, start, end) if self.width > 0 else ())
            for first, last in line_spans(without_controls(match[0]), self.width - 2)
        ]
        self.edges = (start > 0, end < len(self.text))
        self.set_length(len(self.spans))

    def row_at(self, offset: int) -> int:
        return max((row for row, (start, *_) in enumerate(self.spans) if start <= offset), default=0)

    def move(self, row: int) -> None:
        self.moving = True
        self.jump_to(row)
        self.moving = False
        self.redraw()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self.spans and not self.moving:
            before, after = self.edges
            if (before and self.top == 0) or (after and self.top >= self.max_scroll_y):
                self.call_later(self.extend_layout)

    def action_scroll_home(self) -> None:
        self.centre(0, 0)

    def action_scroll_end(self) -> None:
        self.centre(len(self.text), len(self.text))

    def extend_layout(self) -> None:
        offset = self.spans[min(self.top, len(self.spans) - 1)][0] if self.spans else 0
        self.lay_out_around(offset)
        self.move(self.row_at(offset))

    def line_at(self, y: int) -> Content:
        if self.top + y >= len(self.spans):
            return Content()
        start, end, heading = self.spans[self.top + y]
        text = without_controls(self.text[start:end])
        spans = [Span(0, len(text), "bold" if heading else MUTED if self.quote else "")]
        quoted = self.quote is not None and self.quote.start < end and start < self.quote.end
        if self.quote and quoted:
            spans.append(Span(max(0, self.quote.start - start), min(end, self.quote.end) - start, "mark"))
        first = bisect_right(self.matches, start, key=lambda match: match[1])
        for index in range(first, bisect_left(self.matches, (end, 0))):
            left, right = self.matches[index]
            style = "current match" if index == self.current_match else "match"
            spans.append(Span(max(0, left - start), min(end, right) - start, style))
        return Content.assemble(("▌", ACCENT) if quoted else " ", Content(text, spans))


def without_controls(text: str) -> str:
    """Turns control characters into spaces, one for one, so that a quote's offsets hold."""
    return CONTROL.sub(" ", text).replace("\t", " ")
