"""What the app keeps from one start to the next."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from engine.errors import BadInput
from engine.home import config_folder, data_folder
from store.records.brief import Brief


class Memory(msgspec.Struct, dict=True):
    theme: str = ""
    draft: Brief = Brief("")  # The question screen, as it was left.
    interview: bool = False

    @staticmethod
    def path() -> Path:
        return data_folder() / "app.json"

    @classmethod
    def load(cls) -> Self:
        memory = cls()
        with suppress(OSError, msgspec.DecodeError):
            memory = msgspec.json.decode(cls.path().read_bytes(), type=cls)
        memory.__dict__["saved"] = msgspec.json.encode(memory)
        return memory

    def save(self) -> None:
        """Only a change is written, so that an idle app leaves another's draft alone."""
        if (body := msgspec.json.encode(self)) != self.__dict__.get("saved"):
            with suppress(OSError):
                self.path().write_bytes(body)
                self.__dict__["saved"] = body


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
