"""Runs slow work beside the app, so that keys are still answered."""

import asyncio
import functools
import sqlite3
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode

from engine.errors import FootnoteError
from store.database import Database, open_database
from store.errors import StoreError

P = ParamSpec("P")
N = TypeVar("N", bound=DOMNode)
T = TypeVar("T")
AsyncWork = Callable[[Database], Coroutine[Any, Any, T]]
EXPECTED_ERRORS = (FootnoteError, StoreError, sqlite3.Error, OSError)
POLL_SECONDS = 0.1


def background(method: Callable[Concatenate[N, P], Awaitable[Any]]) -> Callable[Concatenate[N, P], None]:
    """Runs a method as a worker, where it can wait for dialogs and threads. Its failure becomes a notification."""

    @functools.wraps(method)
    def start(node: N, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def attempt() -> None:
            try:
                await method(node, *args, **kwargs)
            except EXPECTED_ERRORS as error:
                node.app.notify(str(error), severity="error", timeout=10)
            except Exception as error:
                node.app.notify(f"{type(error).__name__}: {error}", title="A fault in Footnote", severity="error")

        node.run_worker(attempt, name=method.__name__)  # type: ignore[arg-type]

    del start.__wrapped__  # Textual would take it for the coroutine.
    return start


async def in_thread(path: Path, work: Callable[[Database], T]) -> T:
    def with_own_connection() -> T:
        with closing(open_database(path)) as db:
            return work(db)

    return await asyncio.to_thread(with_own_connection)


async def in_cancellable_thread(path: Path, work: AsyncWork[T], stop: threading.Event | None = None) -> T | None:
    """Runs a coroutine on a thread. Setting `stop` cancels it, and gives None once it has cleaned up.

    Cancelling the caller stops it too, so that quitting does not wait for a model.
    """
    stop = stop or threading.Event()

    async def until_stopped(db: Database) -> T | None:
        working = asyncio.ensure_future(work(db))
        while not working.done() and not stop.is_set():
            await asyncio.wait([working], timeout=POLL_SECONDS)
        working.cancel()
        await asyncio.wait([working])
        return None if working.cancelled() else working.result()

    try:
        return await in_thread(path, lambda db: asyncio.run(until_stopped(db)))
    finally:
        stop.set()
