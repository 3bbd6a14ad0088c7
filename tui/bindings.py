"""Commands: bindings that the palette, the help and keymap.toml know by an id such as `run.pause`."""

from typing import Any

from textual.binding import Binding


def shown(id: str, keys: str, action: str, label: str, tip: str, **more: Any) -> Binding:
    """One that is also in the key bar, while there is room."""
    return Binding(keys, action, label, tooltip=tip, id=id, **more)


def hidden(id: str, keys: str, action: str, label: str, tip: str, **more: Any) -> Binding:
    return shown(id, keys, action, label, tip, show=False, **more)
