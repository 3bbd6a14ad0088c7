"""After a round: what is answered, and what to search for next."""

from itertools import zip_longest

from engine.analysts.base import Reflection
from engine.analysts.statistics.pick.focus import Focus, focus_of
from engine.analysts.statistics.pick.leads import PROMISING, Lead, LeadSource, findings_in, lead_to, leads_in
from engine.analysts.statistics.pick.scoring import Scorer
from engine.analysts.statistics.pick.subjects import entry_for
from engine.analysts.statistics.reflect.angles import new_angles
from engine.analysts.statistics.reflect.links import links_to_follow
from engine.text.facets import sharing_with
from engine.text.keywords import query_of
from engine.text.language import wording
from engine.text.names import mentions
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.plan import Query, Section

ANSWERING = 0.3
SETTLING = 0.7  # For one fact, which a single quote has to give.
QUERIES_A_SECTION = 3


def reflect(dossier: Dossier) -> Reflection:
    plan, pages = dossier.plan, [source.page for source in dossier.sources.values()]
    answered, missing = set(), {}
    queries: list[Query] = []
    scorers: dict[str, Scorer] = {}
    made = {_gist(search.query.text) for search in dossier.searches}
    for section in plan.sections:
        focus, findings = focus_of(plan, section, pages), findings_in(dossier, section)
        own = [option for option in focus.options if mentions(section.question, option)] or focus.options
        if lacking := tuple(option for option in own if not any(finding.option == option for finding in findings)):
            missing[section.id] = lacking
        leads = _open_leads(dossier, findings, focus)
        if not lacking and _is_answered(dossier, findings, focus, leads):
            answered.add(section.id)

        if (subject := sharing_with(plan, section)[0].id) not in scorers:
            scorers[subject] = Scorer(focus, pages)
        wanted = _next_queries(dossier, section, scorers[subject], findings, leads, made)
        if not dossier.challenged and section is plan.sections[0]:
            wanted.insert(min(len(wanted), QUERIES_A_SECTION - 1), _query_against(section, focus, plan.language))
        fresh: dict[frozenset[str], Query] = {}
        for query in wanted:
            if (gist := _gist(query.text)) and gist not in made:
                fresh.setdefault(gist, query)
        # Sections that share a subject take different angles on it.
        taken = list(fresh)[: None if section is plan.sections[-1] else QUERIES_A_SECTION]
        made.update(taken)
        queries += (fresh[gist] for gist in taken)
    return Reflection(frozenset(answered), tuple(queries), missing)


def _gist(query: str) -> frozenset[str]:
    return frozenset(roots(query))


def _query_against(section: Section, focus: Focus, language: str) -> Query:
    subject = query_of(*focus.options, *focus.names[:2], *focus.words[:4], most=20) or section.heading
    return Query(
        section.id, f"{subject} {wording('en' if section.question.isascii() else language, 'refute')}", "refute"
    )


def _is_answered(dossier: Dossier, findings: list[LeadSource], focus: Focus, leads: list[Lead]) -> bool:
    best = max((finding.weight for finding in findings), default=0)
    if focus.thesis and all(claim.polarity == "neutral" for claim in dossier.claims.values()):
        return False  # Quotes on its subject do not settle a thesis.
    last_round = len(dossier.rounds) >= dossier.plan.budget.rounds
    if last_round or not findings:
        return best >= ANSWERING
    if focus.one_fact:
        return best >= SETTLING and not leads
    # A broad question is not settled before it has been asked in the sources' own words.
    return best >= ANSWERING and len(dossier.rounds) > 1 and _is_ample(dossier, findings, focus)


def _is_ample(dossier: Dossier, findings: list[LeadSource], focus: Focus) -> bool:
    """The last round brought few of the best quotes, so another would hardly improve on them."""
    earlier = {
        dossier.sources[n].page.url for past in dossier.rounds[:-1] for read in past.read_for.values() for n in read
    }
    for option in focus.options or ("",):
        best = sorted((f for f in findings if f.option == option or not option), key=lambda f: -f.weight)[:8]
        if 2 * sum(finding.page.url in earlier for finding in best) < len(best):
            return False
    return True


def _open_leads(dossier: Dossier, findings: list[LeadSource], focus: Focus) -> list[Lead]:
    """The promising names that were neither searched for nor reached."""
    every = leads_in(findings, focus)
    searched = [search.query.text for search in dossier.searches if search.query.purpose == "lead"]
    leads = [
        lead
        for lead in every
        if not any(mentions(text, lead.name) for text in searched)
        and not any(entry_for(finding.page, lead.name) >= 0.75 for finding in findings)
    ]
    if not (focus.one_fact and focus.roles):
        return [lead for lead in leads if lead.strength >= PROMISING]
    # A question about someone's founder or father is open until a page on such a person is read.
    reached = (lead_to(finding.page, every) for finding in findings)
    settled = {lead.found_in.option for lead in reached if lead and lead.strength >= PROMISING}
    return [lead for lead in leads if lead.found_in.option not in settled or lead.strength > 0.75]


def _next_queries(
    dossier: Dossier,
    section: Section,
    scorer: Scorer,
    findings: list[LeadSource],
    leads: list[Lead],
    made: set[frozenset[str]],
) -> list[Query]:
    focus, pages = scorer.focus, [source.page for source in dossier.sources.values()]
    named = [Query(section.id, lead.query(focus), "lead") for lead in leads]
    texts = {_gist(text): text for text in new_angles(dossier, section, scorer, findings)}
    angles = [Query(section.id, text, "gap") for gist, text in texts.items() if gist not in made]
    links = [Query(section.id, url, "lead") for url in links_to_follow(findings, scorer, pages)[:2]]
    told = [lead for past in dossier.rounds[-1:] for lead in past.leads if lead.section == section.id]
    if focus.one_fact:
        return [*named, *angles[:1], *links[:1], *angles[1:], *told]
    turns = zip_longest(angles[1:], links, named)
    return [*angles[:1], *(query for turn in turns for query in turn if query), *told]
