"""Which queries a round makes, and how a failed one is reworded."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from engine.analysts.constraints import with_constraints
from engine.models.budget import effort_for, queries_a_round
from engine.report.inline import one_line
from engine.text.keywords import search_words
from engine.text.language import wording
from engine.text.names import mentions
from engine.text.words import terms
from store.records.dossier import Dossier
from store.records.plan import Plan, Query, Section
from store.records.rounds import Search


def gist(text: str) -> frozenset[str]:
    """A text's set of terms. Two queries with the same set are a repeat."""
    return frozenset(terms(text))


def queries_for_round(dossier: Dossier) -> list[Query]:
    """The next round's queries, the user's first. Counter-evidence is sought from round two on, or in the only one."""
    plan, options, agenda = dossier.plan, dossier.run.options, dossier.agenda
    opening = len(dossier.rounds) < agenda.first_round
    proposed = plan.queries if opening else dossier.rounds[-1].next_queries
    seen = set() if opening else {gist(search.query.text) for search in dossier.searches}
    owed = (*agenda.queries, *(() if opening else held_back(dossier)))
    fresh = unrepeated((*owed, *proposed), seen, owed)
    ordered, refuting = fresh[: len(agenda.queries)], [query for query in fresh if query.purpose == "refute"]

    usable = [query for query in fresh[len(agenda.queries) :] if not (opening and query.purpose == "refute")]
    if (chosen := by_section(usable, dossier)) and not opening and options.model != "none":
        # The planner's doubt is about the whole answer, so one from a later reflection does not stand in for it.
        ids = {section.id for section in plan.sections}
        ordered += unrepeated((q for q in plan.queries if q.purpose == "refute" and q.section in ids), seen)
    ordered += chosen

    most = max(queries_a_round(plan, options), len(agenda.queries) + 1)  # None of the user's is dropped.
    room = max(0, min(most, plan.budget.queries - dossier.planned_searches))
    last = len(dossier.rounds) + 1 >= plan.budget.rounds
    sought = dossier.challenged or any(query.purpose == "refute" for query in ordered[:room])
    if room and not sought and (last or not opening):
        kept = ordered[: room - 1]
        for displaced in ordered[room - 1 : room]:
            kept = with_options_of(displaced, kept, plan)
        return [*kept, refuting[0] if refuting else counter_query(plan)]
    return ordered[:room]


def held_back(dossier: Dossier) -> list[Query]:
    """The researchers' own queries that were kept private, if the user can be asked. Nobody is asked in mid-round."""
    options, searches = dossier.run.options, dossier.rounds[-1].searches
    held = [each.query for each in searches if each.further and each.private]
    return [query for query in held if options.attended and not options.yes and query.text not in dossier.agenda.shown]


def by_section(queries: Sequence[Query], dossier: Dossier) -> list[Query]:
    """Orders the queries so that the open sections take turns, least covered first."""
    plan, options, cover = dossier.plan, dossier.run.options, dossier.coverage
    still_open = [each.id for each in plan.sections if each.id not in cover or not cover[each.id].sufficient]
    still_open.sort(key=lambda id: cover[id].percent if id in cover else 0)
    breadth = effort_for(plan, options).queries if plan.depth != "auto" else queries_a_round(plan, options)
    if plan.one_fact:  # A lead reads only a page or two, so all may be followed at once.
        breadth = max(breadth, sum(query.purpose == "lead" for query in queries))
    turns = zip_longest(*([query for query in queries if query.section == id][:breadth] for id in still_open))
    return [query for turn in turns for query in turn if query]


def with_options_of(displaced: Query, kept: list[Query], plan: Plan) -> list[Query]:
    """Moves the options that only the displaced query named into a query that differs from it in nothing else."""
    own = [query for query in kept if query.section == displaced.section and query.purpose == "first"]
    named = [option for option in plan.options if mentions(displaced.text, option)]
    lost = [option for option in named if not any(mentions(query.text, option) for query in own)]
    twins = [query for query in own if gist(query.text) ^ gist(displaced.text) <= gist(" ".join(plan.options))]
    return [replace(query, text=" ".join([*lost, query.text])) if query in twins[-1:] else query for query in kept]


def unrepeated(queries: Iterable[Query], seen: set[frozenset[str]], always: Iterable[Query] = ()) -> list[Query]:
    kept, always = [], set(always)
    for query in queries:
        if query in always or (gist(query.text) and gist(query.text) not in seen):
            seen.add(gist(query.text))
            kept.append(replace(query, text=one_line(query.text)[:300]))
    return kept


def counter_query(plan: Plan) -> Query:
    doubts = wording(plan.language, "refute")
    return Query(plan.sections[0].id, f"{search_words(plan.question, 6)} {doubts}", "refute")


def reworded(search: Search, section: Section, plan: Plan) -> Query | None:
    """A failed query's retry: broader for no results, in the section's words if off topic, or from a new angle."""
    query, outcome = search.query, search.outcome
    words = search_words(query.text).split()
    if outcome == "withheld":
        text = " ".join(word for word in query.text.split() if word not in search.private)
    elif outcome == "no results":
        text = " ".join(words[: max(1, len(words) // 2)])
    elif outcome == "off topic":
        text = search_words(section.question)
    elif outcome == "known":
        angle = next((topic for topic in plan.topics if not gist(topic) <= gist(query.text)), "")
        text = f"{' '.join(words[:3])} {angle}" if angle else query.text
    else:
        return None
    return with_constraints(Query(query.section, text, "retry"), plan) if gist(text) else None
