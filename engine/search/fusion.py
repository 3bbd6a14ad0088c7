"""Several providers' rankings as one."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.reading.addresses import canonical
from engine.search.base import Hit

DAMPING = 60  # Reciprocal rank fusion's usual constant: agreement counts for more than one first place.


def fuse(rankings: Sequence[Sequence[Hit]]) -> tuple[Hit, ...]:
    """Merges rankings, each document once. The user's own lead, and a tie goes to the provider named first."""
    hits: dict[str, Hit] = {}
    scores: dict[str, float] = {}
    for ranking in rankings:
        counted = set()
        for rank, hit in enumerate(ranking):
            key = canonical(hit.url)
            hits[key] = merged(hits[key], hit) if key in hits else hit
            if key not in counted:
                counted.add(key)
                scores[key] = scores.get(key, 0) + 1 / (DAMPING + rank)
    # Providers link one paper at different addresses, and only some know of retractions.
    retracted = {hit.title.casefold() for hit in hits.values() if hit.retracted}
    ranked = (hits[key] for key in sorted(hits, key=lambda key: (not hits[key].own, -scores[key])))
    return tuple(replace(hit, retracted=True) if hit.title.casefold() in retracted else hit for hit in ranked)


def merged(first: Hit, second: Hit) -> Hit:
    return replace(
        first,
        snippet=max(first.snippet, second.snippet, key=len),
        published=first.published or second.published,
        copy=max(first.copy, second.copy, key=len),
        page_id=first.page_id or second.page_id,
        starts=first.starts or second.starts,
        own=first.own or second.own,
        paper=first.paper or second.paper,
        retracted=first.retracted or second.retracted,
    )
