"""The Log panel."""

from textual.content import Content

from tui.panels.base import Panel
from tui.progress import Level
from tui.watch import Watch
from tui.widgets.lines import Prose
from tui.widgets.wrap import wrap
from tui.words import MUTED, WARN, line

LOOKS: dict[Level, tuple[str, str]] = {"step": ("▸ ", ""), "info": ("  ", MUTED), "warning": ("! ", WARN)}


class LogPanel(Prose, Panel):
    """The steps of the run, its warnings, and why it stopped."""

    NAME = "Log"
    FOLLOWS = True
    entries: list[tuple[Level, str]] = []

    def show(self, watch: Watch) -> None:
        if watch.shown.log != self.entries:
            self.entries = list(watch.shown.log)
            self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        rows = []
        for level, text in self.entries:
            sign, style = LOOKS[level]
            rows += wrap(line(text, style), width, Content.styled(sign, style or MUTED))
        return rows or [line("Nothing has happened yet.", MUTED)]
