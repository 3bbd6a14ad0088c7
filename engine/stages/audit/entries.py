"""One entry of a reference list or one footnote: its label, title and addresses."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from engine.reading.manuscript.notation import BARE_URL
from engine.report.inline import one_line, plain

# A Markdown link: [text](url "title"). Each part may hold one level of its own brackets.
TARGET = r"\(\s*<?(?P<url>(?:[^\s()<>]|\([^\s()]*\))*+)>?(?:\s+[\"'][^\n]{0,300}?[\"'])?\s*\)"
LINK = rf"\[(?P<text>(?:\\.|[^\[\]\\]|\[[^\[\]]{{0,200}}\]){{0,600}}+)\]{TARGET}"
ADDRESS = re.compile(
    rf"{LINK}|href=[\"'](?P<href>[^\"']+)|(?P<bare>{BARE_URL})|\b(?P<doi>10\.\d{{4,9}}/[^\s<>\"]*[^\s<>\".,;])"
    rf"|arXiv:\s?(?P<arxiv>\d{{4}}\.\d{{4,5}})|\b(?P<www>www\.{BARE_URL.removeprefix('https?://')})",
    re.IGNORECASE,
)
YEAR = r"(?:1[5-9]|20)\d\d[a-z]?|n\.d\."
# How an entry opens: "[^note]: " or "[label]: url"; "[1]" or "- 【1】"; "1.", "(1)", "| 1 |" or "¹".
DEFINITION = re.compile(r" {0,3}\[(?P<label>\^[^\]\s]+|[^\]]+(?=\]:\s*<?(?:https?://|[\w./-]+>?\s*$)))\]:\s*")
BRACKETED = re.compile(
    r"\s*(?:[-*+] +|\d+\. +)?[*_]*\\?[\[【［〔]\^?[A-Za-z]{0,6} ?(\d{1,4})\^?\\?[\]】］〕](?!\()[*_:.]*\s*"
)
NUMBERED = re.compile(
    r"\s*(?:[-*+] +|\| *)?[*_]*(?:\(?(\d{1,3})(?:\\?[.)、．][*_]*(?!\d)|[*_]* )"
    r"|<sup>(\d{1,3})</sup>|([⁰¹²³⁴-⁹]+))[\s|]*"
)
BULLET = re.compile(r"\s*[-*+•] +")


@dataclass(frozen=True)
class ListEntry:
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
    """A URL without Markdown's escapes and `&amp;`. Other entities stay: `&copy=1` is part of a query."""
    return re.sub(r"&(?:amp|#38);", "&", re.sub(r"\\(?=[^\w\s]|_)", "", url))


def addresses_in(text: str) -> Iterator[str]:
    for found in ADDRESS.finditer(text):
        if found["doi"] or found["arxiv"]:
            if "://" not in text:  # Beside a link, it only names the same work again.
                yield f"https://doi.org/{found['doi']}" if found["doi"] else f"https://arxiv.org/abs/{found['arxiv']}"
        elif found["www"]:
            yield f"https://{unescaped(found['www'])}"
        elif (url := found["url"] or found["href"] or found["bare"]) and not url.startswith("#"):
            yield unescaped(url)


def entry_in(line: str, n: int, listing: bool) -> ListEntry | None:
    """The reference entry on this line, if any. Outside a list, only an unmistakable one counts."""
    if defined := DEFINITION.match(line):
        text, label = line[defined.end() :], defined["label"].casefold()
        is_path = not label.startswith("^") and not ADDRESS.search(text)
        return ListEntry(label_of(label), f"[]({text.strip().strip('<>')})" if is_path else text, n)
    if (numbered := BRACKETED.match(line)) and (listing or ADDRESS.search(line)):
        return ListEntry(str(int(numbered[1])), line[numbered.end() :], n)
    if not listing:
        return None
    if numbered := NUMBERED.match(line):
        return ListEntry(number_in(numbered), line[numbered.end() :], n)
    if ADDRESS.search(line) or re.search(rf"[(（., ](?:{YEAR})[)）.,;]", line):
        return ListEntry("", BULLET.sub("", line, count=1) if BULLET.match(line) else line, n)
    return None


def number_in(numbered: re.Match[str]) -> str:
    return str(int(unicodedata.normalize("NFKC", numbered[numbered.lastindex or 0])))


def label_of(text: str) -> str:
    """An entry's label in one spelling, since `^3`, `^3^` and `3` name the same entry."""
    number = text.strip("^")
    return str(int(number)) if number.isdecimal() and len(number) < 9 else text
