"""The options of a run. Flags beat the environment, which beats config.toml."""

import ipaddress
import math
import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec

from engine.assets import asset_table
from engine.errors import BadInput
from engine.settings.access import with_access, with_models
from engine.settings.file import file_values, flattened, line_of, settings_path, settings_text, write_value
from engine.settings.folders import expanded
from engine.settings.keys import api_key
from engine.settings.models import parse_model, parse_price
from engine.settings.providers import parse_provider
from store.records.base import Record
from store.records.options import McpServer, Options

RUN_ONLY = ("folder", "out", "yes", "offline", "interview", "edit_plan", "attended", "servers", "fingerprints")
SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
Values = dict[str, Any]  # By dotted key.


@dataclass(frozen=True, slots=True)
class Setting:
    key: str
    value: Any
    text: str  # As `set_setting` takes it.
    source: str  # "default", "config.toml" or the name of a variable.
    about: str
    choices: tuple[str, ...] = ()


def load_options(**flags: object) -> Options:
    """The options from the file, the environment and `flags`. A flag that is None or empty is unset."""
    given = {key: value for key, value in flags.items() if value not in (None, "", (), [])}
    from_flags = {key: checked(key, value, f"--{key.replace('_', '-')}") for key, value in given.items()}
    values: Values = {}
    for layer in (from_file(), from_environment(), from_flags):
        if layer.get("model"):  # Naming a local model must not leave a hosted reader in place.
            values.pop("reader_model", None)
        values |= layer
    if not values.get("model"):
        usual = asset_table("prices.toml")["default"] if api_key("anthropic") else {"model": "none"}
        values |= {key: name for key, name in usual.items() if not values.get(key)}
    if values["model"] == "none" or not values.get("reader_model"):
        values["reader_model"] = values["model"]
    table = msgspec.to_builtins(Options())
    for key, value in values.items():
        *parents, name = key.split(".")
        inner = table
        for parent in parents:
            inner = inner[parent]
        inner[name] = msgspec.to_builtins(value)
    return msgspec.convert(table, Options)


def amended(options: Options, **flags: object) -> Options:
    """A run's own options for further work that the user asks for now, but for the flags given."""
    named = {name: value for name, value in flags.items() if value not in (None, "", (), [])}
    loaded = load_options(**named) if named else options
    options = msgspec.structs.replace(options, **{name: getattr(loaded, name) for name in named})
    return with_access(with_models(options, loaded.model, loaded.reader_model) if "model" in named else options)


def set_setting(key: str, text: str) -> None:
    """Saves one setting, as typed: a list has commas between its items. Empty text removes it from the file."""
    if not text.strip() and key in file_values(settings_text()):
        write_value(key, None)  # Even a misspelt key, so that a broken file can be mended from here.
    elif require_setting(key) == "mcp":
        raise BadInput(f"MCP servers are tables. Add one under [[mcp]] in {settings_path()}.")
    elif text.strip():
        if key == "vault":  # The same folder, wherever Footnote is started.
            text = str(expanded(text.strip()).resolve())
        write_value(key, msgspec.to_builtins(checked(key, parsed(key, text), key)))


def settings_table() -> list[Setting]:
    """Every setting, as a run started now would have it."""
    about = asset_table("settings.toml") | {"mcp": "MCP servers, each a [[mcp]] table in config.toml"}
    sources = dict.fromkeys(from_file(), "config.toml") | {key: variable(key) for key in from_environment()}
    return [
        Setting(
            key,
            value,
            as_text(value),
            sources.get(key, "default"),
            about.get(key) or about.get(key.rpartition(".")[2], ""),
            choices(key),
        )
        for key, value in flattened(msgspec.to_builtins(load_options()))
        if key.partition(".")[0] not in RUN_ONLY
    ]


def from_file() -> Values:
    text, values = settings_text(), {}
    for key, value in file_values(text).items():
        try:
            require_setting(key)
            values[key] = checked(key, parsed(key, value) if isinstance(value, str) else value, key)
        except BadInput as error:
            stray = re.search("unknown field `(.+?)`", str(error))
            line = line_of(f"{key}.{stray[1]}" if stray else key, text)
            raise BadInput(f"{settings_path()}, line {line}: {error}") from error
    return values


