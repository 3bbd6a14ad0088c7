"""After a round: what is answered, and what to search for next."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from urllib.parse import unquote, urlsplit

from engine.analysts.base import Reflection
from engine.analysts.quoting.chains import SAME_THING, entries_in, names_led_to
from engine.reading.addresses import canonical
from engine.retrieval import Ranker
from engine.text.keywords import keywords, query_of
from engine.text.names import likeness, mentions, subjects_of, without
from engine.text.passages import evidence_at
from store.records.dossier import Dossier
from store.records.evidence import ANSWERS, Claim
from store.records.plan import Query, Section

BEST_CLAIMS, LINKS_TRIED, LINKS_FOLLOWED, LEADS_A_PAGE = 4, 60, 2, 4
WORTH_FOLLOWING = 0.45  # The cosine of a link's words with the question.


def reflect(ranker: Ranker, dossier: Dossier) -> Reflection:
    plan, answered, missing = dossier.plan, set(), {}
    queries: list[Query] = []
    # The user's folders were searched by meaning, so other words would find the same.
    only_files = {name for search in dossier.searches for name in search.providers} == {"files"}
    only_files |= dossier.run.options.search == ("none",)
    leads = list(open_leads(ranker, dossier)) if plan.one_fact else []
    for section in plan.sections:
        claims = dossier.bearing_on(section.id)
        options = [option for option in plan.options if mentions(section.question, option)] or plan.options
        if lacking := tuple(option for option in options if all(claim.option != option for claim in claims)):
            missing[section.id] = lacking
        last_round = len(dossier.rounds) >= plan.budget.rounds
        if not lacking and any(claim.weight >= ANSWERS for claim in claims) and (last_round or not leads):
            answered.add(section.id)
        queries += (Query(section.id, name, "lead") for name in leads)
        if not only_files:
            best = sorted(dossier.claims_in(section.id), key=lambda claim: -claim.weight)[:BEST_CLAIMS]
            angles = [Query(section.id, text, "gap") for text in new_angles(ranker, dossier, section, best, lacking)]
            links = [Query(section.id, url, "lead") for url in links_to_follow(ranker, dossier, section, best)]
            queries += (query for turn in zip_longest(angles, links) for query in turn if query)
    return Reflection(frozenset(answered), tuple(queries), missing)


def open_leads(ranker: Ranker, dossier: Dossier) -> Iterator[str]:
    """The names that the question's entries lead to, if no page on them has been read. The entries take turns."""
    pages = [source.page for source in dossier.sources.values()]
    searched = {search.query.text for search in dossier.searches}
    names = (names_led_to(ranker, dossier.plan, pages[n])[:LEADS_A_PAGE] for n in entries_in(dossier.plan, pages))
    for name in filter(None, (name for turn in zip_longest(*names) for name in turn)):
        if name not in searched and all(likeness(page.title, name) < SAME_THING for page in pages):
            yield name


def new_angles(
    ranker: Ranker, dossier: Dossier, section: Section, best: Sequence[Claim], lacking: Sequence[str]
) -> list[str]:
    """Other ways to ask: in words of like meaning, and in the words under which the best evidence stood."""
    plan = dossier.plan
    words = keywords(without(section.question, (*plan.options, *subjects_of(section.question))))
    kin = ranker.kin_of(" ".join(words))
    frames = (evidence_at(dossier.sources[q.source].page, q.start, q.end).frame for c in best for q in c.quotes[:1])
    wordings = [[*kin, *words], *(keywords(frame[-1]) for frame in frames if frame), words]
    names = lacking or plan.options or (" ".join(subjects_of(section.question)),)
    return [query_of(name, *wording, most=16) for wording in wordings if wording for name in names]


def links_to_follow(ranker: Ranker, dossier: Dossier, section: Section, best: Sequence[Claim]) -> list[str]:
    """The links of the best pages whose words are closest to the question."""
    read = {canonical(source.page.url) for source in dossier.sources.values()}
    sources = [dossier.sources[claim.quotes[0].source] for claim in best] or dossier.sources.values()
    texts = {
        link.url: f"{link.text} {unquote(urlsplit(link.url).path).rpartition('/')[2].partition('.')[0]}"
        for source in sources
        for link in sorted(source.page.links, key=lambda link: all(link.text not in claim.text for claim in best))
        if canonical(link.url) not in read
    }
    urls = list(texts)[:LINKS_TRIED]
    near = dict(zip(urls, ranker.closeness(section.question, [texts[url] for url in urls]), strict=True))
    return sorted((url for url in urls if near[url] >= WORTH_FOLLOWING), key=lambda url: -near[url])[:LINKS_FOLLOWED]
