"""Two rules that keep the app working across versions of Textual and across quick changes of screen."""

import ast
from pathlib import Path

import pytest

import tui

NAMES = [
    (f"{path.name}:{node.lineno}", name)
    for path in Path(tui.__file__).parent.rglob("*.py")
    if not {"commands", "mcp"} & set(path.parts[-2:]) and path.name != "cli.py"
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Attribute | ast.FunctionDef | ast.AsyncFunctionDef | ast.ImportFrom | ast.alias)
    for name in (getattr(node, "attr", None) or getattr(node, "module", None) or node.name).split(".")
]


@pytest.mark.parametrize(
    "forbidden",
    [
        pytest.param(lambda name: name.startswith("_") and not name.endswith("__"), id="a private name"),
        pytest.param(lambda name: name.startswith("query_"), id="a query, which fails on a screen that is closing"),
    ],
)
def test_the_app_does_without(forbidden):
    assert NAMES and [found for found in NAMES if forbidden(found[1])] == []
