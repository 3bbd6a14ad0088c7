"""Which of the question's names a page is about, even where it never says so."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from engine.reading.addresses import publisher
from engine.text.names import key, likeness, mentions
from engine.text.passages import passages
from store.records.evidence import Page

SAME_THING = 0.6
ALIAS = 0.85
OWN_SITE_SHARE = 0.6


@lru_cache(maxsize=2048)
def _count(text: str, name: str) -> int:
    return mentions(text, name)


def entry_for(page: Page, name: str) -> float:
    """From 0 to 1: how surely the page is the entry for the name, by its title or by the names that it opens with."""
    opening = passages(page.text)[0].text[:200] if passages(page.text) else ""
    naming = re.split(r" (?:is|was|are|were) ", opening, maxsplit=1)
    parts = re.split(r"[,(]|\b(?:or|as|called)\b", naming[0]) if len(naming) > 1 and " " in name else []
    return max(likeness(page.title, name), ALIAS * any(key(part) == key(name) for part in parts))


class Subjects:
    """A manual's page need not name its product: the other pages of its publisher do."""

    def __init__(self, names: Sequence[str], pages: Sequence[Page]) -> None:
        self.names = tuple(names)
        self._pages = Counter(publisher(page.url) for page in pages)
        self._naming = Counter(
            (publisher(page.url), name) for page in pages for name in names if _count(page.text, name) > 1
        )
        self._best = {name: max((entry_for(page, name) for page in pages), default=0) for name in names}
        self.any_found = any(self.fit(page, name) > 0.3 for page in pages for name in names)

    def titled(self, page: Page) -> str:
        """The name that the page is the entry for, if any. Of namesakes, only the closest is."""
        fits = {name: fit for name in self.names if (fit := entry_for(page, name)) >= self._best[name]}
        return max((name for name in fits if fits[name] >= SAME_THING), key=fits.__getitem__, default="")

    def has_entry(self, name: str) -> bool:
        return self._best[name] >= SAME_THING

    def fit(self, page: Page, name: str) -> float:
        """From 0 to 1: how far all of the page is about the name."""
        if self.titled(page) == name:
            return 1.0
        if mentions(f"{page.title} {page.site} {urlsplit(page.url).hostname}", name):
            return 0.9
        count, site = _count(page.text, name), publisher(page.url)
        rivals = max((self._naming[site, other] for other in self.names if other != name), default=0)
        habitual = self._naming[site, name] >= max(OWN_SITE_SHARE * self._pages[site], rivals + 1, 2)
        # A publisher that calls itself by another name, which the page uses more, is speaking of itself.
        own_name = _count(page.text, page.site) if page.site else 0
        return max(0.8 * habitual, 0.85 * count / (count + 1 + own_name))

    def owner(self, page: Page, among: Sequence[str]) -> str:
        """The one of those names that the page is mainly about, if one is."""
        if (titled := self.titled(page)) in among:
            return titled
        scores = {name: self.fit(page, name) * (1 + _count(page.text, name)) ** 0.5 for name in among}
        first, second, *_ = [*sorted(scores.values(), reverse=True), 0.0, 0.0]
        return max(scores, key=scores.__getitem__) if first > 1.5 * second and first > 0.3 else ""
