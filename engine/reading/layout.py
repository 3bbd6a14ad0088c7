"""Writes the stored text format, which `passages` reads."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby

from engine.reading.stopping import stop_if_unwanted

# Colour codes, controls, soft hyphens, zero-width and direction marks, lone surrogates, and tags that hide text.
INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e007f]"
)
LIGATURE = re.compile("[\ufb00-\ufb06]")
# The power in 10⁶, which folding would turn into a digit of the number.
RAISED_FIGURE = re.compile("(?<=[0-9])[⁺⁻]?[⁰¹²³⁴-⁹]+")
# A paragraph that starts so gets a backslash, or it would be read back as a heading, fence or row.
LOOKS_LIKE_STRUCTURE = re.compile(r"#{1,6} |```|\|.*\|$")
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
ITEM = re.compile(r" *(?:-|\d+\.) ")
BULLET = re.compile(r"[•◦▪▫‣●○■□∙·⁃\uf0a7\uf0b7]\s*|[-*+–]\s+")
NUMBERED = re.compile(r"\d{1,3}[.)]\s")
NOTE_MARK = re.compile(r"\[[^\[\]]{1,30}\]|[*†‡§]+")
ORDINAL_OR_SIGN = re.compile(r"st|nd|rd|th|e|er|re|ème|o|a|º|ª|TM|SM|[®™©°+]")
MOST_LINKS = 300  # That are kept with a page.


def tidy(text: str) -> str:
    """One line, with nothing invisible in it."""
    text = " ".join((text if text.isascii() and text.isprintable() else INVISIBLE.sub("", text)).split())
    if text.isascii() or unicodedata.is_normalized("NFKC", text):  # Most text, and much quicker to tell.
        return text
    text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = RAISED_FIGURE.sub(lambda match: "^" + unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def raised(before: str, text: str) -> str:
    """How a superscript is written after `before`: as an exponent, as it is, or not at all if it marks a note."""
    mark = text.strip()
    space = " " if text[-1:].isspace() else ""
    if not mark or NOTE_MARK.fullmatch(mark):
        return space
    if ORDINAL_OR_SIGN.fullmatch(mark) or len(mark) > 30:
        return text
    after_word = mark not in ("2", "3") and re.fullmatch("[a-z]{5}", before[-5:])  # But metres can be square.
    if re.fullmatch(r"\d[\d,–\- ]*", mark) and (after_word or before.endswith(tuple('.,;:!?”"’%。、'))):
        return space
    if not before[-1:].strip():
        return f"{mark} " if mark.isdigit() else text
    return (f"^{mark}" if re.fullmatch(r"[-−+]?[\w.]+", mark) else f"^({mark})") + space


def lowered(before: str, text: str) -> str:
    """H2O reads well as it is, but the base of 101 must not become a fourth digit."""
    return f"_{text}" if before[-1:].isdigit() and text[:1].isdigit() else text


def styled(runs: Iterable[tuple[str, int]]) -> str:
    """Joins runs of text that are raised (1), level (0) or lowered (-1). An editor may cut a run anywhere."""
    pieces = [""]
    for shift, group in groupby(runs, key=lambda run: run[1]):
        text = "".join(run[0] for run in group)
        pieces.append(raised(pieces[-1], text) if shift > 0 else lowered(pieces[-1], text) if shift else text)
    return "".join(pieces)


def unwrap(lines: Iterable[str]) -> str:
    """Joins wrapped lines. Chinese and Japanese are wrapped without a space."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if pieces and not (UNSPACED.match(pieces[-1][-1]) and UNSPACED.match(line)):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def paragraph(text: str) -> str:
    text = tidy(text)
    if bullet := BULLET.match(text):
        return item(text[bullet.end() :])
    return f"\\{text}" if LOOKS_LIKE_STRUCTURE.match(text) else text


def heading(level: int, text: str) -> str:
    text = tidy(text)
    return text and f"{'#' * max(1, min(level, 6))} {text}"


def item(text: str, depth: int = 0, number: int | None = None) -> str:
    text = tidy(text)
    return text and f"{'  ' * min(depth, 8)}{'-' if number is None else f'{number}.'} {text}"


def code(text: str) -> str:
    lines = INVISIBLE.sub("", text).replace("\xa0", " ").rstrip().splitlines()
    text = "\n".join(lines[next((n for n, line in enumerate(lines) if line.strip()), 0) :])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return text and f"{fence}\n{text}\n{fence}"


def table(headers: Sequence[Sequence[str]], rows: Iterable[Sequence[str]]) -> str:
    """Several header rows become one. Empty rows and columns are left out."""
    stop_if_unwanted()
    body = [cells for row in rows if any(cells := [tidy(cell) for cell in row])]
    if not body:
        return join(paragraph("; ".join(filter(None, map(tidy, row)))) for row in headers)
    columns = sorted({n for row in body for n, cell in enumerate(row) if cell})
    names = [tidy(" ".join(dict.fromkeys(row[n].strip() for row in headers if n < len(row)))) for n in columns]
    lines = [
        names,
        ["---"] * len(columns),
        *([row[n] for n in columns[: bisect_left(columns, len(row))]] for row in body),
    ]
    # A ragged row is not padded to a header that one stray row made very wide.
    padded = (line + [""] * (len(columns) - len(line)) if len(columns) < 100 else line for line in lines)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in padded)


def join(blocks: Iterable[str]) -> str:
    """Blank lines between blocks, but not between the items of a list."""
    pieces: list[str] = []
    for block in filter(None, blocks):
        stop_if_unwanted()
        if pieces:
            pieces.append("\n" if ITEM.match(block) and ITEM.match(pieces[-1]) else "\n\n")
        pieces.append(block)
    return "".join(pieces)


def page_ranges(numbers: Sequence[int]) -> str:
    """Rising page numbers as "2–4, 9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
