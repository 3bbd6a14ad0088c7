"""Sizing text for a model without its tokenizer."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
BYTES_PER_TOKEN = 3  # On the safe side: one token for each Chinese or Japanese character.


def tokens_in(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN + 1


def clip(text: str, tokens: int) -> str:
    return text.encode(errors="replace")[: max(0, tokens) * BYTES_PER_TOKEN].decode(errors="ignore")


def as_many_as_fit(items: Iterable[T], tokens: int, text_of: Callable[[T], str] = str) -> list[T]:
    kept = []
    for item in items:
        if (size := tokens_in(text_of(item))) <= tokens:
            kept.append(item)
            tokens -= size
    return kept
