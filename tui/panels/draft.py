"""The Draft panel."""

from functools import lru_cache

from textual.content import Content

from tui.panels.base import Panel
from tui.watch import Watch
from tui.widgets.lines import Prose
from tui.widgets.wrap import wrap
from tui.words import ACCENT, MUTED, line, lines


class DraftPanel(Prose, Panel):
    """The report as a model writes it. Nothing here has been checked yet: the gates may change or strike it."""

    NAME = "Draft"
    FOLLOWS = True
    parts: list[tuple[str, str]] = []

    @classmethod
    def applies(cls, watch: Watch) -> bool:
        return bool(watch.latest.draft)

    def show(self, watch: Watch) -> None:
        parts = [part for _, part in sorted(watch.shown.draft.items())]
        self.set_footing(line("not checked"))
        if parts != self.parts:
            self.parts = parts
            self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        rows = [row for heading, text in self.parts for row in part_lines(heading, text, width)]
        return rows or [line("Nothing is written yet.", MUTED)]


@lru_cache(maxsize=32)
def part_lines(heading: str, text: str, width: int) -> list[Content]:
    return [*wrap(line(heading, f"bold {ACCENT}"), width), *wrap(lines(text.strip()), width), Content()]
