"""The quotes that some pages give a section, each weighed by how surely it answers."""

import math
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from engine.analysts.base import NEAREST_SHOWN, FoundAt, Opened, Pick, Reading
from engine.analysts.quoting.chains import chained_pages
from engine.analysts.quoting.spans import spans_in
from engine.retrieval import Ranked, Ranker
from engine.retrieval.naming import names_row
from engine.text.names import is_about_any, mentions, subjects_of, without
from engine.text.passages import evidence_at
from engine.text.stretches import opening_of
from store.records.dossier import Dossier
from store.records.evidence import ANSWERS, BEARS, Page
from store.records.plan import Plan, Section

MOST_PICKS, PICKS_A_PAGE = 16, 3
LONG_QUOTES, LONG_CHARS, SHORT_CHARS = 2, 450, 220  # The best few are quoted more fully.
# Cosines. The more there is to search, the closer the nearest passage comes by chance.
BEARS_IN_ONE, BEARS_A_TENFOLD, BEARS_AT_MOST = 0.22, 0.06, 0.44
FIRST_FIND = 1.15  # Until something is found, the best must be this many times as close: it is the luckiest of all.
SURE, NEAR_BEST = 0.62, 0.2
ALONE = 0.1  # What a sentence's cosine lacks, without its title and headings.
HIDDEN, SECOND_LOOKS = 0.15, 4  # How far below the least a stretch may be, and how many are looked into.
AGREES = 1  # The logit from which the reranker takes a text for an answer.


def pick_evidence(ranker: Ranker, dossier: Dossier, section: Section, opened: Opened) -> Reading:
    plan, pages, least = dossier.plan, opened.pages, least_closeness(dossier)
    if plan.reads_all:
        return Reading(tuple(pick for n in range(len(pages)) for pick in main_points(ranker, pages, n)))
    picks: list[Pick] = []
    for option, question, ranked in rankings(ranker, plan, section, pages, opened.found_at):
        wanted = [each for each in ranked[: 5 * MOST_PICKS] if not is_left_out(each, pages, plan)]
        best = max((each.closeness for each in wanted), default=0)
        is_chance = best < FIRST_FIND * least and not (option or any(dossier.bearing_on(s.id) for s in plan.sections))
        floor = max(FIRST_FIND * least if is_chance else least, best - NEAR_BEST)
        bearing = spread([each for each in wanted if each.closeness >= floor], len(pages))[:MOST_PICKS]
        more: list[Pick] = []
        for n, each in enumerate(bearing or wanted[:NEAREST_SHOWN]):
            found = quoted(ranker, question, pages, each, LONG_CHARS if n < LONG_QUOTES else SHORT_CHARS, option)
            further = (pages[pick.page].text[pick.start : pick.end] for pick in found[1:PICKS_A_PAGE])
            asked = 1 + sum(names_row(question, row) == 1 for row in further)
            picks += (replace(pick, weight=weight_of(each, least if bearing else floor)) for pick in found[:asked])
            more += (replace(pick, weight=BEARS) for pick in found[asked:] if bearing and pick.weight >= floor - ALONE)
        picks += more[: MOST_PICKS - len(bearing)]
        # Its neighbours can hide a sentence that answers, so each of the next pages gets a closer look.
        on_subject = {n for n in {e.page for e in wanted} if is_about_any(pages[n], subjects_of(question))}
        unquoted = on_subject - {each.page for each in bearing}
        passed = {each.page: each for each in reversed(wanted) if each.page in unquoted}
        for each in [e for e in wanted if passed.get(e.page) is e and e.closeness >= least - HIDDEN][:SECOND_LOOKS]:
            found = quoted(ranker, question, pages, each, SHORT_CHARS, option)[:1]
            picks += (replace(p, weight=(BEARS + ANSWERS) / 2) for p in found if p.weight >= max(SURE, floor))
    if plan.one_fact:
        for n, option in chained_pages(ranker, dossier, pages).items():
            if all(pick.page != n or pick.weight < BEARS for pick in picks):
                for each in ranker.rank(section.question, [pages[n]], reranked=0)[:1]:
                    found = quoted(ranker, section.question, pages, replace(each, page=n), SHORT_CHARS, option)
                    picks = [*(p for p in picks if p.page != n), *(replace(p, weight=BEARS) for p in found[:1])]
    return Reading(tuple(picks))


