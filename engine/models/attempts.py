"""What all model clients share: which failures are tried again, for how long, and what they cost."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from engine.errors import BadInput, RunPaused
from engine.models.base import BrokenReply, Late, ModelFailed, RequestRefused
from engine.settings.http import retry_after
from engine.settings.keys import VARIABLES, how_to_set
from engine.settings.models import SERVERS, ModelName
from engine.settings.pacing import Pace
from store.records.usage import Usage

T = TypeVar("T")
AT_ONCE = 8
ATTEMPTS = 4
BUSY_ATTEMPTS = 7  # About half a minute: a spell of overload lasts longer than a dropped connection.
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
LOOK_UP_SECONDS = 10  # For asking a server what its model can do.


class Transient(ModelFailed):
    """A failure after which another attempt may work."""

    attempts = ATTEMPTS

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class ServerBusy(Transient):
    """The server is overloaded, or the account is rate-limited."""

    attempts = BUSY_ATTEMPTS


class NoConnection(Transient):
    def __init__(self, model: ModelName) -> None:
        advice = f"Check that it is running, the network and {SERVERS[model.provider][0]}"
        super().__init__(f"Cannot reach {model.text} at {model.url}. {advice}, or use --model none.")


@dataclass(slots=True)
class Meter:
    """What an attempt has used so far. It outlives an attempt that fails or is cut off."""

    usage: Usage = field(default_factory=Usage)


class ServerDown(RunPaused):
    def __init__(self, model: ModelName, cause: object) -> None:
        super().__init__(
            f"{model.text} gives no answer: {cause}. Resume the run when the server has recovered, "
            "or resume it with another --model."
        )


def backoff(failures: int) -> float:
    return float(FIRST_WAIT * 2 ** (failures - 1) * random.uniform(0.75, 1.25))


class Attempts:
    """Makes the calls of one model: a few at once, fewer while its server is busy, and again where that may help."""

    def __init__(self, model: ModelName, seconds: float, at_once: int = AT_ONCE) -> None:
        self.model, self.seconds, self.most_at_once = model, seconds, at_once
        self.pace = Pace(f"model {model.url} {model.id}", at_once)

    async def persist(self, attempt: Callable[[Meter], Awaitable[T]]) -> tuple[T, Usage]:
        """The result of the first attempt that works, and what it used. Waiting for a turn is off the deadline."""
        left, failures = self.seconds, 0
        while True:
            meter = Meter()
            try:
                async with self.pace.turn():
                    started = time.monotonic()
                    async with asyncio.timeout(left):
                        result = await attempt(meter)
            except TimeoutError as error:
                raise Late(f"no reply within limits.model_seconds ({self.seconds:g} s)", meter.usage) from error
            except Transient as error:
                failures += 1
                wait = backoff(failures) if error.wait is None else error.wait
                left -= time.monotonic() - started + wait
                if isinstance(error, ServerBusy):
                    self.slow_down(wait)
                if meter.usage.tokens:
                    raise BrokenReply(str(error), meter.usage) from error
                if failures >= error.attempts or wait > LONGEST_WAIT or left <= 0:
                    unreachable = isinstance(error, NoConnection)
                    raise RunPaused(str(error)) if unreachable else ServerDown(self.model, error) from error
                await asyncio.sleep(wait)
            except ModelFailed as error:
                error.usage = meter.usage
                raise
            else:
                self.pace.at_once = min(self.pace.at_once + 1, self.most_at_once)
                return result, meter.usage

    def slow_down(self, wait: float) -> None:
        """Halves the calls at once, and pauses every call to this model, also those of other runs."""
        self.pace.at_once = max(1, self.pace.at_once // 2)
        if wait <= LONGEST_WAIT:
            self.pace.pause(wait)


def refusal(model: ModelName, status: int, message: str, headers: Mapping[str, str]) -> Exception:
    """What an HTTP error means for the run."""
    said = f"{status}: {message}" if message else str(status)
    advice = how_to_set(model.provider) if model.provider in VARIABLES else "Sign in to the server"
    refused_key = f"{model.text} refused the key ({said}). {advice}, or use --model none."
    if status == 401:
        return RunPaused(refused_key)
    if status in (400, 403) and model.provider == "anthropic" and "workspace" in message.lower():
        remedy = "Name one with `footnote config set anthropic_workspace ID`, then resume the run"
        return RunPaused(f"The key for {model.text} needs a workspace ({said}). {remedy}.")
    if status == 402:
        return RunPaused(f"The account for {model.text} is at its limit ({said}). Raise it, or use --model none.")
    if status == 404:
        advice = f"Run `ollama pull {model.id}`" if model.provider == "ollama" else "Check the id and the URL"
        return BadInput(f"{model.url} has no model {model.id!r} ({said}). {advice}.")
    if status in (408, 409, 429) or status >= 500:
        wait = retry_after(headers)
        if cause := {429: "rate-limited", 503: "overloaded", 529: "overloaded"}.get(status):
            return ServerBusy(f"{cause} ({said})", wait)
        return Transient(f"the server failed ({said})", wait)
    lasting = refused_key
    if status != 403 and not re.search(r"(?i)\bkey\b|api_key", message):
        lasting = (
            f"{model.text} refuses every request ({said}). Check the key, the id and the URL, or use --model none."
        )
    return RequestRefused(f"the request was refused ({said})", status, lasting)
