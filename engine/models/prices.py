"""What a model's tokens cost."""

from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.assets import asset_table
from engine.endpoints import is_local
from engine.models.names import ModelName, parse_model
from store.records.base import Record
from store.records.usage import Usage

MILLION = 1_000_000


class Price(Record, frozen=True):
    """US dollars per million tokens."""

    input: float = 0
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0
    long_after: int = 0
    long: "Price | None" = None  # For the whole call, once its prompt passes `long_after` tokens.

    def cost(self, input_tokens: int, output_tokens: int, *, read: int = 0, written: int = 0) -> float:
        """`read` and `written` are the parts of `input_tokens` that came from the cache and went into it."""
        rate = self.long if self.long and input_tokens > self.long_after else self
        cached = read * rate.cache_read + written * rate.cache_write
        return ((input_tokens - read - written) * rate.input + cached + output_tokens * rate.output) / MILLION

    def most(self, input_tokens: int, output_tokens: int) -> float:
        """The most that one call can cost: all of its prompt is written to the cache."""
        return self.cost(input_tokens, output_tokens, written=input_tokens)


def price(name: str) -> Price | None:
    """None where it is unknown, which is not the same as free."""
    return Price() if name == "none" else price_of(parse_model(name))


@cache
def price_of(model: ModelName) -> Price | None:
    if model.is_claude:
        current = asset_table("prices.toml")["anthropic"].get(model.id)
        return msgspec.convert(current["price"], Price) if current else listed_price(model.id, provider_id="anthropic")
    if is_local(model.url) and not (model.provider == "ollama" and model.id.endswith(("-cloud", ":cloud"))):
        return Price()
    return listed_price(model.id, provider_api_url=model.url)


def listed_price(model_id: str, **provider: Any) -> Price | None:
    import genai_prices

    try:
        listed = genai_prices.calc_price(genai_prices.Usage(), model_id, **provider).model_price
    except LookupError:
        return None
    plain, output = listed.input_mtok, listed.output_mtok
    if plain is None or output is None:
        return None
    rates: list[Any] = [plain, output, listed.cache_read_mtok or plain, listed.cache_write_mtok or plain]
    steps = [tier.start for rate in rates for tier in getattr(rate, "tiers", ())]
    short: list[Any] = [float(getattr(rate, "base", rate)) for rate in rates]
    long: list[Any] = [float(rate.tiers[-1].price if hasattr(rate, "tiers") else rate) for rate in rates]
    return replace(Price(*short), long_after=min(steps), long=Price(*long)) if steps else Price(*short)


def billed(rate: Price | None, input_tokens: int, output_tokens: int, *, read: int = 0, written: int = 0) -> Usage:
    cost = rate.cost(input_tokens, output_tokens, read=read, written=written) if rate else None
    return Usage(input_tokens, output_tokens, cost)


def search_price(provider: str) -> float:
    return float(asset_table("prices.toml")["search"].get(provider, 0))