def from_environment() -> Values:
    texts = {key: os.environ.get(variable(key), "").strip() for key in option_types() if key not in (*RUN_ONLY, "mcp")}
    return {key: checked(key, parsed(key, text), variable(key)) for key, text in texts.items() if text}


def variable(key: str) -> str:
    return "FOOTNOTE_" + key.replace(".", "_").upper()


@cache
def option_types(record: type[Record] = Options) -> dict[str, Any]:
    """The type of each option, by dotted key."""
    found: dict[str, Any] = {}
    for field in msgspec.structs.fields(record):
        if isinstance(field.default, Record):
            found |= {f"{field.name}.{key}": kind for key, kind in option_types(field.type).items()}
        else:
            found[field.name] = field.type
    return found


def require_setting(key: str) -> str:
    names = [name for name in option_types() if name not in RUN_ONLY]
    if key in names:
        return key
    from difflib import get_close_matches

    last = key.rpartition(".")[2].lower()
    if re.search("(^|[-_])(api)?key$", last):
        raise BadInput(f"There is no setting {key!r}. Keys are saved with `footnote config key SERVICE`.")
    close = [name for name in names if name.rpartition(".")[2] == last] or get_close_matches(key.lower(), names)
    advice = f"Did you mean {close[0]!r}?" if close else "`footnote config` lists them."
    raise BadInput(f"There is no setting {key!r}. {advice}")


def choices(key: str) -> tuple[str, ...]:
    kind = option_types()[key]
    if bool in (kind, *get_args(kind)):
        return ("true", "false")
    return get_args(kind) if get_origin(kind) is Literal else ()


def parsed(key: str, text: str) -> object:
    text = text.strip()
    if get_origin(option_types()[key]) is tuple:
        return [item for item in re.split(r"""[\s,"']+""", text.removeprefix("[").rstrip("]")) if item]
    if "true" in choices(key):
        return SWITCHES.get(text.lower(), text)
    return text if option_types()[key] is str else re.sub(r"(?<=\d)[_,](?=\d{3})", "", text.lower())


def as_text(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(item["name"] if isinstance(item, dict) else item for item in value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def checked(key: str, value: object, label: str) -> Any:
    """The value in its option's type. `label` is what the user called it."""
    kind = option_types()[key]
    try:
        typed = msgspec.convert(value, kind, strict=False)
        if key in ("model", "reader_model") and typed not in ("", "none"):
            parse_model(typed)
        elif key == "search":
            for name in typed:
                parse_provider(name)
        elif key == "allow_net":
            for network in typed:
                check_network(network)
        elif key == "mcp":
            check_servers(typed, value)
        elif typed == math.inf:
            raise msgspec.ValidationError("Give a number")
        elif key == "prices":
            for entry in typed:
                parse_price(entry)
        elif key == "contact" and not re.fullmatch("[ -~]*", typed):
            raise BadInput("It goes into an HTTP header. Give an e-mail address or a URL, in ASCII.")
        elif key == "anthropic_workspace" and not re.fullmatch("[!-~]*", typed):
            raise BadInput("Give the workspace's id, such as wrkspc_01ABC, and not its name.")
    except msgspec.ValidationError as error:
        advice = f"Choose from {', '.join(choices(key))}" if choices(key) else error
        raise BadInput(f"{label} cannot be {'that' if key == 'mcp' else repr(value)}. {advice}.") from error
    except BadInput as error:
        raise BadInput(f"{label}: {error}") from error
    return typed


def check_network(text: str) -> None:
    try:
        ipaddress.ip_network(text, strict=False)
    except ValueError as error:
        raise BadInput(f"{text!r} is not an address range. Write it like 192.168.0.0/16.") from error


def check_servers(servers: tuple[McpServer, ...], tables: Any) -> None:
    for server, table in zip(servers, msgspec.to_builtins(tables), strict=True):
        if stray := sorted(table.keys() - set(McpServer.__struct_fields__)):
            raise BadInput(f"unknown field `{stray[0]}`. Choose from {', '.join(McpServer.__struct_fields__)}.")
        if bool(server.command) == bool(server.url):
            raise BadInput(f"Give the server {server.name!r} either a `command` or a `url`.")
        if [other.name for other in servers].count(server.name) > 1:
            raise BadInput(f"Two servers are called {server.name!r}. Rename one.")
