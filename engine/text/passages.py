"""A stored text as the units that can be quoted, each with its context."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Literal

from engine.text.evidence import Evidence, Passage
from engine.text.framing import Disowned, disowned
from engine.text.sentences import sentence_spans
from store.records.evidence import Page

BLOCK = re.compile(
    r"""
    (?P<fence>`{3,}+)[^`\n]*+\n(?P<code>(?:.*+\n?)*?)(?:[ ]*+(?P=fence)[ ]*+$|\Z)
    | (?P<level>\#{1,6})[ ]++(?P<title>[^\n\f]*)
    | (?P<rows>(?:\|[^\n\f]*\|[ ]*+(?:\n|\Z|(?=\f)))++)
    | (?=[^\n\f])(?P<indent>[ \t]*+)(?P<marker>(?:[-*+]|\d{1,3}[.)])[ ]++)?(?:\\(?=[#`|]))?(?P<prose>[^\n\f]*)
    """,
    re.VERBOSE | re.MULTILINE,
)
LINE = re.compile(r"[^\n\f]+")
TABLE_RULE = re.compile(r"\|(?: *+:?-++:? *+\|)++ *")
CELL_BORDER = re.compile(r"(?<!\\)\|")


def cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in CELL_BORDER.split(line.strip())[1:-1]]


def row_text(headers: list[str], line: str) -> str:
    values = cells(line)
    named = zip(headers + [""] * len(values), values, strict=False)
    return " | ".join(f"{header}: {value}" if header else value for header, value in named if value)


@lru_cache(maxsize=128)
def passages(text: str) -> tuple[Passage, ...]:
    """Splits a text into passages. Each line is a whole paragraph, item, row or heading, or lies in a code fence."""
    found: list[Passage] = []
    path: dict[int, str] = {}
    parents: dict[int, str] = {}  # The last item at each indent.
    lead_in = ""
    for match in BLOCK.finditer(text):
        headings, block = tuple(path.values()), found[-1].block + 1 if found else 0
        if match["fence"]:
            if code := match["code"].rstrip():
                start = match.start("code")
                found.append(Passage(start, start + len(code), "code", code, headings, block, lead_in))
        elif match["level"]:
            level = len(match["level"])
            path = {above: name for above, name in path.items() if above < level} | {level: match["title"].strip()}
            lead_in, parents = "", {}
        elif match["rows"]:
            found += rows(match, headings, block, lead_in)
        else:
            kind: Literal["item", "sentence"] = "item" if match["marker"] else "sentence"
            indent, start = len(match["indent"]), match.start("prose")
            parents = {above: line for above, line in parents.items() if above < indent and kind == "item"}
            if kind == "sentence" and found and found[-1].kind == "item":  # What led into the list is done with.
                lead_in = ""
            before = parents[max(parents)] if parents else lead_in
            for first, last in sentence_spans(match["prose"]):
                sentence = text[start + first : start + last]
                found.append(Passage(start + first, start + last, kind, sentence, headings, block, before))
                before = sentence
            if kind == "item":
                parents[indent] = before
            else:
                lead_in = before
    return tuple(found)


def rows(table: re.Match[str], headings: tuple[str, ...], first_block: int, before: str) -> list[Passage]:
    lines = list(LINE.finditer(table.string, *table.span()))
    headers = cells(lines[0][0]) if len(lines) > 1 and TABLE_RULE.fullmatch(lines[1][0]) else []
    read = ((line, row_text(headers, line[0])) for line in lines[2 if headers else 0 :])
    return [
        Passage(*line.span(), "row", row, headings, first_block + n, before)
        for n, (line, row) in enumerate(read)
        if row
    ]


def passages_in(text: str, start: int, end: int) -> tuple[Passage, ...]:
    every = passages(text)
    first = bisect_right(every, start, key=lambda passage: passage.end)
    return every[first : bisect_right(every, end - 1, key=lambda passage: passage.start)]


def framed_in(page: Page, start: int, end: int) -> list[tuple[Passage, Disowned | None]]:
    """The passages of a span, each with how its page sets it apart."""
    every, inside = passages(page.text), passages_in(page.text, start, end)
    first = bisect_right(every, start, key=lambda passage: passage.end)
    return [(passage, disowned(page.title, every, n)) for n, passage in enumerate(inside, first)]


def evidence_at(page: Page, start: int, end: int) -> Evidence:
    """A span of a page, as it reads in its context."""
    every, inside = passages(page.text), framed_in(page, start, end)
    headings, before = (inside[0][0].headings, inside[0][0].before) if inside else ((), "")
    labels = [apart.label for _, apart in inside if apart]
    if any(passage.kind == "row" for passage, _ in inside):
        quote = "\n".join(labelled(passage, apart) for passage, apart in inside)
    elif labels:  # A bare denial has become the label of what it denies.
        quote = " ".join(labelled(p, apart) for p, apart in inside if p.text.rstrip(".!。") not in labels)
    else:
        quote = page.text[start:end]
    following = every[bisect_right(every, end - 1, key=lambda passage: passage.start) :][:1]
    after = "".join(each.text for each in following if each.headings == headings and each.kind != "row")
    frame = tuple(dict.fromkeys(filter(None, (page.site, page.title, *headings))))
    set_apart = tuple(passage.text for passage, apart in inside if apart and len(labels) < len(inside))
    at = bisect_right(every, start, key=lambda passage: passage.end)
    previous = every[max(at - 1, 0) : at]
    parted = inside and inside[0][0].kind == "sentence" and any(each.kind in ("code", "row") for each in previous)
    return Evidence(quote, before, frame, bool(labels), after, page.dated, set_apart, not parted)


def labelled(passage: Passage, apart: Disowned | None) -> str:
    return f"({apart.label}) {passage.text}" if apart and not passage.text.startswith(apart.label) else passage.text
