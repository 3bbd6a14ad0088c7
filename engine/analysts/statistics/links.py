"""The links worth following: those that the best passages make, and those named for the subject."""

from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from engine.analysts.statistics.scoring import Scorer
from engine.reading.addresses import canonical
from engine.reading.passages import passages
from engine.reading.words import roots
from store.records.evidence import Page

WORTH_FOLLOWING = 0.4
REACH = 3  # Passages on either side of a link that tell what it is about.


def links_to_follow(pages: Sequence[Page], scorer: Scorer, read: Sequence[Page]) -> list[str]:
    """Best first. A link that several pages make counts for each."""
    known = {canonical(page.url) for page in read}
    weights = scorer.matcher.weights
    telling = {root: 0.6 * share for root, share in scorer.vocabulary.companions.items()}
    telling |= {root: weight / max(weights.values()) for root, weight in weights.items()}
    telling |= dict.fromkeys(roots(" ".join(scorer.focus.names)), 0)
    worth: dict[str, float] = {}
    for page in pages:
        found, scores = passages(page.text), scorer.scores(page, {})
        for link in page.links:
            words = set(roots(f"{link.text} {unquote(urlsplit(link.url).path).rpartition('/')[2]}"))
            if (named := min(1, sum(telling.get(root, 0) for root in sorted(words)))) and canonical(
                link.url
            ) not in known:
                places = [n for n, passage in enumerate(found) if link.text in passage.text]
                around = max((max(scores[max(0, n - REACH) : n + REACH + 1]) for n in places[:3]), default=0)
                worth[link.url] = 0.5 * worth.get(link.url, 0) + around * (0.2 + named)
    return sorted((url for url in worth if worth[url] >= WORTH_FOLLOWING), key=lambda url: -worth[url])
