"""The import rules of pyproject.toml, on a copy of the source with a fault planted in it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("file", "planted", "rule"),
    [
        ("engine/text/words.py", "engine.text.keywords", "No package or file imports in a circle"),
        ("engine/reading/files.py", "engine.stages.tools", "Each layer of the engine imports only from those below it"),
        ("tui/cli.py", "engine.jobs.control", "tui reaches the engine through its api, settings and errors"),
    ],
)
def test_a_planted_import_breaks_its_rule_even_inside_a_function(file, planted, rule, tmp_path):
    for package in ("tui", "engine", "store"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / file).open("a", encoding="utf-8") as source:
        source.write(f"\n\ndef planted():\n    import {planted}\n")

    linter = Path(sys.executable).with_name("lint-imports")
    said = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, encoding="utf-8").stdout

    assert f"{rule} BROKEN" in said
