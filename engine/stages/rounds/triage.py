"""Which search results are worth reading, and in what order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from engine.reading.addresses import canonical, publisher
from engine.retrieval import Ranker
from engine.search.base import Hit
from engine.stages.rounds.tiers import listed
from engine.text.cues import has
from engine.text.names import is_entry_for, mentions
from engine.text.words import share_of
from store.records.plan import Plan, Query

OFF_TOPIC = 0.15  # A result below this cosine is dropped, unless it has the query's words.
PROVIDERS_ORDER = 0.15  # What the provider's first place adds to a cosine.
SAME_QUERY, SAME_PUBLISHER = 0.05, 0.02  # Taken off for each page that is read before from the same.


@dataclass(frozen=True, slots=True)
class ScoredHit:
    hit: Hit
    query: Query
    score: float


def triage(ranker: Ranker, hits: Sequence[Hit], query: Query, question: str, plan: Plan) -> list[ScoredHit]:
    """Best first, by title and snippet. The user's own sources are never dropped, and lead in their own order."""
    others = [hit for hit in hits if not hit.own and not is_junk(hit, query)]
    texts = [f"{hit.title}\n{hit.snippet}" for hit in others]
    near = ranker.closeness(question if query.purpose == "gap" else query.text, texts)
    names = (query.text, *plan.options, *plan.constraints) if plan.one_fact else ()
    scored = []
    for rank, (hit, text, cosine) in enumerate(zip(others, texts, near, strict=True)):
        if cosine >= OFF_TOPIC or not hit.snippet or share_of(query.text, text) >= 0.3:
            entry = max((is_entry_for(hit.title, hit.snippet, name) for name in names), default=0)
            scored.append(ScoredHit(hit, query, cosine + PROVIDERS_ORDER / (1 + rank / 3) + entry - hit.retracted))
    own = (ScoredHit(hit, query, 1 / (1 + rank)) for rank, hit in enumerate(hits) if hit.own)
    return [*own, *sorted(scored, key=lambda each: -each.score)]


def reading_order(scored: Sequence[ScoredHit], plan: Plan) -> list[Hit]:
    """One order, in which the options, the queries and the publishers all get their turn."""
    turns: Counter[object] = Counter()

    def option_of(each: ScoredHit) -> tuple[str, ...]:
        return tuple(option for option in plan.options if mentions(each.query.text, option))

    def claim_to_be_next(each: ScoredHit) -> tuple[bool, bool, float]:
        waited = SAME_QUERY * turns[each.query] + SAME_PUBLISHER * min(turns[publisher(each.hit.url)], 3)
        return each.hit.own, len(option_of(each)) == 1 and not turns[option_of(each)], each.score - waited

    order, waiting = [], list(scored)
    while waiting:
        order.append((best := max(waiting, key=claim_to_be_next)).hit)
        turns.update([best.query, publisher(best.hit.url), option_of(best)])
        waiting = [each for each in waiting if canonical(each.hit.url) != canonical(best.hit.url)]
    return order


def is_junk(hit: Hit, query: Query) -> bool:
    path = urlsplit(hit.url).path.lower()
    no_text = path.endswith((".jpg", ".jpeg", ".png", ".gif", ".mp3", ".mp4", ".zip", ".exe", ".dmg", ".gz"))
    index = has("index_title", hit.title) and not has("index_title", query.text)
    return no_text or index or listed(hit.url, "textless") or has("junk_title", hit.title)
