"""Where reports go, and writing files so that nothing is lost."""

import itertools
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from engine.errors import BadInput
from engine.settings.folders import data_folder

REVISION = re.compile(r"-rev\d*$")


def write_atomically(path: Path, data: bytes) -> None:
    scratch = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        scratch.touch(0o600 if path.parent.parent == data_folder() else 0o666, exist_ok=False)
        with scratch.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def require_writable(path: Path, *, overwrite: bool = False) -> None:
    """Refuses now a path that would fail, or destroy a file, after the work is done."""
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name a file in it.")
        if not overwrite and path.exists() and path.stat().st_size:
            raise BadInput(f"{path} exists, and Footnote overwrites nothing unasked. Choose another name.")
        probe = path.with_name(f".{secrets.token_hex(6)}.tmp")
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BadInput(f"Cannot write in {path.parent}: {error.strerror}. Choose another place with --out.") from error


def numbered_names(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))


def revision_names(path: Path) -> Iterator[Path]:
    stem = REVISION.sub("", path.stem)
    return (path.with_stem(f"{stem}-rev{n if n > 1 else ''}") for n in itertools.count(1))


def save_under_free_name(names: Iterator[Path], content: str | bytes, stamp: str) -> Path:
    """Saves under the first free name. A file with `stamp` is this version, left by a dead worker, and is replaced."""
    from filelock import FileLock

    with FileLock(data_folder() / "reports.lock"):  # Two runs of one question want the same name.
        path = next(name for name in names if is_free(name, stamp))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content.encode() if isinstance(content, str) else content)
    return path


def is_free(path: Path, stamp: str) -> bool:
    if not path.exists():
        return True
    return path.is_file() and (
        not path.stat().st_size or re.search(rf"{stamp}\b".encode(), path.read_bytes()) is not None
    )


def read_report_file(path: Path, most_bytes: int) -> str:
    from engine.reading.decoding import decode

    try:
        if path.stat().st_size > most_bytes:
            raise BadInput(f"{path} is too large: limits.report_bytes is {most_bytes:,}. Raise that setting.")
        return decode(path.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
