"""Turns a BERT's or DeBERTa's weights into an int8 graph for onnxruntime, which needs no large framework."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper, save_model
from safetensors import SafetensorError, safe_open

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
# Seven bits, since processors without VNNI add two products in sixteen, and would overflow.
LARGEST_WEIGHT = 63
ROWS_AT_ONCE = 10_000
DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
}
BLOCK = 128


def convert(source: Path, target: Path) -> None:
    """Writes `graph.onnx`, and the tables of embeddings as arrays, which are then read only where they are needed."""
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    is_deberta = all(config.get(key) == value for key, value in DEBERTA_V3.items()) and "conv_kernel_size" not in config
    if not (is_deberta or config.get("model_type") in ARCHITECTURES) or config.get("hidden_act") != "gelu":
        raise ValueError(f"it is no BERT or DeBERTa-v3, but {config.get('model_type')}")
    with safe_open(source / "model.safetensors", "numpy") as file:
        names = {re.sub(r"^(bert|roberta|deberta)\.", "", name): name for name in file.keys()}  # noqa: SIM118
        graph = (DebertaGraph if is_deberta else Graph)(lambda n: file.get_tensor(names[n]).astype(np.float32), config)
        words = file.get_slice(names["embeddings.word_embeddings.weight"])
        rows = words.get_shape()[0]
        pieces = (words[n : min(n + ROWS_AT_ONCE, rows)].astype(np.float16) for n in range(0, rows, ROWS_AT_ONCE))
        np.save(target / "words.npy", np.concatenate(list(pieces)))
        graph.save_tables(source, target)
        state = graph.norm("embeddings.LayerNorm", "embedded")
        for number in range(config["num_hidden_layers"]):
            state = graph.layer(f"encoder.layer.{number}", state)
        if "classifier.weight" in names:
            state = graph.classify("pooler.dense", "classifier", state)
        elif "classifier.out_proj.weight" in names:
            state = graph.classify("classifier.dense", "classifier.out_proj", state)
    # With the weights in a file of their own, loading does not hold them twice.
    save_model(graph.model(state), target / "graph.onnx", save_as_external_data=is_deberta, location="weights")


class Graph:
    """Takes one text at a time, so no padding is computed and no result depends on what was computed beside it."""

    POOLING = ("Tanh", "")
    INDEXES: tuple[str, ...] = ()  # Inputs besides the embedded text.

    def __init__(self, weight: Callable[[str], NDArray[np.float32]], config: dict[str, Any]) -> None:
        self.weight, self.config = weight, config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def save_tables(self, source: Path, target: Path) -> None:
        first_place = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        np.save(target / "places.npy", self.weight("embeddings.position_embeddings.weight")[first_place:])
        np.save(target / "types.npy", self.weight("embeddings.token_type_embeddings.weight"))

    def node(self, operator: str, *inputs: str | NDArray[Any], domain: str = "", **attributes: Any) -> str:
        names = []
        for each in inputs:
            names.append(each if isinstance(each, str) else f"constant {len(self.constants)}")
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(each, names[-1]))
        self.nodes.append(helper.make_node(operator, names, [f"node {len(self.nodes)}"], domain=domain, **attributes))
        return str(self.nodes[-1].output[0])

    def dense(self, name: str, state: str) -> str:
        weight = self.weight(f"{name}.weight").T
        scale = np.maximum(abs(weight).max(0), 1e-8) / LARGEST_WEIGHT
        rounded = np.round(weight / scale).astype(np.int8)
        return self.node(
            "DynamicQuantizeMatMul", state, rounded, scale, "", self.weight(f"{name}.bias"), domain="com.microsoft"
        )

    def norm(self, name: str, state: str) -> str:
        return self.node(
            "LayerNormalization",
            state,
            self.weight(f"{name}.weight"),
            self.weight(f"{name}.bias"),
            epsilon=self.config["layer_norm_eps"],
        )

    def attend(self, name: str, state: str) -> str:
        sides = [self.dense(f"{name}.{side}", state) for side in ("query", "key", "value")]
        return self.node(
            "MultiHeadAttention", *sides, domain="com.microsoft", num_heads=self.config["num_attention_heads"]
        )

    def layer(self, name: str, state: str) -> str:
        attended = self.attend(f"{name}.attention.self", state)
        state = self.norm(
            f"{name}.attention.output.LayerNorm",
            self.node("Add", state, self.dense(f"{name}.attention.output.dense", attended)),
        )
        widened = self.node("Gelu", self.dense(f"{name}.intermediate.dense", state), domain="com.microsoft")
        return self.norm(
            f"{name}.output.LayerNorm", self.node("Add", state, self.dense(f"{name}.output.dense", widened))
        )

    def classify(self, pooler: str, classifier: str, state: str) -> str:
        state = self.node("Gather", state, np.array(0), axis=1)
        state = self.node("Gemm", state, self.weight(f"{pooler}.weight"), self.weight(f"{pooler}.bias"), transB=1)
        state = self.node(self.POOLING[0], state, domain=self.POOLING[1])
        return self.node(
            "Gemm", state, self.weight(f"{classifier}.weight"), self.weight(f"{classifier}.bias"), transB=1
        )

    def model(self, output: str) -> ModelProto:
        embedded = helper.make_tensor_value_info(
            "embedded", TensorProto.FLOAT, [1, "tokens", self.config["hidden_size"]]
        )
        graph = helper.make_graph(
            self.nodes,
            "bert",
            [embedded, *(helper.make_tensor_value_info(name, TensorProto.INT64, None) for name in self.INDEXES)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)


class DebertaGraph(Graph):
    """Its input `distances` lists the rows of relative position that a text uses; `pairs` picks one for two tokens."""

    POOLING = ("Gelu", "com.microsoft")
    INDEXES = ("distances", "pairs")

    def save_tables(self, source: Path, target: Path) -> None:
        model = json.loads((source / "tokenizer.json").read_bytes())["model"]
        if model["type"] != "Unigram":
            raise ValueError("its tokenizer is not that of a DeBERTa-v3")
        pieces = sorted((piece.encode(), number, score) for number, (piece, score) in enumerate(model["vocab"]))
        longest = max(len(piece) for piece, _, _ in pieces)
        for name, column, kind in zip(
            ("pieces", "ids", "scores"), zip(*pieces, strict=True), (f"S{longest}", "i4", "f4"), strict=True
        ):
            np.save(target / f"{name}.npy", np.array(column, kind))
        (target / "config.json").write_text(json.dumps(self.config), encoding="utf-8")

    def dense(self, name: str, state: str) -> str:
        """Rounded block by block: a few of a DeBERTa's activations are so large that one scale would erase the rest."""
        weight = self.weight(f"{name}.weight")
        outputs, inputs = weight.shape
        blocks = np.pad(weight, ((0, 0), (0, -inputs % BLOCK))).reshape(outputs, -1, BLOCK)
        scale = np.maximum(abs(blocks).max(2), 1e-8) / 127
        rounded = (np.round(blocks / scale[..., None]) + 128).astype(np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        product = self.node("MatMulNBits", state, rounded, scale.ravel(), domain="com.microsoft", **shape)
        return self.node("Add", product, self.weight(f"{name}.bias"))

    def attend(self, name: str, state: str) -> str:
        """Content attends to content and to distance, and distance to content."""
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        table = self.weight("encoder.rel_embeddings.weight")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + self.config["layer_norm_eps"]
        )
        table = table * self.weight("encoder.LayerNorm.weight") + self.weight("encoder.LayerNorm.bias")

        def turned(matrices: str) -> str:
            return self.node("Transpose", matrices, perm=[0, 2, 1])

        def by_head(rows: str) -> str:
            return self.node(
                "Transpose", self.node("Reshape", rows, np.array([-1, heads, width // heads])), perm=[1, 0, 2]
            )

        def by_distance(content: str, side: str, pairs: str) -> str:
            rows = table @ self.weight(f"{name}.{side}_proj.weight").T + self.weight(f"{name}.{side}_proj.bias")
            used = self.node("Cast", self.node("Gather", rows.astype(np.float16), "distances"), to=TensorProto.FLOAT)
            return self.node("GatherElements", self.node("MatMul", content, turned(by_head(used))), pairs, axis=2)

        query, key, value = (by_head(self.dense(f"{name}.{side}_proj", state)) for side in ("query", "key", "value"))
        scores = self.node(
            "Sum",
            self.node("MatMul", query, turned(key)),
            by_distance(query, "key", "pairs"),
            turned(by_distance(key, "query", turned("pairs"))),
        )
        weights = self.node("Softmax", self.node("Mul", scores, np.array((3 * width / heads) ** -0.5, np.float32)))
        attended = self.node("Transpose", self.node("MatMul", weights, value), perm=[1, 0, 2])
        return self.node("Reshape", attended, np.array([1, -1, width]))


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, LookupError, SafetensorError) as error:
        sys.exit(str(error))
