"""After a round: what is answered, and what to search for next."""

from engine.analysts.base import Reflection
from engine.analysts.statistics.facets import facet_of
from engine.analysts.statistics.focus import Focus, focus_of
from engine.analysts.statistics.keywords import keywords, query_of, unique
from engine.analysts.statistics.language import wording, written_in
from engine.analysts.statistics.leads import PROMISING, Finding, Lead, findings_in, leads_in
from engine.analysts.statistics.names import likeness, mentions
from engine.reading.words import fold, roots
from store.records.dossier import Dossier
from store.records.plan import Query, Section

ANSWERING = 0.35
LEADS_TO_FOLLOW = 2  # For each option.


def reflect(dossier: Dossier) -> Reflection:
    answered, missing = set(), {}
    queries: list[Query] = []
    made = {fold(search.query.text) for search in dossier.searches}
    refuted = any(search.query.purpose == "refute" for search in dossier.searches)
    for section in dossier.plan.sections:
        focus = focus_of(dossier.plan, section)
        findings = findings_in(dossier, section.id)
        lacking = [option for option in focus.options if not any(f.option == option for f in findings)]
        leads = _open_leads(dossier, findings, focus)
        promising = [lead for lead in leads if lead.strength >= PROMISING]
        followed = sum(s.query.purpose == "lead" and s.query.section == section.id for s in dossier.searches)
        waiting = promising and followed < LEADS_TO_FOLLOW * max(1, len(focus.options)) * (2 if focus.one_fact else 1)
        if any(finding.weight >= ANSWERING for finding in findings) and not lacking and not waiting:
            answered.add(section.id)
        if lacking:
            missing[section.id] = tuple(lacking)

        subject = _subject(focus, section)
        urgent = [Query(section.id, query_of(option, *focus.words[:2]), "gap") for option in lacking]
        urgent += (Query(section.id, lead.query(focus), "lead") for lead in promising)
        later = [Query(section.id, text, "gap") for text in _new_angles(focus, findings, subject)]
        later += (Query(section.id, lead.query(focus), "lead") for lead in leads if focus.one_fact)
        later += (lead for round in dossier.rounds[-1:] for lead in round.leads if lead.section == section.id)
        wanted = [query for query in (*urgent, *later) if query.text and fold(query.text) not in made]
        if not refuted:
            against = query_of(*focus.options, subject, wording(written_in(subject), "refute"), most=24)
            wanted.insert(min(len(wanted), max(1, len(focus.options)), 2), Query(section.id, against, "refute"))
        first: dict[str, Query] = {}
        for query in wanted:
            first.setdefault(fold(query.text), query)
        queries += first.values()
    return Reflection(frozenset(answered), tuple(queries), missing)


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


def _new_angles(focus: Focus, findings: list[Finding], subject: str) -> list[str]:
    """The question in the sources' own words, then in fewer words."""
    angles = []
    for option in focus.options or ("",):
        own = [finding for finding in findings if finding.option == option or not option]
        if not focus.one_fact and (words := _vocabulary(own, focus)):
            angles.append(query_of(option or " ".join(focus.names[:1]), *focus.words[:2], *words))
    rare = sorted(focus.words, key=lambda word: -len(word))
    for fewer in (subject, " ".join(rare[:2]), " ".join(rare[2:5])):
        angles += (query_of(name, fewer) for name in focus.options or focus.names[:1] or ("",) if fewer)
    return unique(angles)


def _vocabulary(findings: list[Finding], focus: Focus) -> list[str]:
    known = set(focus.weights) | set(roots(" ".join(focus.options)))
    seen: dict[str, list[tuple[str, float]]] = {}
    for finding in findings:
        for word in keywords(finding.text):
            if (found := roots(word)) and found[0] not in known and not word.isdigit():
                seen.setdefault(found[0], []).append((word, finding.weight))
    ranked = sorted(seen.values(), key=lambda uses: -sum(weight for _, weight in uses) * min(len(uses[0][0]), 7))
    return [uses[0][0] for uses in ranked if len(uses) > 1][:3]
