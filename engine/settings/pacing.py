"""Takes turns at a host or a search provider, together with all other runs on this machine."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from engine.settings.folders import data_folder
from store.records.base import digest

POLL_SECONDS = 0.02
SLOT_SECONDS = 300  # A run that was suspended with Ctrl-Z keeps its slots, and is waited for no longer.
KEPT_SECONDS = 86_400  # No rest lasts longer, so older files say nothing.


class Resting(Exception):
    """The server is being left alone. The message says why."""


class History(msgspec.Struct):
    """What the runs know of one server, in seconds since the epoch."""

    starts: list[float] = []
    paused_until: float = 0  # Requests wait for this.
    rests_until: float = 0  # Requests fail until this.
    rests_because: str = ""


def pacing_folder() -> Path:
    return data_folder() / "pacing"


class Pace:
    """The rate limit of one server. Where Footnote's folder cannot be written, it holds for this run alone."""

    def __init__(self, server: str, at_once: int) -> None:
        self.path = pacing_folder() / digest(server)[:16]  # A hash, so that the folder names no site.
        self.at_once = at_once  # It may be lowered, and raised again up to this.
        self.rate: tuple[int, float] = (1, 0)  # Requests in so many seconds.
        self._history = History()
        self._queue, self._slots = asyncio.Lock(), asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def turn(self, patience: float = float("inf")) -> AsyncIterator[float]:
        """Waits until a request may start, and gives that time. Raises `Resting`.

        No turn is booked ahead, so a run that is cancelled or killed holds up no other.
        """
        async with self._slots:
            with ExitStack() as slot:
                async with self._queue:
                    due = time.monotonic() + SLOT_SECONDS
                    while not self._take_slot(slot) and time.monotonic() < due:
                        await asyncio.sleep(POLL_SECONDS)
                    while wait := self._start(now := time.time()):
                        if wait > patience:
                            raise Resting(f"the site allows no further page for {wait:.0f} s")
                        await asyncio.sleep(wait)
                yield now

    def give_back(self, start: float) -> None:
        """Takes a request that never arrived out of the count."""
        with self._shared() as history:
            history.starts = [each for each in history.starts if each != start]

    def pause(self, seconds: float) -> None:
        with self._shared() as history:
            history.paused_until = max(history.paused_until, time.time() + seconds)

    def rest(self, seconds: float, reason: str) -> None:
        with self._shared() as history:
            history.rests_until, history.rests_because = time.time() + min(seconds, KEPT_SECONDS), reason

    def _start(self, now: float) -> float:
        """Counts a request and gives 0, or gives the seconds until one may start."""
        most, seconds = self.rate
        with self._shared() as history:
            if now < history.rests_until:
                raise Resting(history.rests_because)
            history.starts = [start for start in history.starts if now - seconds < start < now + 1]
            free = history.starts[-most] + seconds if len(history.starts) >= most and seconds else now
            if (wait := max(free, history.paused_until) - now) > 0:
                return wait
            history.starts.append(now)
        return 0

    def _take_slot(self, holder: ExitStack) -> bool:
        for number in range(self.at_once):
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                holder.enter_context(FileLock(self.path.with_suffix(f".{number}"), timeout=0))
            except Timeout:
                continue
            except OSError:
                pass
            return True
        return False

    @contextmanager
    def _shared(self) -> Iterator[History]:
        with ExitStack() as held:
            with suppress(OSError, msgspec.DecodeError):
                held.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=1))
                self._history = msgspec.json.decode(self.path.read_bytes(), type=History)
            yield self._history
            with suppress(OSError):
                self.path.write_bytes(msgspec.json.encode(self._history))


def forget_old_paces() -> None:
    """Removes the files of servers that no run has asked for a day."""
    for path in pacing_folder().glob("*"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
