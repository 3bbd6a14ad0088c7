"""The links worth following: those that stand near good quotes and are named for the subject."""

from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from engine.analysts.statistics.pick.leads import LeadSource
from engine.analysts.statistics.pick.scoring import Scorer
from engine.reading.addresses import canonical
from engine.text.words import roots
from store.records.evidence import Page

WORTH_FOLLOWING = 0.35
REACH = 400  # Characters on either side of a quote.


def links_to_follow(findings: Sequence[LeadSource], scorer: Scorer, read: Sequence[Page]) -> list[str]:
    """Best first. A link that stands near several quotes gains from each."""
    known = {canonical(page.url) for page in read}
    weights = scorer.matcher.weights
    telling = {root: 0.6 * share for root, share in scorer.vocabulary.companions.items()}
    telling |= {root: weight / max(weights.values()) for root, weight in weights.items()}
    telling |= dict.fromkeys(roots(" ".join(scorer.focus.names)), 0)
    worth: dict[str, float] = {}
    for finding in sorted(findings, key=lambda finding: finding.weight):
        start = finding.page.text.find(finding.text)
        around = finding.page.text[max(0, start - REACH) : start + len(finding.text) + REACH]
        for link in (link for link in finding.page.links if link.text in around):
            words = set(roots(f"{link.text} {unquote(urlsplit(link.url).path).rpartition('/')[2]}"))
            if named := min(1, sum(telling.get(root, 0) for root in sorted(words))):
                worth[link.url] = 0.4 * worth.get(link.url, 0) + finding.weight * named
    ranked = sorted(worth, key=lambda url: -worth[url])
    return [url for url in ranked if worth[url] >= WORTH_FOLLOWING and canonical(url) not in known]
