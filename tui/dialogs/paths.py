"""The forms that ask for a file, a folder or a URL."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path

from store.collections import collection_named
from store.database import Database
from store.records.run import Run
from tui.dialogs.form import Field, FieldError, Form, Values


def source_field(label: str) -> Field:
    return Field("sources", label, hint="A file, a folder or a URL. Tab completes a path.", path=True)


def export_fields(formats: tuple[str, ...], first: str) -> list[Field]:
    return [
        Field("kind", "Format", first, "Left and right choose.", choices=formats),
        Field("path", "Save as", hint="A file, or a folder to put it in.", empty="in the working folder", path=True),
        Field("replace", "Replace", "no", "Whether to write over a file of that name.", choices=("no", "yes")),
    ]


def read_sources(text: str) -> tuple[str, ...]:
    return tuple(read_source(name.strip()) for name in text.splitlines() if name.strip())


def read_source(name: str) -> str:
    if "://" in name:
        return name
    # A file dropped on a terminal comes in quotes, or with its spaces escaped.
    for spelling in (name, name.strip("'\""), name.replace("\\ ", " ")):
        if os.path.exists(path := os.path.expanduser(spelling)):  # noqa: PTH110, PTH111 (pathlib's raise)
            return str(Path(path).resolve())
    raise FieldError("sources", f"There is no file or folder {name}. A URL starts with https://.")


def attach_form(db: Database) -> Form[str]:
    async def accept(values: Values) -> str:
        name = values["sources"]
        collection = None if os.path.lexists(name) else collection_named(db, name)
        return collection.name if collection else name and read_source(name)

    hint = "A file, a folder, a URL or a collection's name. Tab completes a path."
    return Form("Attach a source", [Field("sources", "", hint=hint, path=True)], accept)


def audit_form(start: Callable[[Path], Awaitable[Run]]) -> Form[Run]:
    async def accept(values: Values) -> Run:
        return await start(Path(read_source(values["sources"])))

    hint = "A report in Markdown, HTML, Word or PDF. The pages that it cites will be read."
    return Form("Audit a report", [Field("sources", "", hint=hint, path=True)], accept)
