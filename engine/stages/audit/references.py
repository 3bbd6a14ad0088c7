"""Finds the entries of a report's reference lists and footnotes, and takes them out of its text."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate

from engine.assets import asset_table
from engine.report.inline import one_line, plain
from engine.stages.audit.notation import BARE_URL

TARGET = r"\(\s*<?(?P<url>(?:[^\s()<>]|\([^\s()]*\))*+)>?(?:\s+[\"'][^\n]{0,300}?[\"'])?\s*\)"
LINK = rf"\[(?P<text>(?:\\.|[^\[\]\\]|\[[^\[\]]{{0,200}}\]){{0,600}}+)\]{TARGET}"
ADDRESS = re.compile(
    rf"{LINK}|href=[\"'](?P<href>[^\"']+)|(?P<bare>{BARE_URL})|\b(?P<doi>10\.\d{{4,9}}/[^\s<>\"]*[^\s<>\".,;])"
    rf"|arXiv:\s?(?P<arxiv>\d{{4}}\.\d{{4,5}})|\b(?P<www>www\.{BARE_URL.removeprefix('https?://')})",
    re.IGNORECASE,
)
YEAR = r"(?:1[5-9]|20)\d\d[a-z]?|n\.d\."
DEFINITION = re.compile(r" {0,3}\[(?P<label>\^[^\]\s]+|[^\]]+(?=\]:\s*<?(?:https?://|[\w./-]+>?\s*$)))\]:\s*")
BRACKETED = re.compile(
    r"\s*(?:[-*+] +|\d+\. +)?[*_]*\\?[\[【［〔]\^?[A-Za-z]{0,6} ?(\d{1,4})\^?\\?[\]】］〕](?!\()[*_:.]*\s*"
)
NUMBERED = re.compile(
    r"\s*(?:[-*+] +|\| *)?[*_]*(?:\(?(\d{1,3})(?:\\?[.)、．][*_]*(?!\d)|[*_]* )"
    r"|<sup>(\d{1,3})</sup>|([⁰¹²³⁴-⁹]+))[\s|]*"
)
BULLET = re.compile(r"\s*[-*+•] +")
HEADING = re.compile(r" {0,3}(#{1,6}) ")
TABLE_RULE = re.compile(r"[\s:|]*+-[\s:|-]*+")


@dataclass(frozen=True)
class Entry:
    label: str  # What the text calls it by: "3", "^note", a link's label; empty in a list by author.
    text: str
    line: int

    @cached_property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(addresses_in(self.text)))

    @cached_property
    def title(self) -> str:
        named = ADDRESS.sub(lambda found: found["text"] or "", self.text)
        return one_line(plain(re.sub(rf"{BARE_URL}|</?\w*[^<>]*>|\|", " ", named))).strip(" -–—:,.")[:300]


def unescaped(url: str) -> str:
    return re.sub(r"&(?:amp|#38);", lambda entity: html.unescape(entity[0]), re.sub(r"\\(?=[^\w\s]|_)", "", url))


def addresses_in(text: str) -> Iterator[str]:
    for found in ADDRESS.finditer(text):
        if found["doi"] or found["arxiv"]:
            if "://" not in text:  # Beside a link, it only names the same work again.
                yield f"https://doi.org/{found['doi']}" if found["doi"] else f"https://arxiv.org/abs/{found['arxiv']}"
        elif found["www"]:
            yield f"https://{unescaped(found['www'])}"
        elif (url := found["url"] or found["href"] or found["bare"]) and not url.startswith("#"):
            yield unescaped(url)


@cache
def list_title(kind: str) -> re.Pattern[str]:
    names = "|".join(asset_table("words/references.toml")[kind])
    return re.compile(
        rf"[\s#*_]*(?:(?:\d+|[IVX]+|[一二三四五六七八九十]+)[.、)]? ?)?(?:{names})[\s*_:：#]*", re.IGNORECASE
    )


def take_references(lines: Sequence[str]) -> tuple[set[int], list[Entry]]:
    """The lines that are no part of the prose, and their entries."""
    taken: set[int] = set()
    entries: list[Entry] = []
    title, depth, goes_on = None, 0, False  # The line and level of the title that is in force.
    closing, loose = closing_list(lines), False
    for n, line in enumerate(lines):
        heading = HEADING.match(line)
        if len(line) < 80 and (list_title("headings").fullmatch(line) or list_title("loose_headings").fullmatch(line)):
            loose = not list_title("headings").fullmatch(line)
            title, depth, goes_on = n, len(heading[1]) if heading else 0, False
            continue
        if heading and not 0 < depth < len(heading[1]):
            title = None
        listing = title is not None or n >= closing
        entry = None if heading else entry_in(line, n, listing)
        if entry and loose and not entry.label:
            entry = None
        if goes_on and line.strip() and not heading and (entry is None or continues(entries[-1], entry, line)):
            entries[-1] = replace(entries[-1], text=f"{entries[-1].text} {line.strip()}")
        elif entry:
            if (
                entry.label.isdigit()
                and goes_on
                and NUMBERED.match(line)
                and lines[entries[-1].line][:3] == line[:3] == "1. "
            ):
                entry = replace(entry, label=str(int(entries[-1].label) + 1))  # Markdown counts for the writer.
            entries.append(entry)
            taken.update([] if title is None else [title])
        elif listing and (line.lstrip().startswith("|") or TABLE_RULE.fullmatch(line)):
            taken.add(n)
            continue
        else:
            if line.strip() and (loose or not depth) and not heading:
                title = None
            goes_on = False
            continue
        taken.add(n)
        goes_on = True
    # Of two lists with no prose between them, the one that has the links is meant.
    prose = list(accumulate(bool(line.strip()) and n not in taken for n, line in enumerate(lines)))
    with_links = {(entry.label, prose[entry.line]) for entry in entries if entry.label and entry.urls}
    return taken, [entry for entry in entries if entry.urls or (entry.label, prose[entry.line]) not in with_links]


def continues(last: Entry, entry: Entry, line: str) -> bool:
    """A title on one line and its address on the next are one entry."""
    return (
        not entry.label and (not last.urls or line[0].isspace()) and not (BULLET.match(line) and not line[0].isspace())
    )


def entry_in(line: str, n: int, listing: bool) -> Entry | None:
    if defined := DEFINITION.match(line):
        text, label = line[defined.end() :], defined["label"].casefold()
        is_path = not label.startswith("^") and not ADDRESS.search(text)
        return Entry(label_of(label), f"[]({text.strip().strip('<>')})" if is_path else text, n)
    if (numbered := BRACKETED.match(line)) and (listing or ADDRESS.search(line)):
        return Entry(str(int(numbered[1])), line[numbered.end() :], n)
    if not listing:
        return None
    if numbered := NUMBERED.match(line):
        return Entry(
            str(int(unicodedata.normalize("NFKC", numbered[numbered.lastindex or 0]))), line[numbered.end() :], n
        )
    if ADDRESS.search(line) or re.search(rf"[(（., ](?:{YEAR})[)）.,;]", line):
        return Entry("", BULLET.sub("", line, count=1) if BULLET.match(line) else line, n)
    return None


def label_of(text: str) -> str:
    """`^3`, `^3^` and `3` name the same entry."""
    number = text.strip("^")
    return str(int(number)) if number.isdecimal() and len(number) < 9 else text


def closing_list(lines: Sequence[str]) -> int:
    """Where a list with no title begins: numbered lines from 1, each with an address, that end the text."""
    for n in reversed(range(len(lines))):
        if lines[n].strip():
            if not ((numbered := NUMBERED.match(lines[n])) and ADDRESS.search(lines[n])):
                break
            if numbered[numbered.lastindex or 0] in ("1", "¹"):
                # Steps that each end in a link are prose, unless the text calls them by number.
                called = re.search(r"\[\^?1[\],–-]|<sup>1|¹|【1|\(1\)|[^\W\d][.,]1\s", "\n".join(lines[:n]) + "\n")
                return n if called else len(lines)
    return len(lines)
