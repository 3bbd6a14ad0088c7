"""What outside calls cost."""

from store.records.base import Record


class Usage(Record, frozen=True):
    input_tokens: int = 0  # Cached tokens included.
    output_tokens: int = 0
    cost: float | None = 0  # US dollars; None where the price is unknown.

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Usage(self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens, cost)
