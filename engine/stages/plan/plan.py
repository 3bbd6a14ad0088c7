"""Scouting and the plan."""

import asyncio
import re
from datetime import date, datetime

from msgspec.structs import replace

from engine.assets import asset_text
from engine.models.budget import SCOUTING_SEARCHES, budget_for
from engine.playbooks.choosing import adopt
from engine.playbooks.library import Library, library
from engine.reading.words import UNSPACED_RUN, fold, terms, word_count
from engine.report.inline import one_line
from engine.report.outline import OWN_WORDS
from engine.report.phrases import built_in_phrases, english_phrases, with_translations
from engine.search.base import Hit
from engine.stages.analyse.playbooks import take_steps_with_the_plan
from engine.stages.bench import Bench
from engine.stages.brief.brief import LANGUAGE_TAG, NeedsUser, ask_before_planning, with_answers
from engine.stages.rounds.queries import keywords
from store.records.brief import Brief, Depth
from store.records.dossier import Dossier
from store.records.events import Notice, PlanMade, SearchEnded, SearchStarted
from store.records.options import Options
from store.records.plan import Plan, Query, Section
from store.records.rounds import Search
from store.records.run import Run, Waiting
from store.records.usage import Usage

MOST_SECTIONS = 7
BROAD = 4  # Words: a question of no more is too open to plan from alone.
SCOUTED_HITS = 6


def blank_plan(run: Run) -> Plan:
    """Stands in until the plan is made, and fixes the run's date."""
    today = datetime.fromisoformat(run.created).astimezone().date()
    return Plan(run.brief.question, min(run.brief.before or today, today), run.brief.language or "en", "", "", (), ())


async def make_plan(dossier: Dossier, bench: Bench) -> Dossier:
    run, today = dossier.run, dossier.plan.today
    ask_before_planning(run, bench.web.searcher.paid)
    for warning in bench.web.searcher.warnings:
        bench.emit(Notice(warning, "warning"))
    known, scouted = library() if bench.caller else Library({}, {}), await scout(run.brief, today, bench)
    for fault in known.broken.values():
        bench.emit(Notice(f"A playbook was passed over. {fault}", "warning"))
    plan, questions = await bench.analyst.plan(run.brief, today, scouted)
    if questions and not run.brief.clarifications:
        if not run.options.yes:
            raise NeedsUser(Waiting("clarify", questions))
        run = replace(run, brief=with_answers(run.brief, questions, ()))
        for assumed in run.brief.clarifications:
            bench.emit(Notice(f"Assumed: {assumed.question} {assumed.answer}"))
    names = (run.brief.playbook,) if run.brief.playbook else plan.playbooks
    if plan.playbooks:  # Only now that it has chosen can the planner be told their methods.
        plan, _ = await bench.analyst.plan(replace(run.brief, playbook=",".join(names)), today, scouted)
    dossier = adopt(replace(dossier, run=run, plan=plan), names, known)
    plan = replace(dossier.plan, one_fact=plan.one_fact and not dossier.plan.playbooks)
    plan = replace(plan, depth=depth_of(plan, run.brief))
    plan = await with_phrases(settled(plan, run.brief, run.options, bench.web.searcher.most_per_search), bench)
    dossier = await take_steps_with_the_plan(replace(dossier, plan=plan), bench)
    bench.emit(PlanMade(dossier.plan))
    return dossier


def depth_of(plan: Plan, brief: Brief) -> Depth:
    return brief.depth or ("auto" if plan.one_fact else "standard")


