"""Gives each thing that a report cites one number: its own, where the report has numbered it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import count

from engine.reading.addresses import canonical
from engine.stages.audit.entries import ListEntry
from engine.text.words import fold
from store.records.audit import Reference

SAME_AGAIN = re.compile(r"\W*(?:ibid|id\.|idem|同上)", re.IGNORECASE)
LATIN_WORD = re.compile("[a-z]+")
AUTHORS_REACH = 120  # Characters at the start of an entry.
LARGEST = 9_999  # Of the report's own numbers that are kept.


class Numbering:
    def __init__(self, entries: Sequence[ListEntry]) -> None:
        self.references: dict[int, Reference] = {}
        self.by_label: dict[str, list[ListEntry]] = {}
        self.by_author = [entry for entry in entries if not entry.label]
        self.by_word: dict[str, list[ListEntry]] = {}
        for entry in self.by_author:
            for word in set(LATIN_WORD.findall(fold(entry.title[:AUTHORS_REACH]))):
                self.by_word.setdefault(word, []).append(entry)
        self.numbers: dict[object, list[int]] = {}  # By address, by entry, or by a label that no entry has.
        self.urls: dict[ListEntry, list[str]] = {}
        for before, entry in zip([None, *entries], entries, strict=False):
            self.by_label.setdefault(entry.label, []).append(entry)
            self.urls[entry] = entry.urls or (self.urls[before] if before and SAME_AGAIN.match(entry.text) else [])
        self.by_label.pop("", None)
        own = (int(label) for label in self.by_label if label.isdecimal() and int(label) <= LARGEST)
        self.free = count(max(own, default=0) + 1)
        for label, named in self.by_label.items():
            if label.isdecimal():
                self.of_entry(named[0])

    def add(self, url: str, title: str, label: str = "", *, listed: bool = True) -> int:
        own = label.isdecimal() and 0 < int(label) <= LARGEST and int(label) not in self.references
        number = int(label) if own else next(n for n in self.free if n not in self.references)
        self.references[number] = Reference(number, url, title, listed)
        if url:
            self.numbers.setdefault(canonical(url), [number])
        return number

    def of_url(self, url: str, title: str = "", label: str = "") -> list[int]:
        return self.numbers.get(canonical(url)) or [self.add(url, title, label)]

    def of_entry(self, entry: ListEntry) -> list[int]:
        if entry not in self.numbers:
            first, *others = self.urls[entry] or [""]
            numbered = entry.label.isdecimal() and int(entry.label) not in self.references
            own = (
                [self.add(first, entry.title, entry.label)]
                if numbered or not first
                else self.of_url(first, entry.title)
            )
            self.numbers[entry] = [*own, *(number for url in others for number in self.of_url(url))]
        return self.numbers[entry]

    def of_label(self, label: str, line: int) -> list[int]:
        """The numbers that a label cites. Where each chapter has a list of its own, the next list is meant."""
        if named := self.by_label.get(label):
            following = bisect_left(named, line, key=lambda entry: entry.line)
            return self.of_entry(named[min(following, len(named) - 1)])
        return self.unlisted(label)

    def unlisted(self, label: str) -> list[int]:
        key = ("unlisted", label)
        if key not in self.numbers:
            self.numbers[key] = [self.add("", label.lstrip("^"), label, listed=False)]
        return self.numbers[key]

    def named(self, name: str) -> Sequence[ListEntry]:
        """The entries that may have this name, so that a long list is not searched for each citation."""
        word = LATIN_WORD.search(fold(name))
        return self.by_word.get(word[0], ()) if word else self.by_author

    def of_author(self, names: Sequence[str], year: str) -> list[int]:
        """The numbers of the entry of that year whose opening has the first name earliest, and most of the others."""
        fits = []
        for entry in (entry for entry in self.named(names[0]) if year in entry.text):
            opening = fold(entry.title[:AUTHORS_REACH])
            found = [re.search(rf"(?<![a-z]){re.escape(fold(name))}(?![a-z])", opening) for name in names]
            if found[0] and re.search(rf"(?<!\d){re.escape(year)}(?![\da-z])", entry.title):
                fits.append((-sum(map(bool, found)), found[0].start(), entry.line, entry))
        return self.of_entry(min(fits)[-1]) if fits else []
