"""Ollama's own API. Its OpenAI-compatible one cannot set the context size, and drops the excess in silence."""

import os
import re

from engine.models.base import Prompt
from engine.models.chat import LEAST, Capacity, ChatModel, Json, PartialReply, json_in

USUAL_CONTEXT = 16_384  # Room for a section's evidence, and about 2 GB of memory with an 8B model.


class OllamaModel(ChatModel):
    think: bool | str | None = None

    @property
    def api(self) -> str:
        return f"{self.model.url.removesuffix('/v1')}/api"

    async def measure(self) -> Capacity:
        response = await self.look_up(f"{self.api}/show", {"model": self.model.id})
        if not response.is_success:
            raise self.rejected(response, {})
        shown = json_in(response)
        facts = shown.get("model_info") or {}
        if "thinking" in (shown.get("capabilities") or ()):  # In a small context it leaves no room for the answer.
            self.think = "low" if facts.get("general.architecture") == "gptoss" else False  # That one cannot stop.
        trained = facts.get(f"{facts.get('general.architecture')}.context_length")
        in_modelfile = re.search(r"num_ctx\s+(\d+)", shown.get("parameters") or "")
        chosen = int(in_modelfile[1]) if in_modelfile else from_environment("OLLAMA_CONTEXT_LENGTH")
        context = min(chosen or USUAL_CONTEXT, trained or chosen or LEAST.context_tokens)
        return Capacity(context, from_environment("OLLAMA_NUM_PARALLEL") or 1)

    def request(self, prompt: Prompt, context_tokens: int) -> tuple[str, Json]:
        # The same `num_ctx` every time: a change makes Ollama load the model again.
        body: Json = {"stream": True, "options": {"num_ctx": context_tokens, "num_predict": prompt.max_tokens}}
        body["truncate"] = False  # An error, rather than an answer from part of the evidence.
        if self.think is not None:
            body["think"] = self.think
        if prompt.schema:
            body["format"] = prompt.schema
        return f"{self.api}/chat", body

    def read(self, chunk: Json, draft: PartialReply) -> None:
        message = chunk.get("message") or {}
        draft.text += message.get("content") or ""
        draft.reasoning += message.get("thinking") or ""
        if chunk.get("done"):
            draft.finish = chunk.get("done_reason") or "stop"
            draft.input_tokens = int(chunk.get("prompt_eval_count") or 0)
            draft.output_tokens = int(chunk.get("eval_count") or 0)


def from_environment(variable: str) -> int:
    text = os.environ.get(variable, "").strip()
    return int(text) if text.isdecimal() else 0
