"""A chat server reached over plain HTTP. A subclass says how to ask it and how to read its stream."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any

import httpx

from engine.models.attempts import LOOK_UP_SECONDS, Attempts, Meter, NoConnection, Transient, refusal
from engine.models.base import CUT_OFF, ModelFailed, Prompt, Reply
from engine.models.gateways import confirmed_price
from engine.models.prices import Price, billed
from engine.models.text import answer_in, system_with_schema, without_reasoning
from engine.models.tokens import tokens_in
from engine.settings.http import http_client
from engine.settings.keys import without_key
from engine.settings.models import ModelName
from store.records.options import Options

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Capacity:
    context_tokens: int
    slots: int  # Requests that the server works on at once.


LEAST = Capacity(4_096, slots=1)  # Ollama's least default, and LM Studio's.


@dataclass(slots=True)
class PartialReply:
    text: str = ""
    reasoning: str = ""
    finish: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


class ChatModel(ABC):
    def __init__(self, model: ModelName, key: str | None, options: Options) -> None:
        self.name = model.text
        self.model, self.key, self.options = model, key, options
        self.price: Price | None = None
        self._http: httpx.AsyncClient | None = None
        self._capacity: Capacity | None = None
        self.attempts = Attempts(model, options.limits.model_seconds)
        self._starting = asyncio.Lock()

    @abstractmethod
    async def measure(self) -> Capacity: ...

    @abstractmethod
    def request(self, prompt: Prompt, context_tokens: int) -> tuple[str, Json]:
        """The request's URL, and its body without the model and the messages."""

    @abstractmethod
    def read(self, chunk: Json, draft: PartialReply) -> None: ...

    def rejected(self, response: httpx.Response, body: Json) -> Exception:
        return refusal(self.model, response.status_code, self.message_in(response), response.headers)

    @property
    def http(self) -> httpx.AsyncClient:
        if self._http is None:
            self._http = http_client(
                self.model.url, headers={"Authorization": f"Bearer {self.key}"} if self.key else {}
            )
        return self._http

    async def context_tokens(self) -> int:
        async with self._starting:
            if self._capacity is None:
                try:
                    self._capacity, _ = await self.attempts.persist(lambda _: self.measure())
                except ModelFailed:  # The calls will name the fault, if it lasts.
                    self._capacity = LEAST
                self.price = await confirmed_price(self.model, self.key, self.options)
                self.attempts = Attempts(self.model, self.options.limits.model_seconds, self._capacity.slots)
            return self._capacity.context_tokens

    async def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        context = await self.context_tokens()
        draft, usage = await self.attempts.persist(lambda meter: self.attempt(prompt, context, meter, on_text))
        if draft.finish == "length":
            raise ModelFailed(CUT_OFF, usage)
        if draft.finish == "content_filter":
            raise ModelFailed("the model declined to answer", usage)
        if not (text := answer_in(draft.text, prompt)):
            raise ModelFailed("the reply was empty", usage)
        return Reply(text, usage)

    async def attempt(
        self, prompt: Prompt, context: int, meter: Meter, on_text: Callable[[str], None] | None
    ) -> PartialReply:
        system, draft, shown = system_with_schema(prompt), PartialReply(), ""
        url, body = self.request(prompt, context)
        messages = [{"role": "system", "content": system}, *prompt.messages]
        try:
            async with self.http.stream(
                "POST", url, json=body | {"model": self.model.id, "messages": messages}
            ) as reply:
                if not reply.is_success:
                    await reply.aread()
                    raise self.rejected(reply, body)
                async for chunk in chunks(reply):
                    if chunk.get("error"):
                        raise Transient(f"the server failed ({without_key(error_text(chunk), self.key)})")
                    self.read(chunk, draft)
                    if on_text and shown != (shown := without_reasoning(draft.text)):
                        on_text(shown)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise NoConnection(self.model) from error
        except httpx.HTTPError as error:
            raise Transient("the connection was dropped") from error
        except (ValueError, LookupError, AttributeError, TypeError) as error:
            raise Transient("the server's reply was not a chat completion") from error
        finally:
            if draft != PartialReply():
                sent = draft.input_tokens or tokens_in("".join(message["content"] for message in messages))
                written = draft.output_tokens or min(tokens_in(draft.reasoning + draft.text), prompt.max_tokens)
                read = min(draft.cached_tokens, sent)
                meter.usage = billed(
                    self.price, sent, written, read=read, written=min(draft.cache_write_tokens, sent - read)
                )
        if not draft.finish:
            raise Transient("the stream ended early")
        return draft

    async def look_up(self, url: str, body: Json | None = None) -> httpx.Response:
        try:
            return await self.http.request("POST" if body else "GET", url, json=body, timeout=LOOK_UP_SECONDS)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise NoConnection(self.model) from error
        except httpx.HTTPError:
            return httpx.Response(504)

    def message_in(self, response: httpx.Response) -> str:
        return without_key(error_text(json_in(response)), self.key)

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()
            self._http = None


async def chunks(reply: httpx.Response) -> AsyncIterator[Json]:
    """The objects of an event stream, of JSON Lines, or of a server that does not stream."""
    pending = b""
    # Not `aiter_lines`: it also breaks at U+2028 and U+0085, which JSON leaves unescaped.
    async for piece in reply.aiter_bytes():
        *lines, pending = (pending + piece).split(b"\n")
        for number, line in enumerate(lines):
            if line.strip() == b"{":
                pending = b"\n".join([*lines[number:], pending])
                break
            if (data := line.removeprefix(b"data:").strip()).startswith(b"{"):
                yield json.loads(data)
    if (data := pending.removeprefix(b"data:").strip()).startswith(b"{"):
        yield json.loads(data)


def json_in(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    body = body[0] if isinstance(body, list) and body else body  # As Gemini wraps its errors.
    return body if isinstance(body, dict) else {}


def error_text(body: Json) -> str:
    error = body.get("error") or body
    return str(error.get("message") or error.get("detail") or "") if isinstance(error, dict) else str(error)
