"""After a round: what is answered, and what to search for next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from urllib.parse import unquote, urlsplit

from engine.analysts.base import Reflection
from engine.analysts.quoting.chains import entries_in, names_led_to
from engine.reading.addresses import canonical, publisher
from engine.retrieval import Ranker
from engine.text.keywords import keywords, query_of
from engine.text.names import SAME_THING, is_entry_for, mentions, subjects_of, without
from engine.text.passages import evidence_at
from engine.text.words import roots, share_of, stem
from store.records.dossier import Dossier
from store.records.evidence import ANSWERS, Claim
from store.records.plan import Query, Section

BEST_CLAIMS, LINKS_TRIED, LINKS_FOLLOWED, LEADS_A_PAGE = 4, 200, 2, 6
CLAIMS_READ, WORDS_TRIED, NEW_WORDS = 12, 150, 4
RELATED, WORTH_FOLLOWING = 0.2, 0.4  # Cosines with the question: of a word, and of a heading or a link.


def reflect(ranker: Ranker, dossier: Dossier) -> Reflection:
    plan, answered, missing = dossier.plan, set(), {}
    queries: list[Query] = []
    # The user's folders were searched by meaning, so other words would find the same.
    only_files = {name for search in dossier.searches for name in search.providers} == {"files"}
    only_files |= dossier.run.options.search == ("none",)
    leads = list(open_leads(ranker, dossier)) if plan.one_fact else []
    # The first wording finds what shares its words, so every question is put in others too.
    looked = not leads and (only_files or len(dossier.rounds) > 1)
    for section in plan.sections:
        claims = dossier.bearing_on(section.id)
        options = [option for option in plan.options if mentions(section.question, option)] or plan.options
        if lacking := tuple(option for option in options if all(claim.option != option for claim in claims)):
            missing[section.id] = lacking
        last_round = len(dossier.rounds) >= plan.budget.rounds
        if not lacking and any(claim.weight >= ANSWERS for claim in claims) and (last_round or looked):
            answered.add(section.id)
        queries += (Query(section.id, name, "lead") for name in leads)
        if not only_files:
            angles = [Query(section.id, text, "gap") for text in new_angles(ranker, dossier, section, lacking)]
            links = [Query(section.id, url, "lead") for url in links_to_follow(ranker, dossier, section)]
            queries += (query for turn in zip_longest(angles, links) for query in turn if query)
    return Reflection(frozenset(answered), tuple(queries), missing)


def open_leads(ranker: Ranker, dossier: Dossier) -> Iterator[str]:
    """The names that the question's entries lead to, if no page on them has been read. The entries take turns."""
    pages = [source.page for source in dossier.sources.values()]
    searched = {search.query.text for search in dossier.searches}
    names = (names_led_to(ranker, dossier.plan, pages[n])[:LEADS_A_PAGE] for n in entries_in(dossier.plan, pages))
    for name in filter(None, (name for turn in zip_longest(*names) for name in turn)):
        if name not in searched and all(is_entry_for(page.title, page.text, name) < SAME_THING for page in pages):
            yield name


def new_angles(ranker: Ranker, dossier: Dossier, section: Section, lacking: Sequence[str]) -> list[str]:
    """Other ways to ask: in the sources' own words for the matter, and under the headings that are closest to it."""
    asked = keywords(matter := matter_of(dossier, section))
    claims = best_claims(dossier, section)
    frames = [evidence_at(dossier.sources[q.source].page, q.start, q.end).frame for c in claims for q in c.quotes[:1]]
    headings = dict.fromkeys(" ".join(filter(str.isalpha, keywords(frame[-1]))) for frame in frames if frame)
    said = keywords(" ".join([*ranker.kin_of(matter), *headings, *(claim.text for claim in claims)]).lower())
    new = {stem(word): word for word in said if word.isalpha() and not share_of(word, section.question)}
    words = nearest(ranker, matter, list(new.values())[:WORDS_TRIED], RELATED)
    wordings = [asked, *([*words[n : n + NEW_WORDS], *asked] for n in (0, NEW_WORDS))]
    wordings += map(str.split, nearest(ranker, matter, list(filter(None, headings)), WORTH_FOLLOWING)[:2])
    subjects = " ".join(as_spelt_in(dossier, name) for name in subjects_of(section.question))
    names = lacking or dossier.plan.options or (subjects,)
    return [query_of(name, *wording, most=16) for wording in wordings if wording for name in names]


def best_claims(dossier: Dossier, section: Section) -> list[Claim]:
    return sorted(dossier.claims_in(section.id), key=lambda claim: -claim.weight)[:CLAIMS_READ]


def matter_of(dossier: Dossier, section: Section) -> str:
    """The question without its names, which would draw all that names them near."""
    return " ".join(without(section.question, (*dossier.plan.options, *subjects_of(section.question))).split())


def as_spelt_in(dossier: Dossier, name: str) -> str:
    """The form of a name that the sources use most, such as PostgreSQL for Postgres."""
    form = re.compile(rf"\b{re.escape(name)}[A-Za-z]*")
    found = Counter(each for source in dossier.sources.values() for each in form.findall(source.page.text[:20_000]))
    return next((spelling for spelling, _ in found.most_common(1)), name)


def nearest(ranker: Ranker, question: str, texts: Sequence[str], least: float) -> list[str]:
    near = dict(zip(texts, ranker.closeness(question, texts), strict=True))
    return sorted((text for text in texts if near[text] >= least), key=lambda text: -near[text])


def links_to_follow(ranker: Ranker, dossier: Dossier, section: Section) -> list[str]:
    """Of the links within the sites of the best evidence, those whose words are closest to the question."""
    best = best_claims(dossier, section)
    leading = [dossier.sources[claim.quotes[0].source].page for claim in best]
    pages = [*leading, *(source.page for source in dossier.sources.values())]
    read, sites = {canonical(page.url) for page in pages}, {publisher(page.url) for page in leading or pages}
    urls: dict[str, str] = {}
    for link in (link for page in {page.url: page for page in pages}.values() for link in page.links):
        if canonical(link.url) not in read and publisher(link.url) in sites:
            name = unquote(urlsplit(link.url).path).rpartition("/")[2].partition(".")[0]
            urls.setdefault(f"{link.text} {name}", link.url)
    matter = matter_of(dossier, section)
    known = set(roots(" ".join([matter, *ranker.kin_of(matter), *(claim.text for claim in best[:BEST_CLAIMS])])))
    tried = sorted(urls, key=lambda text: -len(known.intersection(roots(text))) / (1 + text.count(" ")))
    worth = nearest(ranker, matter, tried[:LINKS_TRIED], WORTH_FOLLOWING)
    return list(dict.fromkeys(urls[text] for text in worth))[:LINKS_FOLLOWED]
