"""Finds the passages that bear on a question. The rest of the engine asks through these names alone."""

from engine.retrieval.by_words import closest_passages, excerpts_of
from engine.retrieval.narrowing import narrowed
from engine.retrieval.snippets import snippet_of

__all__ = ["closest_passages", "excerpts_of", "narrowed", "snippet_of"]
