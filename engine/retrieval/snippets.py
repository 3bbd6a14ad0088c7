"""A snippet for a provider that has the whole text and makes none."""

import re
from collections import Counter, defaultdict

from engine.text.words import UNSPACED_RUN, fold, stems_to_find

SNIPPET_CHARS = 500
SCANNED_CHARS = 2_000_000
STEP = SNIPPET_CHARS // 2


def snippet_of(text: str, query: str) -> str:
    """The stretch of `text` with the most of the query's words, rare ones counting for more."""
    text = text[:SCANNED_CHARS]
    stems = stems_to_find(query)
    wanted = re.compile("|".join(("" if UNSPACED_RUN.match(stem) else r"\b") + re.escape(stem) for stem in stems))
    held: dict[int, set[str]] = defaultdict(set)
    for start in range(0, len(text) if stems else 0, STEP):
        held[start].update(wanted.findall(fold(text[start : start + STEP])))
    spread = Counter(stem for found in held.values() for stem in found)

    def weight(start: int) -> float:
        return sum(1 + 1 / spread[stem] for stem in sorted(held[start] | held.get(start + STEP, set())))

    start = max((start for start in held if held[start]), key=weight, default=0)
    return " ".join(text[start : start + SNIPPET_CHARS].split())
