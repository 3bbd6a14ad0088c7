"""Which quotes go where in a report, best first, and each only once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from engine.analysts.base import NEAREST_SHOWN
from engine.analysts.interleaving import in_turns
from engine.analysts.quoting.chains import chained_pages
from engine.analysts.quoting.picking import rankings
from engine.analysts.quoting.spans import code_after
from engine.retrieval import Ranker
from engine.retrieval.naming import NAMED_PART, names_row
from engine.text.cues import has
from engine.text.names import mentions, subjects_of
from engine.text.passages import evidence_at, framed_in, passages, passages_in
from engine.text.stretches import stretches
from engine.text.words import TOKEN, fold, word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote
from store.records.plan import Section

SUMMARY_CHARS = 1_950
MARKER_CHARS = 70  # A quote's heading, citation and label.
CLOSE_BEHIND, FAR_BEHIND = 0.45, 0.7  # How far below the best a quote may score, to open a report or be in it.
QUOTE_WEIGHT = 0.3
LONGEST_CAPTION = 120  # Characters. A longer sentence above a table is prose.
SET_APART = 0.3  # What a quote falls behind if its page does not assert it.
ALIKE, REPEATING = 0.45, 2  # Beyond that cosine with an earlier quote, a quote falls behind so fast.
ROOM = 1.5  # A report aims at this many times the least length.
FRAME_WORDS = 150  # Headings, and what the report says of the research itself.


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A claim as its quote."""

    claim: Claim
    page: Page
    text: str
    headings: tuple[str, ...]  # For a row, its table's caption is the last.
    code: str | None  # What follows it.
    columns: tuple[str, ...] = ()  # For a row, its headers.
    behind: float = 0  # How far it scores below the best on its question.
    named: float = 0  # For a row, how surely the question names it.

    @property
    def quote(self) -> Quote:
        return self.claim.quotes[0]

    @property
    def gist(self) -> str:
        """What it is about. For a row that is its label, as headers and figures make all rows look alike."""
        return self.text.partition(" | ")[0] if self.columns else " ".join((*self.headings[-1:], self.text))

    @property
    def is_disowned(self) -> bool:
        """Whether its page asserts none of it."""
        return all(apart for _, apart in framed_in(self.page, self.quote.start, self.quote.end))

    def repeats(self, other: "Item") -> bool:
        """Whether it is the same text, or has only words of the other, which adds no denial or figure to them."""
        if self.quote.overlaps(other.quote):
            return True
        shorter, longer = sorted((set(TOKEN.findall(fold(each.text))) for each in (self, other)), key=len)
        added = " ".join(longer - shorter)
        return (
            shorter <= longer
            and 2 * len(shorter) > len(longer)
            and not has("negation", added)
            and not any(map(str.isdigit, added))
        )


@dataclass(frozen=True, slots=True)
class Layout:
    summary: list[Item]
    table: dict[str, list[Item]]  # By section, for a comparison.
    sections: dict[str, list[Item]]


def lay_out(ranker: Ranker, dossier: Dossier) -> Layout:
    plan, words = dossier.plan, dossier.run.brief.words
    waiting = {section.id: ranked_items(ranker, dossier, section) for section in plan.written}
    if not any(waiting.values()):
        nearest = sorted(dossier.claims.values(), key=lambda claim: -claim.weight)
        return Layout(distinct(item_of(claim, dossier) for claim in nearest)[:NEAREST_SHOWN], {}, {})
    once = set(distinct(in_turns(list(waiting.values()))))
    waiting = {id: [item for item in items if item in once] for id, items in waiting.items()}
    by_option = [
        [item for item in items if item.claim.option == o] for items in waiting.values() for o in ("", *plan.options)
    ]
    table: dict[str, list[Item]] = {}
    for id, items in waiting.items() if plan.options and not plan.one_fact else ():
        # A blank cell would say that nothing was found, so a row is made only where the summary can spare its quotes.
        own = [found for option in plan.options if (found := [item for item in items if item.claim.option == option])]
        spared = id == plan.written[0].id
        table[id] = [found[spared] for found in own] if all(len(found) > spared for found in own) else []
    tabled = [item for items in table.values() for item in items]
    opening = in_turns([places_first([item for item in items if item not in tabled], dossier) for items in by_option])
    opening = [item for item in opening if item.behind <= CLOSE_BEHIND]
    if len(waiting) == 1 and not (plan.options or plan.reads_all or plan.one_fact):
        opening = varied(ranker, opening)
    opening = later_first(
        opening, [item for items in waiting.values() for item in items if item not in tabled], dossier
    )
    summary = within(opening, min(SUMMARY_CHARS, 3 * words) if words else SUMMARY_CHARS)
    shown = [*summary, *tabled]
    room = (
        max(words - FRAME_WORDS, 60)
        if words
        else dossier.run.options.method.least_words * ROOM / (3 if plan.one_fact else 1)
    )
    room -= sum(word_count(item.text) for item in shown)
    sections: dict[str, list[Item]] = {id: [] for id in waiting}
    for item in in_turns([[item for item in items if item not in shown] for items in waiting.values()]):
        if room > 0:
            sections[item.claim.section].append(item)
            room -= word_count(item.text)
    return Layout(summary, table, sections)


