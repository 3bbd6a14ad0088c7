"""Research on text statistics alone: a mode of its own, and the fallback of every model step."""

from engine.analysts.statistics.analyst import TextAnalyst

__all__ = ["TextAnalyst"]
