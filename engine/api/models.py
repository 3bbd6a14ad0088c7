"""Fetching the local models ahead of their first use, as set-up does: `python -m engine.api.models en|all`."""

import sys

from engine.errors import FootnoteError
from engine.models.local.fetching import prepared
from engine.settings.options import load_options


def fetch_models(*, multilingual: bool) -> None:
    models = load_options(model="none").models
    names = [models.embedding, models.reranker, models.comparer, *[models.multilingual] * multilingual]
    for name in names if models.embedding != "none" else ():
        if name != "none":
            prepared(name)


if __name__ == "__main__":
    try:
        fetch_models(multilingual=sys.argv[1] == "all")
    except FootnoteError as error:
        sys.exit(f"{error}. Footnote matches by words until it can fetch that model.")
