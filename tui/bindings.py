"""Commands: bindings that the palette, the help and keymap.toml know by an id such as `run.pause`."""

import tomllib
from typing import Any

import msgspec
from textual.binding import Binding

from engine.errors import BadInput
from engine.settings.folders import config_folder


def shown(id: str, keys: str, action: str, label: str, tip: str, **more: Any) -> Binding:
    """Makes a command that is also in the key bar, while there is room."""
    return Binding(keys, action, label, tooltip=tip, id=id, **more)


def hidden(id: str, keys: str, action: str, label: str, tip: str, **more: Any) -> Binding:
    return shown(id, keys, action, label, tip, show=False, **more)


def load_keymap() -> dict[str, str]:
    """Reads the keys that the user has chosen, by command id: `run.pause = "space"`."""
    path = config_folder() / "keymap.toml"
    if not path.exists():
        return {}
    try:
        groups = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), dict[str, dict[str, str]])
    except (ValueError, msgspec.ValidationError) as error:
        raise BadInput(f'{path} was ignored: {error}. Write each line like run.pause = "space".') from error
    return {f"{group}.{name}": keys for group, names in groups.items() for name, keys in names.items()}
