"""Parsing on a thread that ends when nobody waits for it. A large file takes a minute, and no thread can be killed."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
UNWANTED: ContextVar[Callable[[], bool]] = ContextVar("unwanted", default=lambda: False)


class ReadingStopped(Exception):
    """Says nothing of the document, which may be read another time."""


def stop_if_unwanted() -> None:
    """For the long loops of a parser."""
    if UNWANTED.get()():
        raise ReadingStopped


async def on_thread(
    job: Callable[[], T], threads: Executor | None = None, must_stop: Callable[[], bool] = lambda: False
) -> T:
    """The job is stopped once this is cancelled, or `must_stop` says so."""
    left, context = threading.Event(), copy_context()
    context.run(UNWANTED.set, lambda: left.is_set() or must_stop())

    def run() -> T:
        try:
            return context.run(job)
        except StopIteration as error:  # A future cannot carry it, and whoever waits would wait for ever.
            raise RuntimeError("an iterator ran out") from error

    try:
        return await asyncio.get_running_loop().run_in_executor(threads, run)
    finally:
        left.set()
