"""The Log panel, which shows a run's steps and warnings."""

from textual.content import Content

from tui.formatting import MUTED, WARN, line
from tui.panels.base import Panel
from tui.progress import Level
from tui.watcher import RunWatcher
from tui.widgets.lines import TextView
from tui.widgets.wrap import wrap

LEVEL_STYLES: dict[Level, tuple[str, str]] = {"step": ("▸ ", ""), "info": ("  ", MUTED), "warning": ("! ", WARN)}


class LogPanel(TextView, Panel):
    """The steps of the run, its warnings, and why it stopped."""

    NAME = "Log"
    FOLLOWS_END = True
    entries: list[tuple[Level, str]] = []

    def show(self, watcher: RunWatcher) -> None:
        if watcher.displayed.log != self.entries:
            self.entries = list(watcher.displayed.log)
            self.reflow()

    def lay_out(self, width: int) -> list[Content]:
        rows = []
        for level, text in self.entries:
            sign, style = LEVEL_STYLES[level]
            rows += wrap(line(text, style), width, Content.styled(sign, style or MUTED))
        return rows or [line("Nothing has happened yet.", MUTED)]
