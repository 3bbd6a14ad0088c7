"""API keys: from the environment, the system keyring, or a file that only its owner can read."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from engine.errors import BadInput
from engine.settings.file import replace_file
from engine.settings.folders import config_folder
from engine.settings.providers import PROVIDERS

VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"} | {
    name: provider.key for name, provider in PROVIDERS.items() if provider.key
}
KEYRING = "the system keyring"
SHORTEST_SECRET = 6  # Local servers take any key, such as "x", and hiding that would garble a message.


def keys_path() -> Path:
    return config_folder() / "keys.json"


def api_key(service: str) -> str | None:
    return find_key(service)[0]


def key_source(service: str) -> str | None:
    """Where the key is kept, if there is one."""
    key, source = find_key(service)
    return source if key else None


def find_key(service: str) -> tuple[str | None, str]:
    variable = variable_of(service)
    if key := os.environ.get(variable, "").strip():
        return checked(key, variable), variable
    return saved_key(service)


def saved_key(service: str) -> tuple[str | None, str]:
    """The key that `footnote config key` saved, and where."""
    saved = saved_keys()
    if service in saved and saved[service] is None:
        with suppress(Exception):  # Each keyring backend fails in its own way when locked or absent.
            import keyring

            return keyring.get_password("footnote", service), KEYRING
    return saved.get(service), str(keys_path())


def save_key(service: str, key: str) -> str:
    """Saves a key in the keyring, or else in a file, and says where it went."""
    variable_of(service)
    key, saved = checked(key.strip(), "That key"), saved_keys()
    saved[service] = key
    with suppress(Exception):
        import keyring

        keyring.set_password("footnote", service, key)
        if keyring.get_password("footnote", service) == key:  # The null backend accepts a key and keeps nothing.
            saved[service] = None
    replace_file(keys_path(), json.dumps(saved))
    return str(keys_path()) if saved[service] else KEYRING


def forget_key(service: str) -> None:
    variable_of(service)
    saved = saved_keys()
    if saved.pop(service, "") is None:
        with suppress(Exception):
            import keyring

            keyring.delete_password("footnote", service)
    replace_file(keys_path(), json.dumps(saved))


def saved_keys() -> dict[str, str | None]:
    """The saved keys by service. None marks one in the keyring, which is slow and may prompt, so is not opened."""
    import msgspec

    try:
        return msgspec.json.decode(keys_path().read_bytes(), type=dict[str, str | None])
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (msgspec.DecodeError, OSError) as error:
        raise BadInput(f"Cannot read {keys_path()}. Delete it and run `footnote config key SERVICE`.") from error


def variable_of(service: str) -> str:
    if service not in VARIABLES:
        raise BadInput(f"No service called {service!r} takes a key. Choose from {', '.join(VARIABLES)}.")
    return VARIABLES[service]


def checked(key: str, holder: str) -> str:
    if not re.fullmatch("[!-~]+", key):
        raise BadInput(f"{holder} is empty, or has a space or a character that no key has. Copy the key again.")
    return key


def how_to_set(service: str) -> str:
    return f"Set {VARIABLES[service]} or run `footnote config key {service}`"


def without_key(text: str, *keys: str | None) -> str:
    """A service's error as one short line, without the keys that some services repeat."""
    for key in keys:
        if key and len(key) >= SHORTEST_SECRET:
            text = text.replace(key, "[key]")
    return " ".join(text.encode(errors="replace").decode().split())[:300].rstrip(".")
