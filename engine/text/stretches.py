"""A stored text as stretches of a few sentences, which are what is ranked. Each knows what it stands under."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.text.passages import BLOCK, LINE, TABLE_RULE
from engine.text.sentences import sentence_spans
from engine.text.words import UNSPACED_RUN
from store.records.evidence import Page

USUAL_CHARS = 600  # A third of that in Chinese or Japanese.
LONGEST_CAPTION = 200
OPENING_CHARS = 220


@dataclass(frozen=True, slots=True)
class Stretch:
    start: int
    end: int
    headings: tuple[str, ...]
    above: str = ""  # For rows of a table, its caption and its headers, if the stretch does not begin with them.

    def read_in(self, page: Page) -> str:
        """Its text, after all that tells what it is about."""
        label = " > ".join(dict.fromkeys(filter(None, (page.site, page.title, *self.headings[-2:]))))
        return "\n".join(filter(None, (label, self.above, page.text[self.start : self.end])))


def opening_of(page: Page) -> str:
    """What a page says of itself: its title and its first words."""
    first = next(cut_up(page.text[:3_000]), Stretch(0, 0, ()))
    return " ".join(first.read_in(page).split())[:OPENING_CHARS]


@lru_cache(maxsize=256)
def stretches(text: str) -> tuple[Stretch, ...]:
    return tuple(cut_up(text))


def cut_up(text: str) -> Iterator[Stretch]:
    """Joins small pieces that stand under one heading and on one page."""
    size = (
        USUAL_CHARS // 3 if len("".join(UNSPACED_RUN.findall(text[:2_000]))) > 0.3 * len(text[:2_000]) else USUAL_CHARS
    )
    last = None
    for piece in pieces(text, size):
        together = last and piece.headings == last.headings and "\f" not in text[last.end : piece.start]
        # A short lead-in stays with what it leads into.
        if last and together and piece.end - last.start <= (size if last.end - last.start > size / 3 else 1.5 * size):
            last = Stretch(last.start, piece.end, last.headings, last.above)
        else:
            yield from filter(None, [last])
            last = piece
    yield from filter(None, [last])


def pieces(text: str, size: int) -> Iterator[Stretch]:
    """Paragraphs, items, rows and blocks of code. A long one comes as its sentences or its lines."""
    path: dict[int, str] = {}
    headings: tuple[str, ...] = ()
    caption = ""
    for match in BLOCK.finditer(text):
        if match["level"]:
            level = len(match["level"])
            path = {above: name for above, name in path.items() if above < level} | {level: match["title"].strip()}
            headings, caption = tuple(path.values()), ""
        elif match["rows"]:
            lines = list(LINE.finditer(text, *match.span()))
            headed = len(lines) > 1 and TABLE_RULE.fullmatch(lines[1][0])
            above = "\n".join(filter(None, (caption, lines[0][0][: 2 * LONGEST_CAPTION] if headed else "")))
            yield from (Stretch(*line.span(), headings, above) for line in lines[2 if headed else 0 :])
        else:
            start, end = match.span("code" if match["fence"] else "prose")
            caption = "" if match["fence"] else text[max(start, end - LONGEST_CAPTION) : end]
            if end - start <= size * 1.3:
                spans = [(start, end)] * (end > start)
            elif match["fence"]:
                spans = [line.span() for line in LINE.finditer(text, start, end)]
            else:
                spans = [(start + first, start + last) for first, last in sentence_spans(text[start:end])]
            yield from (Stretch(first, last, headings) for first, last in spans)
