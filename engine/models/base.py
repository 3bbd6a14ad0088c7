"""What the engine asks of a model, whoever serves it."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from engine.models.prices import Price
from store.records.base import Record
from store.records.usage import Usage

CUT_OFF = "the reply was cut short at its token limit"


class Prompt(Record, frozen=True):
    system: str  # The stable part, which a server may cache.
    user: str
    max_tokens: int  # Thinking included.
    schema: dict[str, Any] | None = None
    effort: Literal["low", "medium", "high"] = "low"
    # In a conversation, the messages before `user`, which are in turn the user's and the model's. They may be cached.
    earlier: tuple[str, ...] | None = None

    @property
    def messages(self) -> list[dict[str, Any]]:
        texts = enumerate((*(self.earlier or ()), self.user))
        return [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in texts]


class Reply(Record, frozen=True):
    text: str
    usage: Usage


class ModelFailed(Exception):
    """This call gave no usable reply, after any retries. The step is then done without a model."""

    def __init__(self, reason: str, usage: Usage | None = None) -> None:
        super().__init__(reason)
        self.usage = usage or Usage()


class RequestRefused(ModelFailed):
    """The server turned the request down, which may be for its content or may be so for every request."""

    def __init__(self, reason: str, status: int, if_lasting: str) -> None:
        super().__init__(reason)
        self.status, self.if_lasting = status, if_lasting


class Late(ModelFailed):
    """No whole reply came in time."""


class BrokenReply(ModelFailed):
    """A reply broke off after it was billed. Another attempt may work, and needs a reservation of its own."""


class Model(Protocol):
    name: str  # As `--model` spells it.
    price: Price | None  # Known once `context_tokens` has answered.

    async def context_tokens(self) -> int:
        """How many tokens a prompt and its reply may have together."""

    async def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        """Gives the reply, and calls `on_text` with all the text so far as it streams.

        Raises `ModelFailed`; `RunPaused` for a refused key, a spent account or a server that is not
        there or stays overloaded; `BadInput` for a model that the server does not have.
        """

    async def aclose(self) -> None: ...
