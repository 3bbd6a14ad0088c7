"""The quotes that answer a question: those that a report on it would open with, if they hold enough of its words."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.statistics.pick.picking import pick_evidence
from engine.analysts.statistics.plan.planning import make_plan
from engine.analysts.statistics.write.highlights import general_first
from engine.analysts.statistics.write.items import Item
from engine.analysts.statistics.write.ranking import ranked_items
from engine.retrieval.page_index import page_index
from engine.text.keywords import keywords
from engine.text.names import without
from engine.text.passages import passages_in
from engine.text.synonyms import related
from engine.text.words import UNSPACED_RUN, roots
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote

MOST_QUOTED = 3
ANSWERS = 0.7  # The share of a question's words, by rarity, that an answer has.
ANSWERS_UNSPACED = 0.4  # Pairs of characters also straddle words, and an answer has few of those.
NEAR_BEST = 0.8
# What a word counts for if the quote itself lacks it.
KIN, ABOVE, NEARBY = 0.7, 0.85, 0.4


def answering_quotes(dossier: Dossier, words: str) -> list[Quote]:
    dossier = _researched(dossier)
    rarity = _rarity(words, [source.page for source in dossier.sources.values()])
    least = ANSWERS_UNSPACED if UNSPACED_RUN.search(words) else ANSWERS
    answers = [item for item in ranked_items(dossier) if _share(item, rarity) >= least and _without_lead_in(item)]
    if dossier.plan.one_fact:
        answers = [item for item in answers if item.claim.weight >= NEAR_BEST * answers[0].claim.weight]
    else:
        answers = general_first(answers, dossier.plan)
    return [quote for item in answers[:MOST_QUOTED] if (quote := _without_lead_in(item))]


def _researched(dossier: Dossier) -> Dossier:
    """With a plan of one section for the question, and the claims that the sources give it."""
    plan = make_plan(Brief(dossier.plan.question), dossier.plan.today)
    section, sources = plan.sections[0], list(dossier.sources.values())
    if not keywords(without(section.question, plan.options)):  # Compared on nothing, the options are the subject.
        plan = replace(plan, options=(), topics=plan.options)
    dossier = replace(dossier, plan=replace(plan, sections=(section,)), claims={})
    claims = {}
    for n, pick in enumerate(pick_evidence(dossier, section, [source.page for source in sources]).picks, 1):
        quote = Quote.cut(sources[pick.excerpt], pick.start, pick.end)
        claims[f"c{n}"] = Claim(f"c{n}", section.id, pick.text, (quote,), option=pick.option, weight=pick.weight)
    return replace(dossier, claims=claims)


def _rarity(words: str, pages: Sequence[Page]) -> dict[str, float]:
    """A word that no page has weighs most, so a question about something else finds no answer."""
    indexes = [page_index(page.text) for page in pages]
    total = sum(len(index.passages) for index in indexes)
    holding = {word: sum(index.frequency[kin] for index in indexes for kin in related(word)) for word in roots(words)}
    return {word: math.log(2 + total / (1 + count)) for word, count in holding.items()}


def _share(item: Item, rarity: dict[str, float]) -> float:
    quote, index = item.claim.quotes[0], page_index(item.page.text)
    first = passages_in(item.page.text, quote.start, quote.end)[0]
    above = index.above(index.passages.index(first)).union(roots(" ".join(item.frame)))
    places = ((item.words, 1), (above, ABOVE), (index.in_block[first.block].union(roots(first.before)), NEARBY))

    def worth(word: str) -> float:
        return max(weight * (1 if word in held else KIN * bool(related(word) & held)) for held, weight in places)

    return math.fsum(weight * worth(word) for word, weight in rarity.items()) / (math.fsum(rarity.values()) or 1)


def _without_lead_in(item: Item) -> Quote | None:
    """An answer shows no code, so it cannot end on a sentence that leads into some."""
    quote = item.claim.quotes[0]
    if item.code is None:
        return quote
    before = passages_in(item.page.text, quote.start, quote.end)[:-1]
    return replace(quote, end=before[-1].end, text=item.page.text[quote.start : before[-1].end]) if before else None