def rankings(
    ranker: Ranker, plan: Plan, section: Section, pages: Sequence[Page], found_at: FoundAt
) -> list[tuple[str, str, list[Ranked]]]:
    """The option, its question and its stretches. In a comparison, each option is asked about alone."""
    options = [option for option in plan.options if mentions(section.question, option)] or plan.options
    if not options:
        return [("", section.question, ranker.rank(section.question, pages, also=found_at))]
    owners = [owner_of(page, plan.options) for page in pages]
    aspect = section.heading if section is plan.sections[0] and section.heading != plan.title else section.question
    found = []
    for option in options:
        question = " ".join(f"{option}: {without(aspect, plan.options)}".split())
        places = [n for n, page in enumerate(pages) if owners[n] == option or mentions(page.text, option)]
        also = {(places.index(n), start) for n, start in found_at if n in places}
        ranked = (
            replace(each, page=places[each.page])
            for each in ranker.rank(question, [pages[n] for n in places], also=also)[: 20 * MOST_PICKS]
        )
        own = [e for e in ranked if owners[e.page] == option or mentions(e.stretch.read_in(pages[e.page]), option)]
        found.append((option, question, own))
    return found


def owner_of(page: Page, options: Sequence[str]) -> str:
    """The option that a page is about, if it is about one: by its site or title, or else by how often it says each."""
    for text in (f"{page.site} {urlsplit(page.url).hostname or ''}", page.title, page.text):
        first, second, *_ = [*sorted(((mentions(text, option), option) for option in options), reverse=True), (0, "")]
        if first[0] > 2 * second[0]:
            return first[1]
    return ""


def least_closeness(dossier: Dossier) -> float:
    """The cosine from which a passage bears on a question."""
    if any(not source.own for source in dossier.sources.values()) or dossier.run.options.search != ("none",):
        documents = len(dossier.sources) if dossier.run.kind == "ask" else math.inf
    else:
        documents = len(dossier.sources) + sum(folder.files for folder in dossier.folders)
    return min(BEARS_AT_MOST, BEARS_IN_ONE + BEARS_A_TENFOLD * math.log10(max(1, documents)))


def weight_of(ranked: Ranked, least: float) -> float:
    """A claim's weight. It answers if it is close and the reranker agrees."""
    closeness, logit = ranked.closeness, ranked.answers
    if closeness < least:
        return round(max(0, closeness) / least * BEARS * 0.9, 3)
    sure = SURE - (BEARS_AT_MOST - least) / 2
    if closeness >= sure and (logit is None or logit >= AGREES):
        return round(ANSWERS + (1 - ANSWERS) * (closeness - sure), 3)
    return round(BEARS + (ANSWERS - BEARS) * min(0.95, (closeness - least) / (sure - least)), 3)


def spread(ranked: Sequence[Ranked], pages: int) -> list[Ranked]:
    """A few stretches of each page and each heading, so that one does not crowd the others out."""
    most = max(PICKS_A_PAGE, 2 * MOST_PICKS // pages**2)
    kept: list[Ranked] = []
    for each in ranked:
        above = [other.stretch.headings for other in kept if other.page == each.page]
        if above.count(each.stretch.headings) < most and len(above) < max(most, 2 * PICKS_A_PAGE):
            kept.append(each)
    return kept


def is_left_out(ranked: Ranked, pages: Sequence[Page], plan: Plan) -> bool:
    page = pages[ranked.page]
    return any(mentions(f"{page.url} {ranked.stretch.read_in(page)}", name) for name in plan.left_out)


def quoted(
    ranker: Ranker, question: str, pages: Sequence[Page], ranked: Ranked, chars: int, option: str = ""
) -> list[Pick]:
    """The picks from a stretch, best first, each with its own cosine as its weight."""
    page = pages[ranked.page]
    return [
        Pick(ranked.page, start, end, evidence_at(page, start, end).quote, option=option, weight=cosine)
        for start, end, cosine in spans_in(ranker, question, page, ranked.stretch, chars)
    ]


def main_points(ranker: Ranker, pages: Sequence[Page], n: int) -> list[Pick]:
    """For a summary: under each of a document's headings, what is closest to its own account of itself."""
    about = opening_of(pages[n])
    ranked = ranker.rank(about, [pages[n]], candidates=40, reranked=0)[:40]
    firsts = {each.stretch.headings: each for each in reversed(ranked)}
    best = dict.fromkeys([*(each for each in ranked if firsts[each.stretch.headings] is each), *ranked])
    most = max(PICKS_A_PAGE, 2 * MOST_PICKS // len(pages))
    found = [quoted(ranker, about, pages, replace(each, page=n), SHORT_CHARS) for each in list(best)[:most]]
    picks = [*(pick for own in found for pick in own[:1]), *(pick for own in found for pick in own[1:])]
    return [replace(pick, weight=ANSWERS) for pick in picks[:most]]
