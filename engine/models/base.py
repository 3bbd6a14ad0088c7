"""What the engine asks of a model, whoever serves it."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from store.records.base import Record
from store.records.usage import Usage


class Prompt(Record, frozen=True):
    system: str  # The stable part, which a server may cache.
    user: str
    max_tokens: int  # Thinking included.
    schema: dict[str, Any] | None = None
    effort: Literal["low", "medium", "high"] = "low"


class Reply(Record, frozen=True):
    text: str
    usage: Usage


class ModelFailed(Exception):
    """This call gave no usable reply, after any retries. The step is then done without a model."""

    def __init__(self, reason: str, usage: Usage | None = None) -> None:
        super().__init__(reason)
        self.usage = usage or Usage()


class Model(Protocol):
    name: str  # As `--model` spells it.

    async def context_tokens(self) -> int:
        """How many tokens a prompt and its reply may have together."""

    async def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        """Call `on_text` with all the text so far as it streams.

        Raises `ModelFailed`; `RunPaused` for a refused key, a spent account or a server that is not
        there; `BadInput` for a model that the server does not have.
        """

    async def aclose(self) -> None: ...
