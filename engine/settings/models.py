"""How a model is spelt: PROVIDER:ID, and after that @URL for a server of its own."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

from engine.errors import BadInput
from engine.settings.http import base_url

SPELLING = re.compile(r"(anthropic|openai|ollama):([!-~]+?)(?:@(https?:.*))?")
PRICE = re.compile(r"(.+)=\$?(\d*\.?\d+)/\$?(\d*\.?\d+)")
SERVERS = {
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "ollama": ("OLLAMA_HOST", "http://127.0.0.1:11434"),
}
OLLAMA_PORT = 11434


@dataclass(frozen=True, slots=True)
class ModelName:
    text: str
    provider: str
    id: str
    url: str

    @property
    def at_usual_server(self) -> bool:
        return self.url == SERVERS[self.provider][1]

    @property
    def is_claude(self) -> bool:
        """Whether it is Anthropic's own model, even through a proxy, and not a local one behind the same API."""
        return self.provider == "anthropic" and self.id.startswith("claude")

    @property
    def needs_key(self) -> bool:
        return self.is_claude or (self.provider != "ollama" and self.at_usual_server)


def parse_model(text: str, servers: Mapping[str, str] | None = None) -> ModelName:
    """Parses a model's name. `servers` are those that a run has kept, and beat the variables."""
    if not (match := SPELLING.fullmatch(text)):
        raise BadInput(f"Unknown model {text!r}. Write none, anthropic:ID, openai:ID or ollama:ID.")
    provider, model_id, url = match.groups()
    server = base_url(url, "the model") if url else (servers or {}).get(provider) or server_of(provider)
    return ModelName(text, provider, model_id, server)


def parse_price(entry: str) -> tuple[str, float, float]:
    """A model's id, and its dollars per million tokens in and out."""
    if not (match := PRICE.fullmatch(entry)):
        raise BadInput(f"{entry!r} is no price. Write ID=IN/OUT in dollars per million tokens, such as my-model=2/10.")
    return match[1], float(match[2]), float(match[3])


def server_of(provider: str) -> str:
    variable, usual = SERVERS[provider]
    url = os.environ.get(variable, "").strip() or usual
    if provider == "ollama" and "://" not in url:  # Ollama's own spelling: a host, a port or both.
        url = "http://" + re.sub(r"^(0\.0\.0\.0|(?=:))", "127.0.0.1", url.rstrip("/"))
        url += "" if re.search(r":\d+$", url) else f":{OLLAMA_PORT}"
    return base_url(url, variable)
