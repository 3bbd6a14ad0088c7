"""What all model clients share: which failures are tried again, for how long, and what they cost."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from engine.endpoints import retry_after
from engine.errors import BadInput, RunPaused
from engine.keys import VARIABLES, how_to_set
from engine.models.base import ModelFailed
from engine.models.names import SERVERS, ModelName
from store.records.usage import Usage

T = TypeVar("T")
ATTEMPTS = 4
BUSY_ATTEMPTS = 7  # About half a minute: a spell of overload lasts longer than a dropped connection.
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
LOOK_UP_SECONDS = 10  # For asking a server what its model can do.


class Transient(ModelFailed):
    """Another attempt may work."""

    attempts = ATTEMPTS

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class Busy(Transient):
    """The server is overloaded, or the account is rate-limited."""

    attempts = BUSY_ATTEMPTS


class Unreachable(Transient):
    """No connection was made."""

    def __init__(self, model: ModelName) -> None:
        advice = f"Check that it is running, the network and {SERVERS[model.provider][0]}"
        super().__init__(f"Cannot reach {model.text} at {model.url}. {advice}, or use --model none.")


@dataclass(slots=True)
class Meter:
    """What an attempt has used so far. It outlives an attempt that fails or is cut off."""

    usage: Usage = field(default_factory=Usage)


async def persist(attempt: Callable[[Meter], Awaitable[T]], seconds: float) -> tuple[T, Usage]:
    """The result of the first attempt that works, and what all of them used."""
    meters: list[Meter] = []

    def used() -> Usage:
        return sum((meter.usage for meter in meters), Usage())

    try:
        async with asyncio.timeout(seconds):
            while True:
                meters.append(Meter())
                try:
                    return await attempt(meters[-1]), used()
                except Transient as error:
                    backoff = FIRST_WAIT * 2 ** (len(meters) - 1) * random.uniform(0.75, 1.25)
                    wait = backoff if error.wait is None else error.wait
                    if len(meters) >= error.attempts or wait > min(LONGEST_WAIT, seconds):
                        raise
                    await asyncio.sleep(wait)
    except TimeoutError as error:
        raise ModelFailed(f"no reply within limits.model_seconds ({seconds:g} s)", used()) from error
    except Unreachable as error:
        raise RunPaused(str(error)) from error
    except ModelFailed as error:
        error.usage = used()
        raise


def refusal(model: ModelName, status: int, message: str, headers: Mapping[str, str]) -> Exception:
    """What an HTTP error means for the run."""
    said = f"{status}: {message}" if message else str(status)
    if status in (401, 403):
        advice = how_to_set(model.provider) if model.provider in VARIABLES else "Sign in to the server"
        return RunPaused(f"{model.text} refused the key ({said}). {advice}, or use --model none.")
    if status == 402:
        return RunPaused(f"The account for {model.text} is at its limit ({said}). Raise it, or use --model none.")
    if status == 404:
        advice = f"Run `ollama pull {model.id}`" if model.provider == "ollama" else "Check the id and the URL"
        return BadInput(f"{model.url} has no model {model.id!r} ({said}). {advice}.")
    if status in (408, 409, 429) or status >= 500:
        wait = retry_after(headers)
        if cause := {429: "rate-limited", 503: "overloaded", 529: "overloaded"}.get(status):
            return Busy(f"{cause} ({said})", wait)
        return Transient(f"the server failed ({said})", wait)
    return ModelFailed(f"the request was refused ({said})")
