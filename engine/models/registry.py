"""From a model's name to its client."""

from engine.errors import BadInput
from engine.models.base import Model
from engine.settings.access import own_key
from engine.settings.keys import how_to_set
from engine.settings.models import parse_model
from store.records.options import Options


def open_model(name: str, options: Options) -> Model:
    """The client for a model's name. Nothing is sent, and no SDK is imported, before the first call."""
    model = parse_model(name, options.servers)
    if model.provider == "ollama":
        from engine.models.ollama import OllamaModel

        return OllamaModel(model, None, options)
    key = own_key(model.provider, options)
    if not key and model.needs_key:
        local = ", or set OPENAI_BASE_URL to your own server" if model.provider == "openai" else ""
        raise BadInput(f"{name} needs a key. {how_to_set(model.provider)}{local}, or use --model none.")
    if model.provider == "anthropic":
        from engine.models.anthropic import AnthropicModel

        return AnthropicModel(model, key, options)
    from engine.models.openai import OpenAIModel

    return OpenAIModel(model, key, options)
