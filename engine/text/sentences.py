"""Sentence boundaries, in any script."""

import re
from collections.abc import Iterator
from functools import cache

import sentencex

from engine.assets import asset_text
from engine.text.dates import month_number
from engine.text.language import written_in

WINDOW = 3_000  # Characters. Outside ASCII, the splitter's time grows with the square of its input.
LONGEST = 12_000
NUMBER_ALONE = re.compile(r"(?:(?:Table|Figure|Example|Chapter|Appendix|Step) )?(?:\d{1,3}|[A-Z])(?:\.\d+)*\.")
OPENING_QUOTE = re.compile(r'"(?<![\w.]")\S')
# A mark that opens nothing. The splitter would make one sentence of all up to the next.
STRAY_QUOTE = re.compile(r"""['"](?<=[^.!?] .)(?=[ ,.;])""")
INCHES = re.compile(r'"(?<=\d")')
# A whole sentence in brackets, which the splitter leaves joined to the next.
ASIDE = re.compile(r"\((?:(?<=^.)|(?<=[.!?] .)|(?<=[.!?]\) .))[A-Z][^()]{10,600}[.!?]\) (?=[A-Z])")
# A sentence that ends in an acronym, which the splitter may take for an abbreviation ("ID." for "id.").
ACRONYM = re.compile(r"(?<=[a-z] )(?!(?:MRS?|MS|DR|ST|PROF)\.)[A-Z]{2,}\. (?=[A-Z][a-z])")
INNER_STOP = re.compile(r"[.!?][^\w.!?]*\w|[\r\n]")  # Most lines of a manual have none, and need no splitter.
# The splitter would take the "3)" of "(before version 3)" for the number of an item.
LAST_IN_BRACKETS = re.compile(r"(\([^()]{1,200}) (?=\w{1,3}\))")
DAY, WORD = re.compile(r"(?<![\d.])\d\d?\.$"), re.compile(r"[^\W\d]+")
INITIALS = re.compile(r"[A-Z]\.-[A-Z]\.")
QUOTED_ON = re.compile("[」』](?:と|って|など|の|を|が|は)")


@cache
def abbreviations() -> frozenset[str]:
    """The abbreviations that never end a sentence."""
    return frozenset(asset_text("words/reading/abbreviations.txt").split())


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    spans: list[tuple[int, int]] = []
    masked = LAST_IN_BRACKETS.sub(r"\1_", text if OPENING_QUOTE.search(text) else INCHES.sub("″", text))
    for start, end in boundaries(STRAY_QUOTE.sub("_", masked)):
        piece = text[start:end]
        if not piece.strip():
            continue
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        if spans and runs_on(text, *spans[-1], start):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def runs_on(text: str, start: int, end: int, following: int) -> bool:
    if "\n" in text[end:following]:
        return False
    touches = following == end and text[end - 1] in ".!?" and text[following].isascii()
    if touches and (not text[following].isupper() or text.endswith("...", 0, end)):
        return True  # As in ../x, a?b or BEGIN...COMMIT.
    month = WORD.match(text, following)
    if (
        month
        and DAY.search(text, max(start, end - 4), end)
        and month_number(month[0])
        and written_in(text[start : following + 200]) != "en"
    ):
        return True  # As in "am 1. März".
    last_word = text[max(start, end - 12) : end].split()[-1].lstrip("([")
    return last_word in abbreviations() or bool(
        INITIALS.fullmatch(last_word) or NUMBER_ALONE.fullmatch(text, start, end) or QUOTED_ON.match(text, end - 1)
    )


def _in_quotation(text: str, start: int, place: int) -> bool:
    return text.count('"', start, place) % 2 == 1 or text.count("“", start, place) > text.count("”", start, place)


def boundaries(text: str) -> Iterator[tuple[int, int]]:
    if text.isascii() and not INNER_STOP.search(text):
        yield 0, len(text)
        return
    offset, size = 0, WINDOW
    while offset < len(text):
        window = text[offset : offset + size].encode(errors="replace").decode()
        ends = [offset + boundary["end_index"] for boundary in sentencex.get_sentence_boundaries("en", window)]
        if offset + size >= len(text):
            ends[-1:] = [len(text)]
        else:
            # The window may have cut its last sentences, or the quotation around them.
            ends = [end for end in ends[:-1] if end > offset][: max(1, len(ends) * 2 // 3)]
            if not ends and size >= LONGEST:
                ends = [offset + (window.rfind(" ") + 1 or size)]
        reach = max(ends, default=offset)
        missed = (found.end() for pattern in (ASIDE, ACRONYM) for found in pattern.finditer(text, offset, reach))
        ends = sorted({*ends, *(end for end in missed if not _in_quotation(text, offset, end))})
        yield from zip([offset, *ends], ends, strict=False)
        offset, size = (ends[-1], WINDOW) if ends else (offset, size * 2)
