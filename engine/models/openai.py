"""OpenAI's chat completions, as OpenAI, llama.cpp, vLLM, LM Studio and gateways serve them."""

import math
import re
from typing import Any
from urllib.parse import urlsplit

import httpx

from engine.models.attempts import Transient, refusal
from engine.models.base import Prompt
from engine.models.chat import LEAST, Capacity, ChatModel, Json, PartialReply, json_in
from engine.settings.http import is_local
from engine.settings.models import ModelName
from store.records.options import Options

# For a server that does not say.
OPENAI = Capacity(128_000, slots=8)
HOSTED = Capacity(32_000, slots=8)
LOCAL = Capacity(8_192, slots=4)
# What a call can do without, by the words with which a server turns it down.
OPTIONAL = {
    "max_tokens": ("max_completion_tokens",),
    "reasoning_effort": ("reasoning_effort", "reasoning.effort", "support thinking"),
    "stream": ("verified to stream",),  # OpenAI streams some models only to organisations that it has verified.
    "stream_options": ("stream_options", "verified to stream"),
    "response_format": ("response_format", "json_schema"),
}
TOO_LONG = re.compile(
    r"(?is)max_?(?:completion_|output_?)?tokens.{0,120}(?:too large|at most|less than|range|exceed|<=)"
)
LEAST_REPLY = 4_096  # Tokens that every model can write.


class OpenAIModel(ChatModel):
    def __init__(self, model: ModelName, key: str | None, options: Options) -> None:
        super().__init__(model, key, options)
        self.longest_reply = math.inf
        self.api = model.url if urlsplit(model.url).path else f"{model.url}/v1"
        self.unsupported = {"max_tokens"} if model.at_usual_server else set()

    async def measure(self) -> Capacity:
        if self.model.at_usual_server:
            return OPENAI
        listed = await self.entry(f"{self.api}/models")
        context = number(listed.get("max_model_len") or listed.get("context_length") or listed.get("context_window"))
        if context or not is_local(self.api):
            return Capacity(context or HOSTED.context_tokens, HOSTED.slots)
        if listed.get("owned_by") == "library":  # Ollama, which cannot be asked here and drops the excess in silence.
            return LEAST
        root = self.api.removesuffix("/v1")
        llama = json_in(await self.look_up(f"{root}/props"))
        slot = llama.get("default_generation_settings")
        if isinstance(slot, dict) and (context := number(slot.get("n_ctx"))):
            return Capacity(context, number(llama.get("total_slots")) or 1)
        studio = await self.entry(f"{root}/api/v0/models")
        if "max_context_length" in studio:  # A model that LM Studio has yet to load gets a small context.
            return Capacity(number(studio.get("loaded_context_length")) or LEAST.context_tokens, slots=1)
        return LOCAL

    async def entry(self, url: str) -> Json:
        """This model in one of the server's lists."""
        response = await self.look_up(url)
        if "Loading model" in self.message_in(response):  # llama.cpp
            raise Transient("the server is not ready", wait=5)
        entries = listed if isinstance(listed := json_in(response).get("data"), list) else []
        names = (self.model.id, f"{self.model.id}:latest")
        return next((entry for entry in entries if isinstance(entry, dict) and entry.get("id") in names), {})

    def request(self, prompt: Prompt, context_tokens: int) -> tuple[str, Json]:
        body: Json = {"stream": True, "stream_options": {"include_usage": True}}
        body["max_completion_tokens" if "max_tokens" in self.unsupported else "max_tokens"] = min(
            prompt.max_tokens, self.longest_reply
        )
        if not is_local(self.api):
            body["reasoning_effort"] = prompt.effort
        if prompt.schema:
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return f"{self.api}/chat/completions", {name: body[name] for name in body if name not in self.unsupported}

    def rejected(self, response: httpx.Response, body: Json) -> Exception:
        status, said = response.status_code, response.text
        if "insufficient_quota" in said:
            status = 402
        elif "model_not_found" in said:
            status = 404
        elif status in (400, 422):
            named = {name for name, signs in OPTIONAL.items() if name in body and any(sign in said for sign in signs)}
            if "context length" in said:  # vLLM's overflow names both spellings of the token limit.
                named.clear()
            asked = body.get("max_tokens") or body["max_completion_tokens"]
            if TOO_LONG.search(said) and "context length" not in said and asked > LEAST_REPLY:
                stated = (int(figure) for figure in re.findall(r"\d{4,6}", self.message_in(response)))
                self.longest_reply = max((most for most in stated if most < asked), default=asked // 2)
                return Transient("the model writes less than was allowed it", wait=0)
            if named:
                self.unsupported |= named
                return Transient(f"the server does not take {', '.join(sorted(named))}", wait=0)
        return refusal(self.model, status, self.message_in(response), response.headers)

    def read(self, chunk: Json, draft: PartialReply) -> None:
        for choice in (chunk.get("choices") or [])[:1]:
            part = choice.get("delta") or choice.get("message") or {}
            draft.text += text_in(part.get("content") or "")
            draft.reasoning += part.get("reasoning") or part.get("reasoning_content") or ""
            if part.get("refusal"):
                draft.finish = "content_filter"
            draft.finish = draft.finish or choice.get("finish_reason") or ("stop" if "message" in choice else "")
        if usage := chunk.get("usage"):
            draft.input_tokens = number(usage.get("prompt_tokens"))
            # Some servers bill for reasoning that they count only in the total.
            beyond_prompt = number(usage.get("total_tokens")) - draft.input_tokens
            draft.output_tokens = max(number(usage.get("completion_tokens")), beyond_prompt)
            details = usage.get("prompt_tokens_details") or {}
            draft.cached_tokens = number(details.get("cached_tokens"))
            draft.cache_write_tokens = number(details.get("cache_write_tokens"))


def text_in(content: str | list[Json]) -> str:
    """The text of a message, whose content may come as typed parts with the reasoning among them."""
    return content if isinstance(content, str) else "".join(part["text"] for part in content if part["type"] == "text")


def number(value: Any) -> int:
    return max(value, 0) if isinstance(value, int) else 0
