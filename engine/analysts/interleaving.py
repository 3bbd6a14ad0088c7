"""One order from several, in which each gets its turn."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def in_turns(groups: Sequence[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [group[n] for n in range(max(map(len, groups), default=0)) for group in groups if n < len(group)]
