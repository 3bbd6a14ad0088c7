"""A run's events as lines on standard error."""

from collections.abc import Callable

from store.records import events
from tui.commands._output import note
from tui.summary import progress_line


def progress_printer() -> Callable[[events.Event], None]:
    plan_shown = ""

    def show(event: events.Event) -> None:
        nonlocal plan_shown
        line = progress_line(event)
        if isinstance(event, events.PlanMade):  # A step may change a plan in ways that these lines do not show.
            line, plan_shown = ("" if line == plan_shown else line), line
        if line:
            note(line)

    return show
