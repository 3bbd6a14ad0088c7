"""Finds the words of a query that a run knows only from the user's own sources."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from urllib.parse import quote, unquote

from engine.analysts.desk import Found
from engine.assets import asset_table
from engine.derived.queried import is_query
from engine.search.base import DataTool
from engine.text.cues import LANGUAGES
from engine.text.language import LISTS, wording
from engine.text.words import terms
from store.records.dossier import Dossier
from store.records.evidence import Page, Source
from store.records.rounds import Search

Places = dict[str, list[int]]  # By term, the numbers of the sentences that have it.

SENTENCE_END = re.compile(r"\n|(?<=[.!?]) (?=[A-Z])|[。！？]")
INSIDE_FIGURE = re.compile(r"(?<=\d)[.,'](?=\d)")
SHORTEST_PART = 5  # Characters of a private word, for it to be known inside a longer one.
ON_THIS_MACHINE = ("files", "library", "python-docs")


def terms_of(text: str) -> list[str]:
    """A text's terms. A figure is one term, or 4.2 would be public wherever a 4 and a 2 are."""
    return terms(INSIDE_FIGURE.sub("", text))


@lru_cache(maxsize=512)
def places_in(text: str) -> Places:
    places = defaultdict(list)
    for number, sentence in enumerate(SENTENCE_END.split(text)):
        for term in set(terms_of(sentence)):
            places[term].append(number)
    return dict(places)


def texts_of(page: Page) -> tuple[str, str]:
    """A page's text, and all else of it that a model or the code can have seen."""
    about = (page.title, page.site, page.author, unquote(page.url), *(unquote(link.url) for link in page.links))
    return page.text, "\n".join(about)


def co_occur(texts: Iterable[str], *wanted: str) -> bool:
    """Whether one sentence of the texts has all these terms."""
    for places in map(places_in, texts):
        if all(term in places for term in wanted) and set(places[wanted[0]]).intersection(places[wanted[-1]]):
            return True
    return False


class Privacy:
    """Tells private words from public, by what a run had read at a round's start. `told` is more from the user."""

    def __init__(self, dossier: Dossier, told: str = "") -> None:
        self.dossier, self.told = dossier, told
        self.own = [source.page for source in dossier.sources.values() if source.own]
        # A query's page has words that a model wrote, so it makes nothing public.
        self.public = [s.page for s in dossier.sources.values() if not s.own and not is_query(s.page)]
        self.own += (Page("", "", text) for text in dossier.looked.own)
        self.public += (Page("", "", text) for text in dossier.looked.public)

    def having_seen(
        self, sources: Iterable[Source], found: Sequence[Found], tools: Sequence[DataTool] = ()
    ) -> "Privacy":
        """The same for a researcher who has since been shown these sources, results and tools."""
        sent = (each.search.query.text for each in found if was_sent(each.search))
        later = Privacy(self.dossier, "\n".join((self.told, *sent)))
        seen = [(source.page, source.own) for source in sources if source.own or not is_query(source.page)]
        seen += ((Page(hit.url, hit.title, hit.snippet), hit.own) for each in found for hit in each.hits)
        seen += ((Page(f"mcp:{quote(t.server)}/", t.name, f"{t.description}\n{t.schema}"), True) for t in tools)
        later.own = list(dict.fromkeys((*self.own, *(page for page, own in seen if own))))
        later.public = list(dict.fromkeys((*self.public, *(page for page, own in seen if not own))))
        return later

    def is_cleared(self, query: str) -> bool:
        return self.dossier.run.brief.allow_private_queries or query in self.dossier.agenda.cleared

    def may_follow(self, url: str) -> bool:
        """Whether a page really has this link. One that only the user's own sources have is private too."""
        pages = [*self.public, *self.own] if self.is_cleared(url) else self.public
        return any(link.url == url for page in pages for link in page.links)

    def withheld_from(self, query: str, providers: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """The providers that must not get the query, each with the words that keep it from them."""
        return {name: words for name in providers if (words := self.private_words(query, name))}

    def private_words(self, query: str, provider: str) -> tuple[str, ...]:
        """The words that keep the query from this provider. A data server may be told what it has said itself."""
        its_own = f"mcp:{quote(provider.removeprefix('mcp:'))}/" if provider.startswith("mcp:") else "\0"
        own = [page for page in self.own if not page.url.startswith(its_own)]
        if not own or self.is_cleared(query):
            return ()
        private = [text for page in own for text in texts_of(page)]
        public = [text for page in (*self.public, *self.own) if page not in own for text in texts_of(page)]
        asked = list(dict.fromkeys(terms_of(query)))
        held = {t for t in asked if t not in self.free and not co_occur(public, t) and may_be_private(t, private)}
        for pair in combinations([term for term in asked if term not in held], 2):
            # Words that are public one by one may be private together, as in "acquire Larkbase".
            if not self.free.issuperset(pair) and co_occur(private, *pair) and not co_occur(public, *pair):
                held.update(pair)
        return tuple(dict.fromkeys(word for word in query.split() if held.intersection(terms_of(word))))

    @cached_property
    def free(self) -> frozenset[str]:
        """The terms that are never private: the user typed them, they were sent already, or code adds them."""
        brief, plan = self.dossier.run.brief, self.dossier.plan
        looked = self.dossier.looked
        # An answer may be the one that the planner recommended, with the user's sources in sight.
        answers = set(terms_of("\n".join(each.answer for each in brief.clarifications)))
        answers -= set(terms_of("\n".join(looked.own)))
        typed = (brief.question, brief.goal, brief.scope_in, *brief.criteria, *brief.notes, *brief.outline, self.told)
        sent = (search.query.text for search in self.dossier.searches if was_sent(search))
        return frozenset(
            (*answers, *terms_of("\n".join((*typed, *sent, *looked.vocabulary, str(plan.today.year), *stock_words()))))
        )


def was_sent(search: Search) -> bool:
    return not search.private and bool(set(search.providers).difference(ON_THIS_MACHINE))


def may_be_private(term: str, private: Sequence[str]) -> bool:
    """Whether a term that no public page has may come from the private texts, as it stands or in another form."""
    if any(map(str.isdigit, term)):  # A figure can be rounded, converted or worked out.
        return True
    ends = range(SHORTEST_PART, len(term) + 1)
    parts = {term, *(term[start:end] for end in ends for start in range(end - SHORTEST_PART + 1))}
    spelt_anew = any(in_latin(text) != in_latin(term) for text in private[::2])  # As a name is in another script.
    return spelt_anew or any(part in places_in(text) for text in private for part in parts)


def in_latin(text: str) -> bool:
    letters = [letter for letter in text[:2_000] if letter.isalpha()]
    return 2 * sum(letter < "\u0250" for letter in letters) >= len(letters)


def stock_words() -> list[str]:
    """The words that code itself adds to a query."""
    return [wording(language, "refute") for language in (*LANGUAGES, *asset_table(LISTS)["refute"])]
