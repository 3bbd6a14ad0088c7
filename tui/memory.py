"""What the app keeps from one start to the next."""

import tomllib
from contextlib import suppress

import msgspec

from engine.errors import BadInput
from engine.home import config_folder, data_folder
from store.records.brief import Brief

FILE = "app.json"


class Memory(msgspec.Struct):
    theme: str = ""
    draft: Brief = Brief("")  # The question screen, as it was left.
    interview: bool = False


def load_memory() -> Memory:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((data_folder() / FILE).read_bytes(), type=Memory)
    return Memory()


def save_memory(memory: Memory) -> None:
    with suppress(OSError):
        (data_folder() / FILE).write_bytes(msgspec.json.encode(memory))


def load_keymap() -> dict[str, str]:
    """By command id, the keys that the user has chosen: `run.pause = "space"`."""
    path = config_folder() / "keymap.toml"
    if not path.exists():
        return {}
    try:
        groups = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), dict[str, dict[str, str]])
    except (ValueError, msgspec.ValidationError) as error:
        raise BadInput(f'{path} was ignored: {error}. Write each line like run.pause = "space".') from error
    return {f"{group}.{name}": keys for group, names in groups.items() for name, keys in names.items()}
