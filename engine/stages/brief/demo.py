"""The demo: a real run with no network and no key, on the language reference that ships with Python."""

from pathlib import Path

from msgspec.structs import replace

from engine.settings import load_options
from store.records.brief import Brief
from store.records.options import Options

QUESTION = (
    "How does Python handle exceptions? "
    "Cover the try statement, the raise statement, the finally clause and context managers."
)


def demo_request() -> tuple[Brief, Options]:
    options = load_options(model="none", search=("python-docs",), judge="none")
    return Brief(QUESTION, depth="standard"), replace(options, yes=True, screen=False, mcp=(), folder=str(Path.cwd()))
