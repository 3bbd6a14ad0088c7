"""Which search results are worth reading, and in what order. No model is asked."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from engine.reading.addresses import canonical, publisher
from engine.search.base import Hit
from engine.stages.rounds.tiers import listed
from engine.text.cues import has
from engine.text.facets import facet_of, sharing_with, shows_facet, subject_roots
from engine.text.keywords import search_words
from engine.text.names import likeness, mentions, names_in, subject_of
from engine.text.synonyms import compounds_in, related, share_held
from engine.text.words import UNSPACED_RUN, roots
from store.records.plan import Plan, Query

LEAST_MATCH = 0.12
MAIN_WORDS = 6  # No snippet holds all the words of a long query.
FOUND_AGAIN = 0.05  # For each query that finds the page.
# What a score is multiplied by.
BESIDE_THE_POINT = 0.4
SAME_PUBLISHER = 0.9
SAME_QUERY = 0.7
UNNAMED = 0.7  # For a publisher whose results never speak of the names asked about.
DEALT_ELSEWHERE = 0.65


def triage(hits: Sequence[Hit], query: Query, plan: Plan) -> list[Hit]:
    """The hits worth reading, best first. The user's own sources are never dropped, and they lead."""
    scores = _scores(hits, query, plan)
    kept = [n for n, hit in enumerate(hits) if hit.own or scores[n] > 0]
    return [hits[n] for n in sorted(kept, key=lambda n: (not hits[n].own, -scores[n]))]


@dataclass(frozen=True, slots=True)
class ScoredHit:
    hit: Hit
    address: str
    site: str | None
    query: Query
    option: str  # The one that its query is for, if any.
    score: float


def reading_order(searches: Sequence[tuple[Query, Sequence[Hit]]], plan: Plan) -> list[Hit]:
    """Merges the searches' hits into one reading order, in which options, queries and publishers take turns."""
    waiting = []
    for query, hits in searches:
        named = [option for option in plan.options if mentions(query.text, option)]
        option = named[0] if len(named) == 1 else ""
        for hit, score in zip(hits, _scores(hits, query, plan), strict=True):
            score *= 1 if _is_dealt_to(hit, query, plan) else DEALT_ELSEWHERE
            waiting.append(ScoredHit(hit, canonical(hit.url), publisher(hit.url), query, option, score))
    found_by = Counter(candidate.address for candidate in waiting)
    turns: Counter[object] = Counter()

    def claim_to_be_next(each: ScoredHit) -> tuple[bool, bool, float]:
        score = each.score + FOUND_AGAIN * min(found_by[each.address], 3)
        score *= SAME_QUERY ** turns[each.query] * SAME_PUBLISHER ** min(turns[each.site], 3)
        return each.hit.own, bool(each.option) and not turns["option", each.option], score

    order = []
    while waiting:
        best = max(waiting, key=claim_to_be_next)
        order.append(best.hit)
        turns.update([best.query, best.site, ("option", best.option)])
        waiting = [candidate for candidate in waiting if candidate.address != best.address]
    return order


def _is_dealt_to(hit: Hit, query: Query, plan: Plan) -> bool:
    """Whether a page is dealt to this query's section. Researchers on one subject find the same pages.

    The first takes its best pages regardless, since a facet's search may never find those dealt to it.
    """
    group = next((sharing_with(plan, section) for section in plan.sections if section.id == query.section), [])
    return not group or query.section in (group[0].id, group[zlib.crc32(hit.title.encode()) % len(group)].id)


def _scores(hits: Sequence[Hit], query: Query, plan: Plan) -> list[float]:
    """Scores each hit for the query: zero for junk and for what is off topic."""
    section = next((section for section in plan.sections if section.id == query.section), None)
    facet = facet_of(section) if section else None
    # A facet's word steers the search, but a page on other limits is no use to "triggers limitations".
    words = search_words(query.text.removesuffix(facet.query) if facet else query.text, 99)
    wanted, compounds = list(dict.fromkeys(roots(words))), compounds_in(words)

    def held_in(text: str) -> set[str]:
        return {part for root in roots(text) for part in compounds.get(root, (root,))}

    texts = [held_in(f"{hit.title} {hit.snippet} {unquote(hit.url).partition('//')[2]}") for hit in hits]
    # A word that every result holds tells them apart less.
    weights = {root: 1.5 - sum(root in text for text in texts) / max(1, len(hits)) for root in wanted}
    whole = sum(sorted(weights.values(), reverse=True)[:MAIN_WORDS]) or 1

    def match(held: set[str]) -> float:
        return min(1, sum(weight for root, weight in weights.items() if related(root) & held) / whole)

    asked = [name for name in (*plan.options, *plan.constraints) if mentions(query.text, name)]
    rivals = [option for option in plan.options if option not in asked] if set(asked) & set(plan.options) else []
    naming_sites = _sites_of(hits, asked)
    rival_sites = _sites_of(hits, rivals) - naming_sites
    subject = set(wanted) & subject_roots(plan, section) if section and not plan.one_fact else set()
    scores = []
    for rank, (hit, text) in enumerate(zip(hits, texts, strict=True)):
        # Words cannot judge a result that has no snippet, or one in another script than the query.
        blind = not hit.snippet or not wanted or _unspaced(query.text) != _unspaced(hit.title + hit.snippet)
        if _is_junk(hit, query) or (match(text) < LEAST_MATCH and not blind):
            scores.append(0.0)
            continue
        # Every title of a site may hold its name, so for a broad question only the subject counts there.
        in_title = share_held(subject, held_in(hit.title)) if subject else match(held_in(hit.title))
        score = 0.35 * match(text) + 0.3 * in_title + 0.35 / (1 + rank / 3)
        score += _named_for(hit, query, asked, plan)
        score += 0.3 * (facet is not None and shows_facet(facet.cue, "", [hit.title]))
        score *= BESIDE_THE_POINT if subject and not (blind or share_held(subject, text)) else 1
        score *= UNNAMED if naming_sites and publisher(hit.url) not in naming_sites else 1
        change_log = has("change_log", hit.title) and not has("change_log", query.text)
        beside_the_point = change_log or hit.retracted or publisher(hit.url) in rival_sites
        scores.append(score * (BESIDE_THE_POINT if beside_the_point else 1))
    return scores


def _named_for(hit: Hit, query: Query, asked: Sequence[str], plan: Plan) -> float:
    """How surely the page is the entry for the query or, for one fact, for a name in it."""
    names = [query.text, *asked, *names_in(query.text)] if plan.one_fact else [query.text]
    opens_with_one = any(" " in name and hit.snippet.startswith(name) for name in names)
    entry = max(0.5 * opens_with_one, *(likeness(hit.title, name) for name in names))
    subject = subject_of(hit.title)
    return entry + 0.3 * (plan.one_fact and len(subject) > 1 and mentions(query.text, subject) > 0)


def _sites_of(hits: Sequence[Hit], names: Sequence[str]) -> set[str | None]:
    """The publishers whose results speak of one of the names."""
    return {publisher(hit.url) for hit in hits if any(mentions(f"{hit.title} {hit.snippet}", name) for name in names)}


def _unspaced(text: str) -> bool:
    return UNSPACED_RUN.search(text) is not None


def _is_junk(hit: Hit, query: Query) -> bool:
    path = urlsplit(hit.url).path.lower()
    no_text = path.endswith((".jpg", ".jpeg", ".png", ".gif", ".mp3", ".mp4", ".zip", ".exe", ".dmg", ".gz"))
    index = has("index_title", hit.title) and not has("index_title", query.text)
    return no_text or index or listed(hit.url, "textless") or has("junk_title", hit.title)
