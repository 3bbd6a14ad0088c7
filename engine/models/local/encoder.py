"""Runs a BERT: as an embedding model on texts, or as a reranker on pairs of them."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
MOST_TOKENS = 256
MOST_CHARS = 4_000
LARGEST_PART = 127  # A vector is kept as bytes.
NEAREST_WORDS = 15
ROWS_AT_ONCE = 2_000
CENTRING, FEW_TEXTS = 0.8, 20
THREADS = ThreadPoolExecutor(min(8, os.cpu_count() or 1), "encoder")


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.words, self.places, self.types = (
            np.load(folder / f"{table}.npy", mmap_mode="r") for table in ("words", "places", "types")
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3  # Texts are shared out among threads instead.
        onnxruntime.disable_telemetry_events()
        self.session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        self.embed_one = lru_cache(maxsize=20_000)(self._embed)
        self.score_one = lru_cache(maxsize=2_000)(self._score)

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return list(THREADS.map(self.embed_one, texts))

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """A reranker's logit for each text as the answer."""
        return list(THREADS.map(self.score_one, [question[:400]] * len(texts), texts))

    def _embed(self, text: str) -> bytes:
        mean = self._run(text[:MOST_CHARS]).mean(0)
        return bytes(np.round(mean * LARGEST_PART / abs(mean).max()).astype(np.int8))

    def _score(self, question: str, text: str) -> float:
        return float(self._run((question, text[:MOST_CHARS]))[-1])

    def _run(self, text: str | tuple[str, str]) -> Vectors:
        # A "[SEP]" in a page stays text.
        tokens = self.tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None)
        ids = list(tokens.ids)
        ids = [*ids[:-1][: min(MOST_TOKENS, len(self.places)) - 1], ids[-1]]
        types = np.minimum(list(tokens.type_ids)[: len(ids)], len(self.types) - 1)
        embedded = self.words[ids].astype(np.float32) + self.places[: len(ids)] + self.types[types]
        output: Vectors = self.session.run(None, {"embedded": embedded[None]})[0][0]
        return output

    def nearest_words(self, word: str) -> list[tuple[str, float]]:
        """The words whose embeddings are nearest to this one's, with their cosines. None if it is no single token."""
        numbers, names, table, lengths = self._vocabulary
        if word not in numbers:
            return []
        own = np.einsum("ij,j->i", table, table[numbers[word]], dtype=np.int32) / lengths / lengths[numbers[word]]
        return [(names[n], round(float(own[n]), 2)) for n in np.argsort(-own, kind="stable")[1:NEAREST_WORDS]]

    @cached_property
    def _vocabulary(self) -> tuple[dict[str, int], list[str], NDArray[np.int8], Vectors]:
        listed = json.loads((self.folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        # A multilingual vocabulary is a list of pieces of words, whose neighbours say little.
        names = [word for word in listed if word.isalpha() and word.isascii()] if isinstance(listed, dict) else []
        table, lengths = np.zeros((len(names), self.words.shape[1]), np.int8), np.ones(len(names), np.float32)
        mean = self.words[::10].mean(0, dtype=np.float32)
        for start in range(0, len(names), ROWS_AT_ONCE):
            rows = self.words[[listed[name] for name in names[start : start + ROWS_AT_ONCE]]] - mean
            rows = np.round(rows * (LARGEST_PART / abs(rows).max(1, keepdims=True)))
            table[start : start + len(rows)], lengths[start : start + len(rows)] = rows, np.linalg.norm(rows, axis=1)
        return {name: n for n, name in enumerate(names)}, names, table, lengths


@cache
def encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)


def cosines(vector: bytes, others: Sequence[bytes], *, centred: bool = False) -> list[float]:
    """With `centred`, most of what the others have in common is first taken out, which tells them apart better."""
    table = np.frombuffer(b"".join((vector, *others)), np.int8).reshape(-1, len(vector)).astype(np.float32)
    table /= np.sqrt(np.einsum("ij,ij->i", table, table))[:, None]
    if centred:  # The mean of a few says little of what they share.
        table -= CENTRING * table[1:].sum(0) / (len(others) + FEW_TEXTS)
        table /= np.linalg.norm(table, axis=1, keepdims=True)
    return [round(float(cosine), 5) for cosine in np.einsum("ij,j->i", table[1:], table[0])]
