"""Runs a DeBERTa-v3 that says whether one text entails or contradicts another."""

import json
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from engine.models.local.encoder import THREADS

Scores = dict[str, float]
START, END, UNKNOWN = 1, 2, 3  # The same in every DeBERTa-v3. No text can spell them, so a page's "[SEP]" stays text.
UNKNOWN_SCORE = -100.0
LONGEST_PIECE = 16


class Entailment:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_bytes()) if (folder / "config.json").is_file() else {}
        labels = self.config.get("id2label", {})
        self.labels = [labels[number].lower() for number in sorted(labels)]
        if "entailment" not in self.labels:
            raise ValueError("it is no DeBERTa-v3 entailment model")
        self.words, self.pieces, self.ids, self.piece_scores = (
            np.load(folder / f"{table}.npy", mmap_mode="r") for table in ("words", "pieces", "ids", "scores")
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level, options.enable_cpu_mem_arena = 1, 3, False
        onnxruntime.disable_telemetry_events()
        self.session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        self.split = lru_cache(maxsize=10_000)(self._split)
        self.score = lru_cache(maxsize=2_000)(self._score)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores | None]:
        return list(THREADS.map(lambda pair: self.score(*pair), pairs))

    def _score(self, premise: str, hypothesis: str) -> Scores | None:
        """The probability of each label. None for a pair that is too long: what was cut off might deny the rest."""
        longest = self.config["max_position_embeddings"]
        if len(premise) + len(hypothesis) > longest * LONGEST_PIECE:
            return None
        if len(ids := [START, *self.tokens(premise), END, *self.tokens(hypothesis), END]) > longest:
            return None
        rows = self.buckets(len(ids))
        inputs = {
            "embedded": self.embedded(ids)[None],
            "distances": np.arange(rows.min(), rows.max() + 1, dtype=np.int64),
            "pairs": np.tile(rows - rows.min(), (self.config["num_attention_heads"], 1, 1)),
        }
        logits = self.session.run(None, inputs)[0][0]
        raised = np.exp(logits - logits.max())
        return {label: round(float(share), 4) for label, share in zip(self.labels, raised / raised.sum(), strict=True)}

    def embedded(self, ids: list[int]) -> NDArray[np.float32]:
        """Read from the file, since the pages around each row of a mapped table would stay in memory."""
        size, rows = self.words.strides[0], []
        with Path(self.words.filename).open("rb", buffering=0) as file:
            for number in ids:
                file.seek(self.words.offset + number * size)
                rows.append(np.frombuffer(file.read(size), np.float16))
        return np.array(rows, np.float32)

    def buckets(self, length: int) -> NDArray[np.int64]:
        """For each two tokens, the row of their distance: exact when near, logarithmic when far."""
        span, longest = self.config["position_buckets"], self.config["max_position_embeddings"]
        near = span // 2
        distance = np.subtract.outer(np.arange(length), np.arange(length))
        far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log((longest - 1) / near) * (near - 1))
        bucket = np.where(abs(distance) <= near, distance, (far + near) * np.sign(distance))
        rows: NDArray[np.int64] = np.clip(bucket + span, 0, 2 * span - 1).astype(np.int64)
        return rows

    def tokens(self, text: str) -> list[int]:
        return [number for word in unicodedata.normalize("NFKC", text).split() for number in self.split(f"▁{word}")]

    def _split(self, word: str) -> tuple[int, ...]:
        """The likeliest division into pieces. The `tokenizers` package would take 150 MiB for this vocabulary."""
        best: list[tuple[float, tuple[int, ...]]] = [(0, ())]
        for end in range(1, len(word) + 1):
            starts = range(max(0, end - LONGEST_PIECE), end)
            wanted = np.array([word[start:end].encode(errors="replace") for start in starts], self.pieces.dtype)
            places = np.minimum(self.pieces.searchsorted(wanted), len(self.pieces) - 1)
            ways = [
                (best[start][0] + float(self.piece_scores[place]), (*best[start][1], int(self.ids[place])))
                for start, place, is_piece in zip(starts, places, self.pieces[places] == wanted, strict=True)
                if is_piece and self.ids[place] > UNKNOWN
            ]
            best.append(max(ways, default=(best[-1][0] + UNKNOWN_SCORE, (*best[-1][1], UNKNOWN))))
        return best[-1][1]


@cache
def entailment_in(folder: Path) -> Entailment:
    return Entailment(folder)
