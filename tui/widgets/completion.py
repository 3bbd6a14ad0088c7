"""Completes the names of files and folders as a shell does."""

import os

from textual.suggester import Suggester

from engine.settings.folders import expanded


def complete_path(typed: str) -> tuple[str, list[str]]:
    """Gives the ending that all the matching names share, and those names. Hidden ones match only after a dot."""
    if typed == "~":
        return os.sep, []
    folder, start = os.path.split(typed)
    try:
        with os.scandir(expanded(folder)) as entries:
            names = sorted(entry.name + os.sep * entry.is_dir() for entry in entries if entry.name.startswith(start))
    except (OSError, ValueError, RuntimeError):
        return "", []
    names = [name for name in names if typed and name.isprintable() and (start or not name.startswith("."))]
    return os.path.commonprefix(names)[len(start) :], names  # noqa: RUF071 (these are names, not paths)


class PathSuggester(Suggester):
    """Shows in grey what Tab would add."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        return value + complete_path(value)[0]
