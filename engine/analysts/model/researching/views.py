"""The ways to look at an open document. Each says how many tokens it wants, and makes do with what it gets."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from engine.analysts.interleaving import in_turns
from engine.analysts.model.researching.shelf import Shelf, leading, size_of
from engine.derived.tables import is_data
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.retrieval import Ranked, Ranker
from engine.retrieval.ranker import RERANKED
from engine.text.evidence import Passage
from engine.text.outlines import Span, outline, page_at, span_of_pages, spans_named
from engine.text.stretches import stretches
from engine.text.words import fold

# In tokens.
WHOLE_PAGE = 20_000  # A longer page is shown by its outline and excerpts, unless the user named it.
EXCERPTS, FOR_A_TOPIC, LEAST_EXCERPTS = 7_000, 2_000, 4_000
FINDS = 5_000
FOR_FRAME = 600  # A source's first lines and its links.
SHORT_TEXT = 6_000  # Characters of a file, or of a PDF's page, that is shown whole where a search hits it.
DATA_CHARS = 1_500  # Of a spreadsheet that is not shown whole.

STRETCHES_FOUND, WIDENED, MOST_TOPICS = 12, 3, 6
CANDIDATES_ON_OPENING, CANDIDATES_TO_FIND = 30, 50  # In a web page. The user's own documents get the full ranking.
LINKS_ON_OPENING, LINKS_ON_REQUEST = 12, 40


@dataclass(frozen=True, slots=True)
class View:
    wants: int
    render: Callable[[int], str]


def topics_in(words: str) -> list[str]:
    return [topic.strip() for topic in re.split("[;,；，、]", words) if topic.strip()]


def plain(text: str) -> View:
    return View(tokens_in(text), lambda _: text)


def rendered(views: Sequence[View], tokens: int) -> list[str]:
    """Shares the tokens evenly. What a small view does not need goes to the larger ones."""
    shares = {}
    for done, n in enumerate(sorted(range(len(views)), key=lambda n: views[n].wants)):
        shares[n] = min(views[n].wants, tokens // (len(views) - done))
        tokens -= shares[n]
    return [view.render(shares[n]) for n, view in enumerate(views)]


class Views:
    """Ranking blocks, so views are made and rendered on a thread."""

    def __init__(self, shelf: Shelf, ranker: Ranker) -> None:
        self.shelf, self.ranker = shelf, ranker

    def looking_for(self, index: int, words: str) -> View:
        """A page opened for some topics. The fewer they are, the less of it is shown."""
        worth = max(LEAST_EXCERPTS, FOR_A_TOPIC * len(topics_in(words)))
        return self.opening(index, words, min(WHOLE_PAGE, worth * 3 // 2), min(worth, EXCERPTS))

    def opening(self, index: int, words: str, whole: int = WHOLE_PAGE, excerpts: int = EXCERPTS) -> View:
        """A page whole if it has at most `whole` tokens, and else its outline and what is closest to `words`."""
        shelf, page = self.shelf, self.shelf.page(index)
        everything = [(0, len(page.text))]
        size = size_of(shelf.unseen(index, everything)) + FOR_FRAME

        def render(tokens: int) -> str:
            if size <= min(tokens, whole):
                passages = shelf.unseen(index, everything)
                note = "All that you had not seen." if shelf.numbers_in(index, everything[0]) else "Whole."
                return shelf.show(index, passages, note, self.links_in(index, passages, words))
            if is_data(page.text):
                passages = leading(shelf.unseen(index, [(0, DATA_CHARS)]), tokens - FOR_FRAME)
                return shelf.show(index, passages, "Its first rows. Use sql or find for the rest.")
            lines = outline(page)
            kept = as_many_as_fit(lines, tokens // 2)
            ranked = self.closest(index, words)
            first = [(stretch.start, stretch.end) for stretch in stretches(page.text)[:2]]  # Dates and notices.
            spans = [*first, *(self.span_of(index, each, n) for n, each in enumerate(ranked[:100]))]
            passages = leading(shelf.unseen(index, spans), tokens - FOR_FRAME - sum(map(tokens_in, kept)))
            after = ["Outline" + (":" if kept == lines else f" (some of {len(lines)} parts):"), *kept]
            note = f"Excerpts of {len(page.text):,} characters. Use read or find for more."
            return shelf.show(index, passages, note, [*after, *self.links_in(index, passages, words)])

        return View(size if size <= whole else excerpts + sum(map(tokens_in, outline(page))), render)

    def closest(self, index: int, words: str) -> list[Ranked]:
        """A page's stretches, best first. In a web page the topics take turns, so that none crowds out the others."""
        pages = [self.shelf.page(index)]
        if self.shelf.desk.read[index].own:
            return list(self.ranker.rank(words, pages))
        asked = dict.fromkeys((words, *topics_in(words)[:MOST_TOPICS]))
        rankings = [self.ranker.rank(each, pages, candidates=CANDIDATES_ON_OPENING, reranked=0) for each in asked]
        return list({each.stretch: each for each in in_turns(rankings)}.values())

    def reading(self, index: int, wanted: str) -> View:
        shelf, page = self.shelf, self.shelf.page(index)
        spans = [span for span in spans_named(page, wanted) if span[0] < span[1]]
        if not spans:
            return plain(f"{shelf.name_at(index)} has no such part or page. Give numbers from its outline.")

        def render(tokens: int) -> str:
            unseen = shelf.unseen(index, spans)
            passages = leading(unseen, tokens - FOR_FRAME)
            cut = " There was no room for the rest: ask again to read on." if len(passages) < len(unseen) else ""
            note = f"What you had not seen of {wanted[:60] or 'all'}.{cut}"
            return shelf.show(index, passages, note, self.links_in(index, passages, ""))

        return View(size_of(shelf.unseen(index, spans)) + FOR_FRAME, render)

    def finding(self, indexes: Sequence[int], words: str, found_at: Collection[tuple[int, int]] = ()) -> View:
        """The places in some pages that are closest to `words`. `found_at` has starts that a search gave, by index."""
        shelf, pages = self.shelf, [self.shelf.page(index) for index in indexes]
        phrase = fold(words).strip("\"'“” ")
        exact = [
            (n, stretch.start)
            for n, page in enumerate(pages)
            for stretch in stretches(page.text)
            if phrase and phrase in fold("\n".join((*stretch.headings[-1:], page.text[stretch.start : stretch.end])))
        ]

        def render(tokens: int) -> str:
            if not any(shelf.unseen(index, [(0, len(shelf.page(index).text))]) for index in indexes):
                return f"You have seen all that could match “{words[:200]}”. {self.places(indexes, exact)}"
            also = {*exact[:40], *((indexes.index(index), start) for index, start in found_at)}
            if any(shelf.desk.read[index].own for index in indexes):
                ranked = self.ranker.rank(words, pages, also=also)
            else:
                ranked = self.ranker.rank(
                    words, pages, also=also, candidates=CANDIDATES_TO_FIND, reranked=RERANKED // 2
                )
            verbatim = [each for each in ranked if (each.page, each.stretch.start) in exact[:40]][:WIDENED]
            best = list(dict.fromkeys([*ranked[:1], *verbatim, *ranked]))[:STRETCHES_FOUND]
            kept: dict[int, list[Passage]] = {}
            seen: list[int] = []
            for n, each in enumerate(best):
                index = indexes[each.page]
                seen += shelf.numbers_in(index, (each.stretch.start, each.stretch.end))[:1]
                fresh = [p for p in shelf.unseen(index, [self.span_of(index, each, n)]) if p not in kept.get(index, ())]
                if size_of(fresh) > tokens * 2 // 3:
                    fresh = [p for p in fresh if p.end > each.stretch.start and p.start < each.stretch.end]
                if fresh and (size := size_of(fresh) + 60 * (index not in kept)) <= tokens:
                    kept.setdefault(index, []).extend(fresh)
                    tokens -= size
            said = [f"Closest to “{words[:200]}”."]
            said += [self.places(indexes, exact)] * (len(words.split()) <= 4)
            said += [f"You have seen the matches from {', '.join(f'[{n}]' for n in seen)}."] * bool(seen)
            return "\n".join([" ".join(said), *(shelf.show(index, kept[index], "Excerpts.") for index in kept)])

        return View(FINDS, render)

    def places(self, indexes: Sequence[int], exact: Sequence[tuple[int, int]]) -> str:
        if not exact:
            return "That exact wording is nowhere in the text searched."
        named = dict.fromkeys(
            self.shelf.name_at(indexes[n]) + (f" p. {page_at(page.text, start)}" if page.paged else "")
            for n, start in exact
            for page in [self.shelf.page(indexes[n])]
        )
        return f"Places with that exact wording: {len(exact)} ({', '.join(list(named)[:25])})."

    def span_of(self, index: int, found: Ranked, rank: int) -> Span:
        """A stretch. The best few come with their surroundings: a short file, a PDF's page, or a stretch a side."""
        page, stretch = self.shelf.page(index), found.stretch
        if rank >= WIDENED:
            return stretch.start, stretch.end
        number = page_at(page.text, stretch.start)
        start, end = span_of_pages(page.text, number, number) if page.paged else (0, len(page.text))
        if end - start <= SHORT_TEXT:
            return start, end
        every = stretches(page.text)
        at = every.index(stretch)
        return every[max(at - 1, 0)].start, every[min(at + 1, len(every) - 1)].end

    def links_in(self, index: int, passages: Sequence[Passage], words: str) -> list[str]:
        text = "\n".join(passage.text for passage in passages)
        links = [link for link in self.shelf.desk.links_of(index) if link.text and link.text in text]
        lines = self.shelf.link_lines([k for k in links if not self.shelf.knows(k.url)], words, LINKS_ON_OPENING)
        return ["Some of its links:", *lines] if lines else []

    def links(self, index: int, words: str) -> View:
        def render(tokens: int) -> str:
            lines = self.shelf.link_lines(self.shelf.desk.links_of(index), words, LINKS_ON_REQUEST)
            note = "Its links:" if lines else "It has no link that may be followed."
            return self.shelf.show(index, [], note, as_many_as_fit(lines, tokens))

        return View(LINKS_ON_REQUEST * 50, render)
