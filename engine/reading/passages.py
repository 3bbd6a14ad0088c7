"""A stored text as the units that can be quoted, each with its context."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from engine.gates.evidence import Evidence
from engine.reading.sentences import sentence_spans
from store.records.evidence import Page

HEADING = re.compile(r"(#{1,6}) +(.*)")
ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +")
LINE = re.compile(r"[^\n\f]+")
TABLE_RULE = re.compile(r"\|[\s:|-]*-[\s:|-]*")
CELL_BORDER = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    kind: Literal["sentence", "item", "row", "code"]
    text: str  # As it reads: a row has its headers, and so differs from the span.
    headings: tuple[str, ...]
    block: int  # The sentences of a paragraph or item share it.
    before: str  # The sentence before, or the one that leads into its list, table or code.


def cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in CELL_BORDER.split(line.strip())[1:-1]]


def row_text(headers: list[str], line: str) -> str:
    values = cells(line)
    named = zip(headers + [""] * len(values), values, strict=False)
    return " | ".join(f"{header}: {value}" if header else value for header, value in named if value)


@lru_cache(maxsize=128)
def passages(text: str) -> tuple[Passage, ...]:
    """Each line of `text` is a whole paragraph, item, row or heading, or lies in a code fence."""
    found: list[Passage] = []
    path: dict[int, str] = {}
    headers: list[str] = []
    lead_in = fence = ""
    code_start = 0
    lines = list(LINE.finditer(text))
    for block, match in enumerate(lines):
        line, start, headings = match[0], match.start(), tuple(path.values())
        if fence:
            if line.strip() == fence:
                fence = ""
                if code := text[code_start:start].rstrip():
                    found.append(Passage(code_start, code_start + len(code), "code", code, headings, block, lead_in))
        elif opening := re.match("`{3,}(?=[^`]*$)", line):
            fence, code_start = opening[0], match.end() + 1
        elif title := HEADING.fullmatch(line):
            path = {level: name for level, name in path.items() if level < len(title[1])} | {len(title[1]): title[2]}
            lead_in = ""
        elif line.startswith("|") and line.rstrip().endswith("|"):
            if block + 1 < len(lines) and TABLE_RULE.fullmatch(lines[block + 1][0]):
                headers = cells(line)
            elif not TABLE_RULE.fullmatch(line) and (row := row_text(headers, line)):
                found.append(Passage(start, match.end(), "row", row, headings, block, lead_in))
        else:
            item = ITEM.match(line)
            start += item.end() if item else 0
            before = lead_in
            for first, last in sentence_spans(text[start : match.end()]):
                sentence = text[start + first : start + last]
                kind: Literal["item", "sentence"] = "item" if item else "sentence"
                found.append(Passage(start + first, start + last, kind, sentence, headings, block, before))
                before = sentence
            lead_in = lead_in if item else before
    return tuple(found)


def passages_in(text: str, start: int, end: int) -> tuple[Passage, ...]:
    every = passages(text)
    first = bisect_right(every, start, key=lambda passage: passage.end)
    return every[first : bisect_right(every, end - 1, key=lambda passage: passage.start)]


def evidence_at(page: Page, start: int, end: int) -> Evidence:
    """A span of a page, as it reads in its context."""
    inside = passages_in(page.text, start, end)
    headings, before = (inside[0].headings, inside[0].before) if inside else ((), "")
    rows = any(passage.kind == "row" for passage in inside)
    quote = "\n".join(passage.text for passage in inside) if rows else page.text[start:end]
    return Evidence(quote, before, tuple(dict.fromkeys(filter(None, (page.site, page.title, *headings)))))
