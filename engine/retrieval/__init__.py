"""Finds the passages that bear on a question. The rest of the engine asks through these names alone."""

from engine.retrieval.excerpts import excerpts_of
from engine.retrieval.narrowing import narrowed
from engine.retrieval.ranker import Ranked, Ranker
from engine.retrieval.shortlist import Shortlist, meaning_of_stored, search_stored
from engine.retrieval.snippets import snippet_of
from engine.retrieval.words import closest_passages

__all__ = [
    "Ranked", "Ranker", "Shortlist", "closest_passages", "excerpts_of", "meaning_of_stored", "narrowed",
    "search_stored", "snippet_of",
]  # fmt: skip
