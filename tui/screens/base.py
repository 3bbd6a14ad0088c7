"""What the screens share."""

import functools
import sqlite3
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from textual.containers import Container
from textual.dom import DOMNode
from textual.geometry import Region
from textual.reactive import Reactive
from textual.screen import ModalScreen, Screen
from textual.strip import Strip
from textual.widget import Widget

from engine.errors import FootnoteError
from store.errors import StoreError

if TYPE_CHECKING:
    from tui.app import Footnote

P = ParamSpec("P")
N = TypeVar("N", bound=DOMNode)
T = TypeVar("T")
WIDE = 110  # Columns from which panels stand side by side.
EXPECTED = (FootnoteError, StoreError, sqlite3.Error, OSError)


class Page(Screen[T]):
    """A whole screen. Its docstring is its help, and its bindings that have an id are its commands."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # The two widgets concerned repaint themselves.
    if TYPE_CHECKING:
        app: Footnote


class Tiles(Container):
    """A container that its children cover, so that drawing it would be wasted."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class Dialog(ModalScreen[T]):
    if TYPE_CHECKING:
        app: Footnote


def task(method: Callable[Concatenate[N, P], Awaitable[Any]]) -> Callable[Concatenate[N, P], None]:
    """Run a method beside the app, where it can wait for dialogs and threads. Its failure is told, not fatal."""

    @functools.wraps(method)
    def start(node: N, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def attempt() -> None:
            try:
                await method(node, *args, **kwargs)
            except EXPECTED as error:
                node.app.notify(str(error), severity="error", timeout=10)
            except Exception as error:
                node.app.notify(f"{type(error).__name__}: {error}", title="A fault in Footnote", severity="error")

        node.run_worker(attempt, name=method.__name__)  # type: ignore[arg-type]

    del start.__wrapped__  # Textual would take it for the coroutine.
    return start