async def scout(brief: Brief, today: date, bench: Bench) -> list[Hit]:
    words = set(re.findall(r"\w+", brief.question.lower()))
    cues = asset_text("words/recent.txt").split()
    recent = str(today.year) in words or any(
        c in words or (UNSPACED_RUN.match(c) and c in brief.question) for c in cues
    )
    if not recent and word_count(brief.question) > BROAD:
        return []

    async def look(query: Query) -> list[Hit]:
        bench.emit(SearchStarted(0, query))
        results = await bench.web.search(query.text, brief.language or "en")
        outcome = "useful" if results.hits else "no results" if results.answered else "error"
        bench.emit(SearchEnded(0, Search(query, outcome, 0, results.answered, results.errors)))  # type: ignore[arg-type]
        # Under a cut-off, an undated snippet may tell what happened later.
        return [hit for hit in results.hits if hit.published or not brief.before][:SCOUTED_HITS]

    subject = keywords(brief.question)
    queries = [Query("", text, "scout") for text in (subject, f"{subject} {today.year}")][:SCOUTING_SEARCHES]
    return list({hit.url: hit for hits in await asyncio.gather(*map(look, queries)) for hit in hits}.values())


def settled(plan: Plan, brief: Brief, options: Options, search: Usage) -> Plan:
    """A plan from a model or the user's editor, made safe to run, with its budget."""
    sections = tidy_sections(plan)
    ids = [section.id for section in sections]
    queries = [replace(q, text=one_line(q.text)[:300]) for q in plan.queries if q.section in ids and terms(q.text)]
    asked = {query.section for query in queries if query.purpose != "refute"}
    queries += (Query(section.id, keywords(section.question)) for section in sections if section.id not in asked)
    slug = re.findall("[a-z0-9]+", fold(plan.slug)) or re.findall("[a-z0-9]+", fold(keywords(plan.question)))
    plan = replace(
        plan,
        title=one_line(plan.title or plan.question)[:200],
        slug="-".join(slug[:6])[:60] or "report",
        language=plan.language if LANGUAGE_TAG.fullmatch(plan.language) else "en",
        sections=sections,
        queries=tuple(dict.fromkeys(queries)),
        hypotheses=tuple(dict.fromkeys(one_line(text)[:300] for text in plan.hypotheses if terms(text))),
        criteria=tuple(dict.fromkeys((*brief.criteria, *plan.criteria))) or ("Each sub-question has a source",),
    )
    return replace(plan, budget=budget_for(plan, brief, options, search))


def tidy_sections(plan: Plan) -> tuple[Section, ...]:
    """Each has a question, and an id and a heading of its own."""
    fixed = set(((built_in_phrases(plan.language) or english_phrases()) | plan.phrases).values())
    free_ids = (f"s{n}" for n in range(1, 999) if all(section.id != f"s{n}" for section in plan.sections))
    sections: list[Section] = []
    for section in plan.sections:
        question = one_line(section.question or section.heading)[:600]
        names = (
            one_line(name)[:120].strip("# ")
            for name in (section.heading, question, f"{question[:100]} ({len(sections) + 1})")
        )
        taken = fixed | {other.heading for other in sections}
        if terms(question) and all(question != other.question for other in sections):
            known = section.id and all(section.id != other.id for other in sections)
            heading = next(name for name in names if name and name not in taken)
            sections.append(Section(section.id if known else next(free_ids), heading, question, section.weight))
    return tuple(sections[:MOST_SECTIONS]) or (Section("s1", one_line(plan.question)[:120], plan.question[:600]),)


async def with_phrases(plan: Plan, bench: Bench) -> Plan:
    built_in = built_in_phrases(plan.language)
    own = {key: key.removeprefix(OWN_WORDS) for key in plan.phrases if key.startswith(OWN_WORDS)}
    keys = {f"own_{n}": key for n, key in enumerate(own) if plan.language[:2] != "en"}
    wanted = ({} if built_in else english_phrases()) | {short: own[key] for short, key in keys.items()}
    translated = await bench.analyst.translate(wanted, plan.language) if wanted else {}
    own |= {key: translated[short] for short, key in keys.items() if translated.get(short, "").strip()}
    if not (phrases := built_in or translated):
        bench.emit(Notice(f"Headings in '{plan.language}' need a model, so they are in English.", "warning"))
    return replace(plan, phrases=with_translations(phrases) | own)


def await_approval(dossier: Dossier) -> None:
    if dossier.run.options.edit_plan and not dossier.agenda.approved and not dossier.rounds:
        raise NeedsUser(Waiting("plan"))
