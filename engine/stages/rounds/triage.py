"""Which search results are worth reading, and in what order. No model is asked."""

import zlib
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from engine.analysts.statistics.facets import sharing_with
from engine.analysts.statistics.text.keywords import keywords
from engine.analysts.statistics.text.names import likeness, mentions, names_in, subject_of
from engine.analysts.statistics.text.synonyms import related
from engine.reading.addresses import canonical, publisher
from engine.reading.cues import has
from engine.reading.words import UNSPACED_RUN, roots
from engine.search.base import Hit
from engine.stages.rounds.tiers import listed
from store.records.plan import Plan, Query

LEAST_MATCH = 0.12
SAME_PUBLISHER = 0.9
SAME_QUERY = 0.7
UNNAMED = 0.7  # For a publisher whose results never speak of the names asked about.
ANOTHERS_TURN = 0.65


def triage(hits: Sequence[Hit], query: Query, plan: Plan) -> list[Hit]:
    """Best first. The user's own sources are never dropped, and they lead."""
    scores = _scores(hits, query, plan)
    kept = [n for n, hit in enumerate(hits) if hit.own or scores[n] > 0]
    return [hits[n] for n in sorted(kept, key=lambda n: (not hits[n].own, -scores[n]))]


def choose(candidates: Sequence[tuple[Query, Sequence[Hit]]], plan: Plan) -> list[Hit]:
    """One reading order, in which the options, the queries and the publishers all get their turn."""
    waiting = []
    for query, hits in candidates:
        named = [option for option in plan.options if mentions(query.text, option)]
        for hit, score in zip(hits, _scores(hits, query, plan), strict=True):
            score *= 1 if _falls_to(hit, query, plan) else ANOTHERS_TURN
            waiting.append(
                (hit, canonical(hit.url), publisher(hit.url), query, named[0] if len(named) == 1 else "", score)
            )
    found_by = Counter(address for _, address, *_ in waiting)
    turns: Counter[object] = Counter()
    order = []
    while waiting:
        hit, address, site, query, option, _ = max(
            waiting,
            key=lambda c: (
                c[0].own,
                bool(c[4]) and not turns["option", c[4]],
                (c[5] + 0.05 * min(found_by[c[1]], 3))
                * SAME_QUERY ** turns[c[3]]
                * SAME_PUBLISHER ** min(turns[c[2]], 3),
            ),
        )
        order.append(hit)
        turns.update([query, site, ("option", option)])
        waiting = [candidate for candidate in waiting if candidate[1] != address]
    return order


def _falls_to(hit: Hit, query: Query, plan: Plan) -> bool:
    """Researchers on one subject find the same pages and cannot confer, so each page is dealt to one of them."""
    group = next((sharing_with(plan, section) for section in plan.sections if section.id == query.section), [])
    return not group or group[zlib.crc32(hit.title.encode()) % len(group)].id == query.section


def _scores(hits: Sequence[Hit], query: Query, plan: Plan) -> list[float]:
    """Zero for junk and for what is off topic."""
    wanted = list(dict.fromkeys(roots(" ".join(keywords(query.text)) or query.text)))
    titles = [set(roots(hit.title)) for hit in hits]
    texts = [set(roots(f"{hit.title} {hit.snippet} {unquote(hit.url).partition('//')[2]}")) for hit in hits]
    # A word that every result holds tells them apart less.
    weights = {root: 1.5 - sum(root in text for text in texts) / max(1, len(hits)) for root in wanted}
    whole = sum(sorted(weights.values(), reverse=True)[:6]) or 1
    asked = [name for name in (*plan.options, *plan.constraints) if mentions(query.text, name)]
    names = [query.text, *asked, *names_in(query.text)] if plan.one_fact else [query.text]
    rivals = [option for option in plan.options if option not in asked] if set(asked) & set(plan.options) else []
    naming_sites = _sites_of(hits, asked)
    rival_sites = _sites_of(hits, rivals) - naming_sites
    scores = []
    for rank, (hit, title, text) in enumerate(zip(hits, titles, texts, strict=True)):
        match = min(1, sum(weight for root, weight in weights.items() if related(root) & text) / whole)
        in_title = min(1, sum(weight for root, weight in weights.items() if related(root) & title) / whole)
        # Words cannot judge a result that has no snippet, or one in another script than the query.
        blind = not hit.snippet or not wanted or _unspaced(query.text) != _unspaced(hit.title + hit.snippet)
        if _is_junk(hit) or (match < LEAST_MATCH and not blind):
            scores.append(0.0)
            continue
        score = 0.35 * match + 0.3 * in_title + 0.35 / (1 + rank / 3)
        score += max(
            max(likeness(hit.title, name), 0.5 * (" " in name and hit.snippet.startswith(name))) for name in names
        )
        score += 0.3 * (
            plan.one_fact and len(subject := subject_of(hit.title)) > 1 and mentions(query.text, subject) > 0
        )
        beside_the_point = has("change_log", hit.title) and not has("change_log", query.text)
        score *= UNNAMED if naming_sites and publisher(hit.url) not in naming_sites else 1
        beside_the_point |= publisher(hit.url) in rival_sites or has("index_title", hit.title)
        scores.append(score * (0.4 if beside_the_point or hit.retracted else 1))
    return scores


def _sites_of(hits: Sequence[Hit], names: Sequence[str]) -> set[str | None]:
    """The publishers whose results speak of one of the names."""
    return {publisher(hit.url) for hit in hits if any(mentions(f"{hit.title} {hit.snippet}", name) for name in names)}


def _unspaced(text: str) -> bool:
    return UNSPACED_RUN.search(text) is not None


def _is_junk(hit: Hit) -> bool:
    path = urlsplit(hit.url).path.lower()
    no_text = path.endswith((".jpg", ".jpeg", ".png", ".gif", ".mp3", ".mp4", ".zip", ".exe", ".dmg", ".gz"))
    return no_text or listed(hit.url, "textless") or has("junk_title", hit.title)
