"""The data files that ship with Footnote."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

ASSETS = Path(__file__).resolve().parent.parent / "assets"


@cache
def asset_text(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def asset_table(name: str) -> dict[str, Any]:
    return tomllib.loads(asset_text(name))
