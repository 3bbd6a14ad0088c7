"""Tells this installation's reader from one that would read a file differently."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from engine.assets import ASSETS

CODE = Path(__file__).parent
NOT_FOR_FILES = ("web", "manuscript")
LIBRARIES = (
    "chardet", "firecrawl-anydoc", "lxml", "markdown-it-py", "pylatexenc", "pypdfium2", "python-pptx", "rapidocr",
    "w3lib", "xlrd",
)  # fmt: skip


@cache
def reader_version() -> str:
    """A digest of the reader's code, word lists and libraries. Installing the `ocr` extra changes it too."""
    digest = hashlib.sha256()
    code = (path for path in CODE.rglob("*.py") if path.relative_to(CODE).parts[0] not in NOT_FOR_FILES)
    for path in sorted([*code, *(ASSETS / "words" / "reading").glob("*.*")]):
        digest.update(path.read_bytes())
    for library in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            digest.update(f"{library} {metadata.version(library)}".encode())
    return digest.hexdigest()[:12]
