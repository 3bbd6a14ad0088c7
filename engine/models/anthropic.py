"""Anthropic's Messages API, through its SDK."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from engine.assets import asset_table
from engine.errors import BadInput
from engine.models.anthropic_errors import SchemaRefused, explain
from engine.models.attempts import LOOK_UP_SECONDS, Attempts, Meter, NoConnection, Transient
from engine.models.base import CUT_OFF, ModelFailed, Prompt, Reply
from engine.models.gateways import confirmed_price
from engine.models.prices import Price, billed, search_price
from engine.models.text import answer_in, system_with_schema
from engine.models.tokens import tokens_in
from engine.settings.http import BAD_PROXY, certificates, server_proxy
from engine.settings.models import ModelName
from store.records.options import Options
from store.records.usage import Usage

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from anthropic.types import Message

UNUSABLE = {
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": "the reply was cut short by the model's context window",
    "schema_enforcement_failed": "the reply did not keep to its schema",
    "tool_use": "the model asked for a tool that it was not given",
    "pause_turn": "the model paused its turn",
    "refusal": "the model declined to answer",
}


@dataclass(frozen=True, slots=True)
class Abilities:
    context_tokens: int
    output_tokens: int
    effort: bool = True
    schema: bool | None = True  # None: the server did not say, and may ignore one.


class AnthropicModel:
    def __init__(self, model: ModelName, key: str | None, options: Options) -> None:
        self.name = model.text
        self.model, self.key, self.options = model, key, options
        self.attempts = Attempts(model, options.limits.model_seconds)
        self.price: Price | None = None
        self._client: AsyncAnthropic | None = None
        self._abilities: Abilities | None = None
        self._starting, self._asking = asyncio.Lock(), asyncio.Lock()

    async def context_tokens(self) -> int:
        return (await self.abilities()).context_tokens

    async def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> Reply:
        can = await self.abilities()
        try:
            message, usage = await self.send(prompt.user, request_for(prompt, can), on_text)
        except SchemaRefused:
            message, usage = await self.send(prompt.user, request_for(prompt, replace(can, schema=False)), on_text)
        if reason := UNUSABLE.get(message.stop_reason or ""):
            category = getattr(message.stop_details, "category", None)
            raise ModelFailed(f"{reason} ({category})" if category else reason, usage)
        text = "".join(block.text for block in message.content if block.type == "text")
        if not (text := answer_in(text, prompt)):
            raise ModelFailed("the reply was empty", usage)
        return Reply(text, usage)

    async def send(
        self, user: str, request: dict[str, Any], on_text: Callable[[str], None] | None = None
    ) -> tuple["Message", Usage]:
        """Sends one turn. A paused one is not sent back, since that would bill its input again."""
        client, body = await self.client(), {"messages": [{"role": "user", "content": user}]} | request
        return await self.attempts.persist(lambda meter: self.stream(client, body, meter, on_text))

    async def stream(
        self, client: "AsyncAnthropic", request: dict[str, Any], meter: Meter, on_text: Callable[[str], None] | None
    ) -> "Message":
        import anthropic
        import httpx2

        message, text, thought = None, "", ""
        try:
            async with client.messages.stream(model=self.model.id, **request) as stream:
                async for event in stream:
                    message = stream.current_message_snapshot
                    if event.type == "thinking":
                        thought += event.thinking
                    elif event.type == "text":
                        text += event.text
                        if on_text:
                            on_text(text)
        except anthropic.APIStatusError as error:
            raise explain(error, self.model, self.key) from error
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise NoConnection(self.model) from error
            raise Transient("the connection was dropped") from error
        except (ValueError, LookupError, RuntimeError, AttributeError, TypeError) as error:  # The SDK trusts events.
            raise Transient("the server's reply was not a Messages stream") from error
        finally:
            if message:
                meter.usage += self.usage_of(message, text + thought)
        if message is None or message.stop_reason is None:
            raise Transient("the stream ended early")
        return message

    def usage_of(self, message: "Message", streamed: str) -> Usage:
        if not (counted := message.usage):
            return billed(self.price, 0, tokens_in(streamed))
        read, written = counted.cache_read_input_tokens or 0, counted.cache_creation_input_tokens or 0
        output = max(counted.output_tokens or 0, 0 if message.stop_reason else tokens_in(streamed))
        searches = (counted.server_tool_use and counted.server_tool_use.web_search_requests) or 0
        tokens = billed(self.price, (counted.input_tokens or 0) + read + written, output, read=read, written=written)
        return tokens + Usage(cost=searches * search_price("anthropic"))

    async def abilities(self) -> Abilities:
        async with self._asking:
            if self._abilities is None:
                self.price = await confirmed_price(self.model, self.key, self.options)
                known = asset_table("prices.toml")["anthropic"].get(self.model.id)
                self._abilities = (
                    Abilities(known["context_tokens"], known["output_tokens"]) if known else await self.ask_abilities()
                )
            return self._abilities

    async def ask_abilities(self) -> Abilities:
        client = await self.client()
        import anthropic

        context, output = (200_000, 32_000) if self.model.is_claude else (8_192, 8_192)
        try:
            info = await client.models.retrieve(self.model.id, timeout=LOOK_UP_SECONDS)
            can = info.capabilities
            effort, schema = (can.effort.supported, can.structured_outputs.supported) if can else (False, None)
            return Abilities(info.max_input_tokens or context, info.max_tokens or output, effort, schema)
        except (anthropic.APIError, AttributeError, ValueError):  # A proxy may lack this route. Calls name real faults.
            return Abilities(context, output, effort=False, schema=None)

    async def client(self) -> "AsyncAnthropic":
        async with self._starting:
            self._client = self._client or await asyncio.to_thread(self.connect)
            return self._client

    def connect(self) -> "AsyncAnthropic":
        """Makes the SDK's client. It runs on a thread, since the imports take over a second."""
        import anthropic
        import httpx2

        timeout = anthropic.Timeout(self.options.limits.model_seconds, connect=5)
        workspace = self.options.anthropic_workspace
        try:
            transport = httpx2.AsyncHTTPTransport(verify=certificates(needed=True), proxy=server_proxy(self.model.url))
            client = anthropic.AsyncAnthropic(
                api_key=self.key or "none",
                base_url=self.model.url,
                max_retries=0,
                timeout=timeout,
                default_headers={"anthropic-workspace-id": workspace} if workspace else None,
                http_client=httpx2.AsyncClient(transport=transport),
            )
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            raise BadInput(BAD_PROXY) from error
        _ = client.messages  # Its module is imported on first use.
        return client

    async def aclose(self) -> None:
        if self._client:
            await self._client.close()
            self._client = None


def request_for(prompt: Prompt, can: Abilities) -> dict[str, Any]:
    request: dict[str, Any] = {"max_tokens": min(prompt.max_tokens, can.output_tokens)}
    if system := prompt.system if can.schema else system_with_schema(prompt):
        request["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
    if prompt.earlier is not None:  # The next turn will begin with all of this one.
        last = {"type": "text", "text": prompt.user, "cache_control": {"type": "ephemeral"}}
        request["messages"] = [*prompt.messages[:-1], {"role": "user", "content": [last]}]
    output: dict[str, Any] = {"effort": prompt.effort} if can.effort else {}
    if prompt.schema and can.schema is not False:
        output["format"] = {"type": "json_schema", "schema": without_bounds(prompt.schema)}
    return request | ({"output_config": output} if output else {})


def without_bounds(schema: Any) -> Any:
    """The schema without `maxItems`, which the API rejects."""
    if not isinstance(schema, dict):
        return schema
    return {key: without_bounds(value) for key, value in schema.items() if key != "maxItems"}