def ranked_items(ranker: Ranker, dossier: Dossier, section: Section) -> list[Item]:
    """A section's quotes, ranked in the light of all its pages, since each round judged by a few."""
    plan, items = dossier.plan, [item_of(claim, dossier) for claim in dossier.bearing_on(section.id)]
    items = [i for i in items if not any(mentions(f"{i.page.title} {i.text}", name) for name in plan.left_out)]
    if plan.reads_all:
        return items
    if any(item.claim.text != item.text for item in items):  # A model has weighed them, and knew better.
        return sorted(items, key=lambda item: -item.claim.weight)
    items = without_other_rows(items, section.question)
    pages = list({item.quote.source: item.page for item in items}.values())
    spots = {
        item: [
            (pages.index(item.page), each.start)
            for each in stretches(item.page.text)
            if each.start < item.quote.end and item.quote.start < each.end
        ]
        for item in items
    }
    scored = []
    for option, question, ranked in rankings(ranker, plan, section, pages, frozenset(chain(*spots.values()))):
        scores = {(each.page, each.stretch.start): each.score for each in ranked}
        own = [item for item in items if item.claim.option == option]
        # A stretch holds several sentences, so the quote itself is weighed too.
        alone = ranker.as_answers(question, [f"{' '.join(i.headings[-1:])}\n{i.text}\n{i.code or ''}" for i in own])
        whole = [max((scores.get(spot, -1) for spot in spots[item]), default=-1) for item in own]
        named = [names_row(question, item.page.text[item.quote.start : item.quote.end]) for item in own]
        both = [
            (1 - QUOTE_WEIGHT) * stretch + QUOTE_WEIGHT * (quote + NAMED_PART * row)
            for stretch, quote, row in zip(whole, alone, named, strict=True)
        ]
        scored += [replace(i, behind=max(both) - s, named=row) for i, s, row in zip(own, both, named, strict=True)]
    items = [replace(item, behind=item.behind + SET_APART * item.is_disowned) for item in scored or items]
    items.sort(key=lambda item: item.behind)
    if plan.one_fact:  # The best answer, and then each link of the chain that leads to it.
        chained = (pages[n] for n in chained_pages(ranker, dossier, pages))
        links = [item for page in chained for item in [item for item in items if item.page is page][:1]]
        linked = [replace(item, behind=0) for item in dict.fromkeys([*items[:1], *links])]
        return [*linked, *(item for item in items[1:] if item not in links and item.behind <= FAR_BEHIND)]
    return [item for item in items if item.behind <= FAR_BEHIND]


def places_first(items: Sequence[Item], dossier: Dossier) -> list[Item]:
    """The best quote of each document first, as a second from one tells less than a first from another.

    Each row that the question names counts as a first.
    """
    firsts = {(i.quote.source, i.quote.page, i.named == 1 and i.text): i for i in reversed(items)}
    leading = items[: 2 if dossier.plan.one_fact else 1]
    return list(dict.fromkeys([*leading, *(item for item in items if item in firsts.values()), *items]))


def varied(ranker: Ranker, items: Sequence[Item]) -> list[Item]:
    """Moves back each quote that says much what an earlier one does. None is dropped, as the two may differ."""
    order: list[Item] = []
    behind = {item: item.behind for item in items}
    while behind:
        order.append(best := min(behind, key=behind.__getitem__))
        del behind[best]
        about = [item.gist for item in (best, *behind)]
        for item, near in zip(behind, ranker.closeness(about[0], about[1:]), strict=True):
            behind[item] = max(behind[item], item.behind + REPEATING * max(0, near - ALIKE))
    return order


def later_first(opening: Sequence[Item], items: Sequence[Item], dossier: Dossier) -> list[Item]:
    """Brings the two sides of each contradiction together, led by that of the later source."""
    order, by_id = list(opening), {item.claim.id: item for item in items}
    for pair in dossier.analysis.contradictions:
        sides = [by_id[id] for id in (pair.one, pair.other) if id in by_id]
        if places := [order.index(side) for side in sides if side in order]:
            order = [item for item in order if item not in sides]
            order[min(places) : min(places)] = sorted(sides, key=lambda side: side.page.published, reverse=True)
    return order


def item_of(claim: Claim, dossier: Dossier) -> Item:
    quote = claim.quotes[0]
    page = dossier.sources[quote.source].page
    every, inside = passages(page.text), passages_in(page.text, quote.start, quote.end)
    code = code_after(every, every.index(inside[-1])) if inside else None
    text, headings = evidence_at(page, quote.start, quote.end).quote, inside[0].headings if inside else ()
    if not inside or inside[0].kind != "row":
        return Item(claim, page, text, headings, code)
    caption = [inside[0].before.rstrip(".:")] * (0 < len(inside[0].before) <= LONGEST_CAPTION)
    columns = tuple(cell.partition(": ")[0] for cell in text.split(" | "))
    return Item(claim, page, text, (*headings, *caption), code, columns)


def without_other_rows(items: Sequence[Item], question: str) -> list[Item]:
    """Leaves out a row if one under the same headers has more of the question's names, its caption's included."""
    names = subjects_of(question)
    named = {i: {n for n in names if mentions(f"{i.headings[-1:]} {i.text}", n)} for i in items if i.columns}

    def is_outdone(item: Item) -> bool:
        rivals = (e for e in named if e.page is item.page and e.columns == item.columns)
        return any(named[item] < named[each] for each in rivals if each.claim.option == item.claim.option)

    return [item for item in items if not is_outdone(item)]


def distinct(items: Iterable[Item]) -> list[Item]:
    kept: list[Item] = []
    for item in items:
        if not any(map(item.repeats, kept)):
            kept.append(item)
    return kept


def within(items: Sequence[Item], chars: int) -> list[Item]:
    """The first, and as many of the others as fit."""
    kept: list[Item] = []
    for item in items:
        if (size := len(item.text) + len(item.code or "") + MARKER_CHARS) <= chars or not kept:
            kept.append(item)
            chars -= size
    return kept
