"""A ranking in which no option has to wait for all of another."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def in_turns(ranked: Iterable[T], option_of: Callable[[T], str]) -> list[T]:
    """The first of each option, then the second of each, and so on."""
    seen: Counter[str] = Counter()

    def turn(each: T) -> int:
        seen[option_of(each)] += 1
        return seen[option_of(each)]

    return sorted(ranked, key=turn)
