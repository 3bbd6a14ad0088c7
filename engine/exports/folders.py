"""Names that are safe anywhere, and writing a folder whole."""

import re
import secrets
import shutil
from pathlib import Path

from engine.errors import BadInput
from engine.report.files import require_writable, write_atomically

LONGEST_STEM = 50  # Characters; at four bytes each, still within a file system's 255.


def file_stem(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:LONGEST_STEM].rstrip("-")


def require_writable_folder(path: Path, *, overwrite: bool) -> None:
    if path.is_file():
        raise BadInput(f"{path} is a file, and this format is a folder. Choose another name.")
    if not path.is_dir():
        require_writable(path)
    elif not overwrite and any(path.iterdir()):
        raise BadInput(f"{path} is not empty, and Footnote overwrites nothing unasked. Name a new folder.")


def write_folder(path: Path, files: dict[str, bytes]) -> None:
    """Writes files into a folder. A new one appears whole; in one that is there, the user's other files stay."""
    target = path if path.is_dir() else path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        for name, data in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target / name, data)
        if target != path:
            target.rename(path)
    finally:
        if target != path:
            shutil.rmtree(target, ignore_errors=True)
