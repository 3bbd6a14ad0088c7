"""What a model's tokens cost."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.assets import asset_table
from engine.settings.http import is_local
from engine.settings.models import ModelName, parse_model, parse_price
from store.records.base import Record
from store.records.options import Options
from store.records.usage import Usage

MILLION = 1_000_000
CACHE_WRITE = 1.25  # Times the price of input, where a server counts writes and no price is listed for them.


class Price(Record, frozen=True):
    """US dollars per million tokens."""

    input: float = 0
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0
    long_after: int = 0
    long: "Price | None" = None  # For the whole call, once its prompt passes `long_after` tokens.

    def cost(self, input_tokens: int, output_tokens: int, *, read: int = 0, written: int = 0) -> float:
        """A call's cost. `read` and `written` are the input tokens that came from the cache and went into it."""
        rate = self.long if self.long and input_tokens > self.long_after else self
        cached = read * rate.cache_read + written * rate.cache_write
        return ((input_tokens - read - written) * rate.input + cached + output_tokens * rate.output) / MILLION

    def most(self, input_tokens: int, output_tokens: int) -> float:
        """The most that one call can cost: all of its prompt is written to the cache."""
        return self.cost(input_tokens, output_tokens, written=input_tokens)


def price(name: str, options: Options) -> Price | None:
    """A model's price, or None where it is unknown, which is not the same as free.

    A local server's model that no maker sells counts as free here. Its client asks the server whether that is so.
    """
    if name == "none":
        return Price()
    model = parse_model(name, options.servers)
    return known_price(model, options.prices) or (Price() if may_be_free(model) else None)


def may_be_free(model: ModelName) -> bool:
    return is_local(model.url) and not (seller_of(model.id) or model.id.endswith(("-cloud", ":cloud")))


def seller_of(model_id: str) -> str:
    """The maker of a model that nobody can run on a machine of their own. A gateway may put a route before its id."""
    sold = asset_table("prices.toml")["sold"]
    return next((maker for maker, pattern in sold.items() if re.match(pattern, bare_id(model_id))), "")


def bare_id(model_id: str) -> str:
    return model_id.rpartition("/")[2].lower()


@cache
def known_price(model: ModelName, stated: tuple[str, ...]) -> Price | None:
    """A model's price as the user's `prices` state it, or as the server or the model's maker lists it."""
    for model_id, plain, output in map(parse_price, stated):
        if model_id in (model.id, model.text):
            return Price(plain, output, plain, plain * CACHE_WRITE)
    listed = None if is_local(model.url) or model.is_claude else listed_price(model.id, provider_api_url=model.url)
    if listed or not (maker := seller_of(model.id)):
        return listed
    current = asset_table("prices.toml")["anthropic"].get(bare_id(model.id))
    return msgspec.convert(current["price"], Price) if current else listed_price(bare_id(model.id), provider_id=maker)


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
    if not listed.cache_write_mtok:
        short[3], long[3] = short[0] * CACHE_WRITE, long[0] * CACHE_WRITE
    return replace(Price(*short), long_after=min(steps), long=Price(*long)) if steps else Price(*short)


def billed(rate: Price | None, input_tokens: int, output_tokens: int, *, read: int = 0, written: int = 0) -> Usage:
    cost = rate.cost(input_tokens, output_tokens, read=read, written=written) if rate else None
    return Usage(input_tokens, output_tokens, cost)


def search_price(provider: str) -> float:
    return float(asset_table("prices.toml")["search"].get(provider, 0))
