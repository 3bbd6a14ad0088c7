"""A DeBERTa-v3 sentence-pair classifier on numpy, which spares the user a deep-learning framework of gigabytes."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from engine.errors import BadInput

Array = NDArray[np.float32]
FILES = ("config.json", "tokenizer.json", "model.safetensors")
ARCHITECTURE = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
}
EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"


class Classifier:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.labels = [name.lower() for _, name in sorted(self.config.get("id2label", {}).items())]
        other = any(self.config.get(key) != value for key, value in ARCHITECTURE.items())
        if other or self.config.get("conv_kernel_size") or "entailment" not in self.labels:
            raise BadInput(f"{folder} holds no DeBERTa-v3 entailment model. Name one in judge_model, or unset it.")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self.longest: int = self.config["max_position_embeddings"]
        # Most of the weights are embeddings, of which a pair needs a few rows: they stay as small as they came.
        stored = load_file(folder / "model.safetensors")
        self.weights = {
            name: array if name == EMBEDDINGS else array.astype(np.float32) for name, array in stored.items()
        }
        self.layers = [f"deberta.encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])]
        distances = self.norm("deberta.encoder.LayerNorm", self.weights["deberta.encoder.rel_embeddings.weight"])
        self.distances = {
            (layer, side): self.heads(f"{layer}.attention.self.{side}_proj", distances)
            for layer in self.layers
            for side in ("query", "key")
        }

    def scores(self, premise: str, hypothesis: str) -> dict[str, float] | None:
        """The probability of each label. None for a pair that is too long: what was cut off might deny the rest."""
        # A "[SEP]" in a page stays text.
        pair = self.tokenizer.encode((premise, hypothesis), encode_special_tokens=True, padding=None, truncation=None)
        if not 0 < len(ids := list(pair.ids)) <= self.longest:
            return None
        state = self.norm("deberta.embeddings.LayerNorm", self.weights[EMBEDDINGS][ids].astype(np.float32))
        buckets = self.buckets(len(ids))
        for layer in self.layers:
            attended = self.dense(f"{layer}.attention.output.dense", self.attend(layer, state, buckets))
            state = self.norm(f"{layer}.attention.output.LayerNorm", state + attended)
            widened = gelu(self.dense(f"{layer}.intermediate.dense", state))
            state = self.norm(f"{layer}.output.LayerNorm", state + self.dense(f"{layer}.output.dense", widened))
        logits = self.dense("classifier", gelu(self.dense("pooler.dense", state[0])))
        return dict(zip(self.labels, map(float, softmax(logits)), strict=True))

    def buckets(self, length: int) -> NDArray[np.intp]:
        """For each two tokens, the row of their distance: exact when near, logarithmic when far."""
        span = self.config["position_buckets"]
        near = span // 2
        distance = np.subtract.outer(np.arange(length), np.arange(length))
        far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log((self.longest - 1) / near) * (near - 1))
        bucket = np.where(abs(distance) <= near, distance, (far + near) * np.sign(distance))
        rows: NDArray[np.intp] = np.clip(bucket + span, 0, 2 * span - 1).astype(np.intp)
        return rows

    def attend(self, layer: str, state: Array, buckets: NDArray[np.intp]) -> Array:
        """One layer's attention: content attends to content and to distance, and distance to content."""
        query, key, value = (
            self.heads(f"{layer}.attention.self.{side}_proj", state) for side in ("query", "key", "value")
        )
        used, rows, tokens = slice(buckets.min(), buckets.max() + 1), buckets - buckets.min(), np.arange(len(state))
        scores = query @ key.mT
        scores += (query @ self.distances[layer, "key"][:, used].mT)[:, tokens[:, None], rows]
        scores += (key @ self.distances[layer, "query"][:, used].mT)[:, tokens[None, :], rows]
        attended: Array = softmax(scores / (3 * query.shape[-1]) ** 0.5) @ value
        return attended.swapaxes(0, 1).reshape(state.shape)

    def heads(self, name: str, state: Array) -> Array:
        return self.dense(name, state).reshape(len(state), self.config["num_attention_heads"], -1).swapaxes(0, 1)

    def dense(self, name: str, state: Array) -> Array:
        result: Array = state @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return result

    def norm(self, name: str, state: Array) -> Array:
        spread = np.sqrt(state.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        result: Array = (state - state.mean(-1, keepdims=True)) / spread * self.weights[f"{name}.weight"]
        result += self.weights[f"{name}.bias"]
        return result


def gelu(state: Array) -> Array:
    """GELU in its tanh form, which is within 0.001 of the exact one; numpy has no erf."""
    result: Array = 0.5 * state * (1 + np.tanh(0.7978845608 * state * (1 + 0.044715 * state * state)))
    return result


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True), dtype=np.float32)
