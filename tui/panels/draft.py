"""The Draft panel, which shows the report as it is written."""

from functools import lru_cache

from textual.content import Content

from tui.formatting import ACCENT, MUTED, line, lines
from tui.panels.base import Panel
from tui.watcher import RunWatcher
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap


class DraftPanel(TextView, Panel):
    """The report as a model writes it. Nothing here has been checked yet: the gates may change or strike it."""

    NAME = "Draft"
    FOLLOWS_END = True
    parts: list[tuple[str, str]] = []

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return bool(watcher.latest.draft)

    def show(self, watcher: RunWatcher) -> None:
        parts = [part for _, part in sorted(watcher.displayed.draft.items())]
        self.set_footer(line("not checked"))
        if parts != self.parts:
            self.parts = parts
            self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        rows = []
        for heading, text in self.parts:
            rows += paragraph_lines(" ".join(heading.split()), f"bold {ACCENT}", width)
            rows += [row for paragraph in text.strip().split("\n") for row in paragraph_lines(paragraph, "", width)]
            rows.append(Content())
        return rows or [line("Nothing is written yet.", MUTED)]


@lru_cache(maxsize=1024)
def paragraph_lines(text: str, style: str, width: int) -> list[Content]:
    return wrap(lines(text, style), width)
