"""After a round: what is answered, and what to search for next."""

from collections import Counter
from dataclasses import replace

from engine.analysts.base import Reflection
from engine.analysts.statistics.facets import facet_of
from engine.analysts.statistics.focus import Focus, focus_of, synonyms
from engine.analysts.statistics.keywords import keywords, query_of, unique
from engine.analysts.statistics.language import wording, written_in
from engine.analysts.statistics.leads import PROMISING, Finding, Lead, findings_in, lead_to, leads_in
from engine.analysts.statistics.names import likeness, mentions
from engine.analysts.statistics.scoring import Scorer
from engine.reading.words import fold, roots
from store.records.dossier import Dossier
from store.records.plan import Query, Section

ANSWERING = 0.35
SETTLING = 0.6  # For one fact, which one quote has to give.
LEADS_TO_FOLLOW = 2  # For each option.


def reflect(dossier: Dossier) -> Reflection:
    answered, missing = set(), {}
    queries: list[Query] = []
    made = {fold(search.query.text) for search in dossier.searches}
    refuted = any(search.query.purpose == "refute" for search in dossier.searches)
    for turn, section in enumerate(dossier.plan.sections):
        focus = focus_of(dossier.plan, section)
        findings = findings_in(dossier, section.id)
        lacking = [option for option in focus.options if not any(f.option == option for f in findings)]
        leads = _open_leads(dossier, findings, focus)
        promising = _promising(leads, focus, findings)
        followed = sum(s.query.purpose == "lead" and s.query.section == section.id for s in dossier.searches)
        waiting = promising and followed < LEADS_TO_FOLLOW * max(1, len(focus.options)) * (2 if focus.one_fact else 1)
        # A broad question is not settled before it has been asked in the sources' own words.
        early = len(dossier.rounds) < 2 and not focus.one_fact
        if any(
            finding.weight >= (SETTLING if focus.one_fact and not focus.options else ANSWERING) for finding in findings
        ) and not (lacking or waiting or early):
            answered.add(section.id)
        if lacking:
            missing[section.id] = tuple(lacking)

        subject = _subject(focus, section)
        thinnest = sorted(focus.options, key=lambda option: sum(f.weight**3 for f in findings if f.option == option))
        angles = _new_angles(replace(focus, options=tuple(thinnest)), subject, _vocabulary(dossier, focus), turn)
        later = [Query(section.id, text, "gap") for text in angles if fold(text) not in made]
        urgent = [] if focus.one_fact and not lacking else later[:1]
        urgent += (Query(section.id, lead.query(focus), "lead") for lead in promising)
        later += (Query(section.id, lead.query(focus), "lead") for lead in leads if focus.one_fact)
        later += (lead for round in dossier.rounds[-1:] for lead in round.leads if lead.section == section.id)
        wanted = [query for query in (*urgent, *later) if query.text and fold(query.text) not in made]
        if not refuted and not facet_of(section):
            against = query_of(*focus.options, subject, wording(written_in(section.question), "refute"), most=24)
            wanted.insert(min(len(wanted), max(1, len(focus.options)), 2), Query(section.id, against, "refute"))
        first: dict[str, Query] = {}
        for query in wanted:
            first.setdefault(fold(query.text), query)
        queries += first.values()
    return Reflection(frozenset(answered), tuple(queries), missing)


def _promising(leads: list[Lead], focus: Focus, findings: list[Finding]) -> list[Lead]:
    """A question about someone's founder or father is open until a page on such a person is read."""
    strong = [lead for lead in leads if lead.strength >= PROMISING]
    every = leads_in(findings, focus)
    reached = [lead for finding in findings if (lead := lead_to(finding.page, every)) and lead.strength >= PROMISING]
    found = {lead.found_in.option for lead in reached}
    if not (focus.one_fact and focus.roles):
        return strong
    return [lead for lead in leads if lead.found_in.option not in found or lead.strength > 0.75]


def _subject(focus: Focus, section: Section) -> str:
    facet = facet_of(section)
    return query_of(*focus.names[:2], *focus.words[:5], facet.query if facet else "") or section.heading


def _open_leads(dossier: Dossier, findings: list[Finding], focus: Focus) -> list[Lead]:
    searched = [search.query.text for search in dossier.searches if search.query.purpose == "lead"]
    titles = [finding.page.title for finding in findings]
    return [
        lead
        for lead in leads_in(findings, focus)
        if not any(mentions(text, lead.name) for text in searched)
        and not any(likeness(title, lead.name) >= 0.9 for title in titles)
    ]


def _new_angles(focus: Focus, subject: str, vocabulary: list[str], turn: int) -> list[str]:
    """The question in the sources' own words, then in fewer words."""
    rare = sorted(focus.words, key=lambda word: -len(word))
    wordings = [[*focus.words[:3], *vocabulary[:3]], [*rare[:1], *vocabulary[:5:2]], [*rare[:2], *vocabulary[3:7]]]
    wordings = wordings[turn % 3 :] + wordings[: turn % 3] if vocabulary else []  # Each section starts elsewhere.
    wordings += [[other for word in focus.words for other in synonyms(word)[:3]] if focus.one_fact else []]
    wordings += [[subject], rare[:2], rare[2:5]]
    names = focus.options or (" ".join(focus.names[:2]),)
    return unique([query_of(name, *words) for words in wordings if words for name in names])


def _vocabulary(dossier: Dossier, focus: Focus) -> list[str]:
    """The subject's own words, as the quotes spell them. What one option's sources taught helps to find another's."""
    companions = Scorer(focus, [source.page for source in dossier.sources.values()]).vocabulary.companions
    spelt = Counter(word.lower() for claim in dossier.claims.values() for word in keywords(claim.quotes[0].text))
    by_root = {found[0]: word for word, _ in reversed(spelt.most_common()) if (found := roots(word))}
    return [by_root[root] for root in companions if root in by_root]
