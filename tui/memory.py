"""What the app keeps from one start to the next."""

from contextlib import suppress

import msgspec

from engine.errors import BadInput
from engine.settings.file import replace_file
from engine.settings.folders import data_folder
from store.records.base import to_json
from store.records.brief import Brief

FILE = "app.json"


class Memory(msgspec.Struct):
    theme: str = ""
    draft: Brief = Brief("")  # The question screen, as it was left.
    interview: bool = False
    files_only: bool = False


def load_memory() -> Memory:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((data_folder() / FILE).read_bytes(), type=Memory)
    return Memory()


def save_memory(memory: Memory) -> None:
    with suppress(BadInput):  # A full disk must not close the app.
        replace_file(data_folder() / FILE, to_json(memory))
