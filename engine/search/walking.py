"""Lists the files of a folder that may be read, and those that are left out by their name."""

import os
import re
import stat
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from engine.errors import BadInput
from engine.reading.decoding import decode
from engine.reading.errors import Unreadable
from engine.reading.secrets import is_secret_name
from engine.reading.stopping import stop_if_unwanted
from engine.reading.version import reader_version
from engine.settings.file import settings_path
from engine.settings.folders import data_folder, database_path
from engine.settings.keys import keys_path
from store.records.options import Limits

CLUTTER = re.compile(r"\..*|~\$.*|node_modules|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")
SECRET = "it holds keys or passwords; name it to have it read"
OWN_OUTPUT = "a Footnote report is not evidence; name it to have it read"
IGNORED = ".gitignore names it; name it to have it read"
ILLUSTRATION = "one of many small pictures; name it to have it read"
ON_PURPOSE = (SECRET, OWN_OUTPUT, IGNORED, ILLUSTRATION)
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
PICTURE_KINDS = ("PNG", "JPEG", "GIF", "WEBP")
FEW_PICTURES, PAGE_PIXELS = 20, 900_000  # A page that is scanned at 100 dots an inch has just more.

Rules = tuple[tuple[Path, GitIgnoreSpec], ...]  # Each .gitignore with its folder, outermost first.


@dataclass(slots=True)
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)  # By path; a stamp changes when its file should be read again.
    skipped: dict[str, str] = field(default_factory=dict)  # By path, the reason.


def walk(folder: Path, limits: Limits) -> Listing:
    """Lists a folder's files by their names. Only .gitignore is read."""
    listing, rules = Listing(), {folder: rules_above(folder)}
    ours = tuple(map(str, (database_path(), keys_path(), settings_path())))
    our_folders = [data_folder() / name for name in ("leases", "pacing")]

    def unlisted(error: OSError) -> None:
        listing.skipped[error.filename] = f"cannot be opened ({error.strerror})"

    def is_wanted(path: Path, rules: Rules, *, is_folder: bool) -> bool:
        if str(path).startswith(ours) or path in our_folders:
            return False
        is_clutter = CLUTTER.fullmatch(path.name)
        if is_secret_name(path.name) and (is_clutter or not is_folder):
            listing.skipped[str(path)] = SECRET
        elif not is_clutter and is_ignored(path, rules, is_folder=is_folder):
            listing.skipped[str(path)] = IGNORED
        return not is_clutter and str(path) not in listing.skipped

    for name, folders, names in os.walk(folder, onerror=unlisted):
        stop_if_unwanted()
        parent = Path(name)
        here = (*rules.pop(parent), *(rules_in(parent) if ".gitignore" in names else ()))
        folders[:] = [each for each in sorted(folders) if is_wanted(parent / each, here, is_folder=True)]
        rules |= {parent / each: here for each in folders}
        links = [parent / each for each in folders if (parent / each).is_symlink()]
        for path in (
            *(parent / each for each in sorted(names) if is_wanted(parent / each, here, is_folder=False)),
            *links,
        ):
            try:
                note(path, folder, listing)
            except OSError as error:
                unlisted(error)
            if len(listing.stamps) > limits.folder_files:
                limit = f"limits.folder_files ({limits.folder_files:,})"
                raise BadInput(f"{folder} has more files than {limit}. Name a smaller folder, or raise the limit.")
    return listing


def illustrations(paths: Iterable[str], earlier: int) -> list[str]:
    """The small pictures among these files, if they are many with those that were found `earlier`.

    A manual or a saved site has hundreds of icons and diagrams, and OCR would take seconds for each.
    """
    pictures = [path for path in paths if path.lower().endswith(PICTURES)]
    small = list(filter(is_small, pictures)) if earlier + len(pictures) > FEW_PICTURES else []
    return small if earlier + len(small) > FEW_PICTURES else []


def is_small(path: str) -> bool:
    from PIL import Image

    quietly = suppress(OSError, Image.DecompressionBombError)
    with quietly, warnings.catch_warnings(action="ignore"), Image.open(path, formats=PICTURE_KINDS) as picture:
        return picture.width * picture.height < PAGE_PIXELS
    return False


def note(path: Path, folder: Path, listing: Listing) -> None:
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):  # What it points to inside the folder is indexed under its own name.
        if not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
            listing.skipped[str(path)] = "a link that leads out of the folder; name it to have it read"
    elif not stat.S_ISREG(status.st_mode):
        listing.skipped[str(path)] = "not an ordinary file"
    elif re.search("[\ud800-\udfff]", str(path)):
        listing.skipped[str(path)] = "its name is not valid Unicode; rename it"
    else:
        listing.stamps[str(path)] = stamp_of(status)


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{reader_version()}"


def rules_in(folder: Path) -> Rules:
    lines = []
    with suppress(OSError, Unreadable):
        for line in decode((folder / ".gitignore").read_bytes()).splitlines():
            with suppress(ValueError, re.error):  # Git passes over a line that is no pattern.
                GitIgnoreSpec.from_lines([line])
                lines.append(line)
    return ((folder, GitIgnoreSpec.from_lines(lines)),) if lines else ()


def rules_above(folder: Path) -> Rules:
    """The ignore rules of the repository around the folder; none if they ignore the folder that the user named."""
    top = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), folder)
    rules = tuple(rule for each in reversed(folder.parents) if each.is_relative_to(top) for rule in rules_in(each))
    return () if is_ignored(folder, rules, is_folder=True) else rules


def is_ignored(path: Path, rules: Rules, *, is_folder: bool) -> bool:
    """Whether .gitignore leaves a path out. The innermost file with a matching line decides."""
    for base, spec in reversed(rules):
        if (ignored := spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include) is not None:
            return ignored
    return False
