"""Finds a report's reference lists and footnotes, and takes them out of its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from engine.assets import asset_table
from engine.stages.audit.entries import ADDRESS, BULLET, NUMBERED, ListEntry, entry_in, number_in

HEADING = re.compile(r" {0,3}(#{1,6}) ")
TABLE_RULE = re.compile(r"[\s:|]*+-[\s:|-]*+")
CALLS_THE_FIRST = re.compile(r"\[\^?1[\],–-]|<sup>1|¹|【1|\(1\)|[^\W\d][.,]1\s")
LONGEST_TITLE = 80
LONGEST_ENTRY = 5_000  # Characters. What runs on past that is not read as a part of it.


@dataclass(frozen=True, slots=True)
class Title:
    """The heading of a list of references."""

    line: int
    level: int  # 0 if it is no heading.
    loose: bool  # As "Notes" may, it might head prose, so only a labelled line under it is an entry.


def take_references(lines: Sequence[str]) -> tuple[set[int], list[ListEntry]]:
    """Finds the reference lists and footnotes: gives the indexes of their lines, and their entries."""
    taken: set[int] = set()
    entries: list[ListEntry] = []
    title: Title | None = None
    untitled_from, after_entry = closing_list(lines), -1
    for n, line in enumerate(lines):
        if found := title_in(line, n):
            title = found
            continue
        if heading := HEADING.match(line):
            title = title if title and 0 < title.level < len(heading[1]) else None  # A list may have subheadings.
            continue
        listing = title is not None or n >= untitled_from
        entry = entry_in(line, n, listing)
        if entry and not entry.label and title and title.loose:
            entry = None
        last = entries[-1] if n == after_entry else None
        if last and line.strip() and (entry is None or continues(last, entry, line)):
            entries[-1] = replace(last, text=f"{last.text} {line.strip()}") if len(last.text) < LONGEST_ENTRY else last
        elif entry:
            if last and last.label.isdigit() and entry.label == "1" and lines[last.line][:3] == line[:3] == "1. ":
                entry = replace(entry, label=str(int(last.label) + 1))  # Markdown counts for the writer.
            entries.append(entry)
            taken.update([title.line] if title else [])
        else:
            if listing and (line.lstrip().startswith("|") or TABLE_RULE.fullmatch(line)):  # The head of its table.
                taken.add(n)
            elif line.strip() and title and (title.loose or not title.level):  # Prose again.
                title = None
            continue
        taken.add(n)
        after_entry = n + 1
    return taken, with_links_preferred(entries, lines, taken)


@cache
def list_title(kind: str) -> re.Pattern[str]:
    names = "|".join(asset_table("words/references.toml")[kind])
    numbered = r"(?:(?:\d+|[IVX]+|[一二三四五六七八九十]+)[.、)]? ?)?"
    return re.compile(rf"[\s#*_]*{numbered}(?:{names})[\s*_:：#]*", re.IGNORECASE)


def title_in(line: str, n: int) -> Title | None:
    for kind in ("headings", "loose_headings") if len(line) < LONGEST_TITLE else ():
        if list_title(kind).fullmatch(line):
            heading = HEADING.match(line)
            return Title(n, len(heading[1]) if heading else 0, kind == "loose_headings")
    return None


def continues(last: ListEntry, entry: ListEntry, line: str) -> bool:
    """Whether this line continues the last entry, as an address does under its title."""
    return not entry.label and (line[0].isspace() or not (last.urls or BULLET.match(line)))


def with_links_preferred(entries: Sequence[ListEntry], lines: Sequence[str], taken: set[int]) -> list[ListEntry]:
    """Drops an entry without a link if a neighbouring list has the same label with one."""
    prose_before = list(accumulate(bool(line.strip()) and n not in taken for n, line in enumerate(lines)))
    linked = {(entry.label, prose_before[entry.line]) for entry in entries if entry.label and entry.urls}
    return [entry for entry in entries if entry.urls or (entry.label, prose_before[entry.line]) not in linked]


def closing_list(lines: Sequence[str]) -> int:
    """Where a list with no title begins: numbered lines from 1, each with an address, that end the text."""
    for n in reversed(range(len(lines))):
        if lines[n].strip():
            if not ((numbered := NUMBERED.match(lines[n])) and ADDRESS.search(lines[n])):
                break
            if number_in(numbered) == "1":
                # Steps that each end in a link are prose, unless the text calls them by number.
                return n if CALLS_THE_FIRST.search("\n".join(lines[:n]) + "\n") else len(lines)
    return len(lines)
