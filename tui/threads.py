"""Engine work, kept off the app's event loop."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from store.database import Database, open_database

T = TypeVar("T")
LOOK_SECONDS = 0.1


async def in_thread(path: Path, work: Callable[[Database], T]) -> T:
    def with_own_connection() -> T:
        with closing(open_database(path)) as db:
            return work(db)

    return await asyncio.to_thread(with_own_connection)


async def in_own_loop(path: Path, work: Callable[[Database], Coroutine[Any, Any, T]]) -> T:
    """Cancelling this cancels the work too, so that neither Esc nor quitting waits for a model."""
    unwanted = threading.Event()

    async def while_wanted(db: Database) -> T:
        working = asyncio.ensure_future(work(db))
        while not working.done() and not unwanted.is_set():
            await asyncio.wait([working], timeout=LOOK_SECONDS)
        working.cancel()
        return await working

    try:
        return await in_thread(path, lambda db: asyncio.run(while_wanted(db)))
    finally:
        unwanted.set()
