"""Turns a BERT's weights into an int8 graph for onnxruntime, which spares the user a framework of gigabytes."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

ARCHITECTURES = ("bert", "roberta", "xlm-roberta")
# Seven bits, since processors without VNNI add two products in sixteen, and would overflow.
LARGEST_WEIGHT = 63
ROWS_AT_ONCE = 10_000


def convert(source: Path, target: Path) -> None:
    """Writes `graph.onnx`, and the tables of embeddings as arrays, which are then read only where they are needed."""
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") not in ARCHITECTURES or config.get("hidden_act") != "gelu":
        raise ValueError(f"it is no BERT, but {config.get('model_type')}")
    with safe_open(source / "model.safetensors", "numpy") as file:
        names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in file.keys()}  # noqa: SIM118
        graph = Graph(lambda name: file.get_tensor(names[name]).astype(np.float32), config)
        words = file.get_slice(names["embeddings.word_embeddings.weight"])
        rows = words.get_shape()[0]
        pieces = (words[n : min(n + ROWS_AT_ONCE, rows)].astype(np.float16) for n in range(0, rows, ROWS_AT_ONCE))
        np.save(target / "words.npy", np.concatenate(list(pieces)))
        first_place = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        np.save(target / "places.npy", graph.weight("embeddings.position_embeddings.weight")[first_place:])
        np.save(target / "types.npy", graph.weight("embeddings.token_type_embeddings.weight"))
        state = graph.norm("embeddings.LayerNorm", "embedded")
        for number in range(config["num_hidden_layers"]):
            state = graph.layer(f"encoder.layer.{number}", state)
        if "classifier.weight" in names:
            state = graph.classify("pooler.dense", "classifier", state)
        elif "classifier.out_proj.weight" in names:
            state = graph.classify("classifier.dense", "classifier.out_proj", state)
    (target / "graph.onnx").write_bytes(graph.serialised(state))


class Graph:
    """Takes one text at a time, so no padding is computed and no result depends on what was computed beside it."""

    def __init__(self, weight: Callable[[str], NDArray[np.float32]], config: dict[str, Any]) -> None:
        self.weight, self.config = weight, config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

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

    def layer(self, name: str, state: str) -> str:
        sides = [self.dense(f"{name}.attention.self.{side}", state) for side in ("query", "key", "value")]
        attended = self.node(
            "MultiHeadAttention", *sides, domain="com.microsoft", num_heads=self.config["num_attention_heads"]
        )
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
        state = self.node(
            "Tanh", self.node("Gemm", state, self.weight(f"{pooler}.weight"), self.weight(f"{pooler}.bias"), transB=1)
        )
        return self.node(
            "Gemm", state, self.weight(f"{classifier}.weight"), self.weight(f"{classifier}.bias"), transB=1
        )

    def serialised(self, output: str) -> bytes:
        embedded = helper.make_tensor_value_info(
            "embedded", TensorProto.FLOAT, [1, "tokens", self.config["hidden_size"]]
        )
        graph = helper.make_graph(
            self.nodes,
            "bert",
            [embedded],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, LookupError, SafetensorError) as error:
        sys.exit(str(error))
