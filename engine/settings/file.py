"""config.toml: reading it, finding a key's line, and changing one value in place."""

import json
import re
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from engine.errors import BadInput
from engine.settings.folders import config_folder

HEADER = re.compile(r"\s*\[+([^\]=]+)\]+\s*(#.*)?")
ASSIGNMENT = re.compile(r"\s*([^=#\[]+)=")


def settings_path() -> Path:
    return config_folder() / "config.toml"


def settings_text() -> str:
    try:
        data = settings_path().read_bytes()
        return re.sub("\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeError as error:
        raise BadInput(f"{settings_path()} is not in UTF-8. Save it again as UTF-8.") from error
    except OSError as error:
        raise BadInput(f"Cannot read {settings_path()}: {error.strerror}. Mend that, or move it away.") from error


def file_values(text: str) -> dict[str, Any]:
    """The values in a settings file's text, by dotted key."""
    try:
        return dict(flattened(tomllib.loads(text)))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        key = f" ({assigned[1].strip()})" if (assigned := ASSIGNMENT.match(lines[number - 1])) else ""
        raise BadInput(
            f"{settings_path()}, line {number}{key}: {str(error).partition(' (at ')[0]}. "
            "Mend the line; text goes in quotes, and a Windows path in single quotes."
        ) from error


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def line_of(key: str, text: str) -> int:
    """The line that sets `key`, or else the one that opens the nearest table around it."""
    lines: dict[str, int] = {}
    table = ""
    for number, line in enumerate(text.split("\n"), 1):
        if header := HEADER.fullmatch(line):
            table = re.sub("[\"' \t]", "", header[1])
            lines.setdefault(table, number)
        elif assigned := ASSIGNMENT.match(line):
            lines.setdefault(f"{table}.{re.sub(r'[^-.0-9A-Za-z_]', '', assigned[1])}".lstrip("."), number)
    while key and key not in lines:
        key = key.rpartition(".")[0]
    return lines.get(key, 1)


def write_value(key: str, value: object) -> None:
    """Sets a key in config.toml, or removes it if the value is None. Comments and layout stay."""
    import tomlkit

    text = settings_text()
    if key not in file_values(text) and value is None:
        return
    document = tomlkit.parse(text)
    *tables, name = key.split(".")
    table: Any = document
    for part in tables:
        if not isinstance(table.get(part), dict):
            table[part] = {}
        table = table[part]
    if value is None:
        del table[name]
    else:
        table[name] = value
    replace_file(settings_path(), tomlkit.dumps(document))


def replace_file(path: Path, text: str) -> None:
    """Writes a file whole or not at all, readable by its owner alone."""
    path = path.resolve()  # A link into a folder of dotfiles stays a link.
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(path)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Mend that, or set FOOTNOTE_HOME.") from error
