"""The documents that a researcher knows of, and how they are shown. Names and numbers hold for all its turns."""

from collections.abc import Iterable, Sequence
from urllib.parse import unquote, urlsplit

from engine.analysts.desk import Desk
from engine.analysts.model.reading import Numbered, passage_lines
from engine.analysts.model.showing import origin, tagged
from engine.models.tokens import tokens_in
from engine.reading.addresses import canonical
from engine.reading.layout import page_ranges
from engine.report.inline import one_line
from engine.search.base import Hit
from engine.text.evidence import Passage
from engine.text.outlines import Span, page_at
from engine.text.passages import passages_in
from engine.text.words import terms
from store.records.evidence import Link, Page

FOR_NUMBER, FOR_HEADING = 4, 25  # Tokens that a passage's number and a change of heading take.


class Shelf:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.hits: dict[str, Hit] = {}  # By name: D1, D2 and so on.
        self.opened: dict[str, int] = {}  # By name, its index on the desk.
        self.numbered: Numbered = {}
        self._names: dict[str, str] = {}  # By address.
        self._numbers: dict[tuple[int, int], int] = {}  # By index and start.

    def name_of(self, hit: Hit) -> str:
        name = self._names.setdefault(canonical(hit.url), f"D{len(self._names) + 1}")
        self.hits.setdefault(name, hit)
        return name

    def knows(self, url: str) -> bool:
        return canonical(url) in self._names

    def name_at(self, index: int) -> str:
        """The name of a page on the desk."""
        if index not in self.opened.values():
            page = self.page(index)
            self.opened[self.name_of(Hit(page.url, page.title))] = index
        return next((name for name, at in self.opened.items() if at == index), "")

    def page(self, index: int) -> Page:
        return self.desk.read[index].page

    def unseen(self, index: int, spans: Iterable[Span]) -> list[Passage]:
        text = self.page(index).text
        inside = dict.fromkeys(passage for span in spans for passage in passages_in(text, *span))
        return [passage for passage in inside if (index, passage.start) not in self._numbers]

    def numbers_in(self, index: int, span: Span) -> list[int]:
        keys = ((index, passage.start) for passage in passages_in(self.page(index).text, *span))
        return [self._numbers[key] for key in keys if key in self._numbers]

    def show(self, index: int, passages: Sequence[Passage], note: str, after: Sequence[str] = ()) -> str:
        page, source = self.page(index), self.desk.read[index]
        for passage in (ordered := sorted(passages, key=lambda passage: passage.start)):
            self.numbered[number := len(self.numbered) + 1] = (index, passage)
            self._numbers[index, passage.start] = number
        about = [
            "the user's own" if source.own else "",
            origin(page),
            f"{page_at(page.text, len(page.text))} pages" if page.paged else "",
            f"pages {page_ranges(page.unread.scans)} are unread scans" if page.unread and page.unread.scans else "",
        ]
        head = f"Source {self.name_at(index)}: {one_line(page.title)[:120]} ({'; '.join(filter(None, about))})"
        lines = passage_lines(page, ordered, len(self.numbered) - len(ordered) + 1)
        return tagged("source", [head, note, *lines, *after])

    def link_lines(self, links: Sequence[Link], words: str, most: int) -> list[str]:
        """Names the links that share most words with `words`."""
        wanted = set(terms(words))
        best = sorted(links, key=lambda link: -len(wanted.intersection(terms(f"{link.text} {unquote(link.url)}"))))
        return [
            f"{self.name_of(Hit(link.url, link.url))} {one_line(link.text)[:80]} ({short_address(link.url)})"
            for link in best[:most]
        ]


def short_address(url: str) -> str:
    parts = urlsplit(url)
    return one_line(f"{parts.hostname or ''}{unquote(parts.path)}")[:100]


def size_of(passages: Sequence[Passage]) -> int:
    headings = len({passage.headings for passage in passages})
    return sum(tokens_in(passage.text) + FOR_NUMBER for passage in passages) + FOR_HEADING * headings


def leading(passages: Sequence[Passage], tokens: int) -> list[Passage]:
    """The first passages that fit. One that alone is too long is passed over."""
    kept: list[Passage] = []
    room = tokens
    for passage in passages:
        size = size_of([passage]) - FOR_HEADING * bool(kept and kept[-1].headings == passage.headings)
        if size <= tokens:
            if (room := room - size) < 0:
                break
            kept.append(passage)
    return kept
