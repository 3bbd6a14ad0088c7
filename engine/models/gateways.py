"""Tells a local server that runs its models itself, for nothing, from a gateway to models that are paid for."""

import asyncio
from contextlib import suppress

from engine.models.attempts import LOOK_UP_SECONDS
from engine.models.prices import Price, known_price, may_be_free
from engine.settings.http import http_client
from engine.settings.models import ModelName
from store.records.options import Options

# By route, what only llama.cpp, vLLM, LM Studio or Ollama has in its reply.
SIGNS = {
    "/props": "default_generation_settings",
    "/v1/models": "max_model_len",
    "/api/v0/models": "max_context_length",
    "/api/version": '{"version":"0.',
}


async def confirmed_price(model: ModelName, key: str | None, options: Options) -> Price | None:
    """The model's price. None where it is unknown, as behind a local server that does not say what it is."""
    if (known := await asyncio.to_thread(known_price, model, options.prices)) or not may_be_free(model):
        return known
    return Price() if model.provider == "ollama" or await runs_models_itself(model, key) else None


async def runs_models_itself(model: ModelName, key: str | None) -> bool:
    import httpx

    async with http_client(model.url, headers={"Authorization": f"Bearer {key}"} if key else {}) as http:
        for route, sign in SIGNS.items():
            with suppress(httpx.HTTPError):
                reply = await http.get(model.url.removesuffix("/v1") + route, timeout=LOOK_UP_SECONDS)
                if reply.is_success and sign in reply.text:
                    return True
    return False
