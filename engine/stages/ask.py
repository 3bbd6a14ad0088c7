"""A question to the stored sources of one run, of a collection, or of all. Nothing is searched for or downloaded."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.base import FoundAt
from engine.analysts.editing import SourcedAnswer, Turn
from engine.report.citing import with_grounds
from engine.report.frame import answer_headings
from engine.report.inline import one_line
from engine.report.phrases import built_in_phrases, with_translations
from engine.report.tree import Block, heading, item_list, paragraph
from engine.retrieval import Ranker, search_stored
from engine.search.collection import update
from engine.search.providers.library import off_loop
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.revise.versions import researched
from engine.stages.rounds.tiers import tier_of
from engine.stages.tools import Tools
from engine.stages.write.write import with_draft
from engine.text.keywords import keywords
from engine.text.language import language_of
from engine.text.words import fold
from store.collections import documents_in, find_collection, pages_in
from store.database import Database, local_day
from store.dossiers import load_dossier, load_plan
from store.history import conversation_runs
from store.library import fetched_at, is_supplied, pages_read, stored_id
from store.records.analysis import Analysis, Gap
from store.records.collection import Collection
from store.records.dossier import Dossier
from store.records.events import FolderIndexed, PlanMade
from store.records.evidence import Claim, Source
from store.records.plan import Section
from store.records.run import Run
from store.reports import load_report
from store.runs import find_run, list_runs

SECTION = "s1"
TURNS_SEEN, TITLES_SEEN = 4, 20
PAGES_READ = 12


def subject_of(db: Database, run: Run) -> Run | Collection | None:
    """What a question is about; None stands for all runs. Asking about an answer continues its conversation."""
    if run.collection:
        return find_collection(db, run.collection)
    return None if run.kind == "ask" and not run.parent else researched(db, run)


async def follow_collection(dossier: Dossier, tools: Tools) -> Dossier:
    """Reads what has changed on the disk, and notes what could not be read."""
    run = dossier.run

    def progress(folder: str, done: int, total: int) -> None:
        if done < total:
            tools.emit(FolderIndexed(folder, done, total))

    contents = await update(tools.journal.db, run.collection, run.options, run.brief.question, progress)
    return replace(dossier, folders=(contents.survey,))


async def write_answer(dossier: Dossier, tools: Tools) -> Dossier:
    db, run, analyst = tools.journal.db, dossier.run, tools.analyst
    about = load_dossier(db, find_run(db, run.parent)) if run.parent else None
    dossier = await follow_collection(dossier, tools) if run.collection else dossier
    stored = [source for source in about.sources.values() if not source.distrusted] if about else []
    titles = [source.page.title for source in stored] or subjects_in(db, run.collection)
    restated = await analyst.restate(dossier, earlier_turns(db, run), titles)
    dossier = with_plan(dossier, restated.question, about)
    tools.emit(PlanMade(dossier.plan))
    sources, found_at = stored, FoundAt()
    if not about or len(stored) > PAGES_READ:
        sources, found_at = await off_loop(
            db, lambda db: closest_sources(db, tools.ranker, restated.words, stored, dossier)
        )
    dossier = replace(dossier, sources={source.number: source for source in sources}, claims={}, notes=())
    return with_answer(dossier, await analyst.answer(dossier, restated.words, found_at) if sources else SourcedAnswer())


def subjects_in(db: Database, collection: str) -> list[str]:
    """Some titles from the collection or, with none, the latest questions."""
    if collection:
        return [each.title for each in documents_in(db, collection, TITLES_SEEN)]
    return [each.brief.question for each in list_runs(db, limit=TITLES_SEEN) if each.kind == "research"]


def earlier_turns(db: Database, run: Run) -> list[Turn]:
    turns = []
    earlier = [each for each in conversation_runs(db, run.parent, run.collection) if each.report and each.id != run.id]
    for each in earlier[-TURNS_SEEN:]:
        if (report := load_report(db, each.id)) and (plan := load_plan(db, each.id)):
            said = " ".join(statement.text for statement in report.check.statements if statement.citations)
            turns.append(Turn(plan.question, said or "It is not in these sources."))
    return turns


def with_plan(dossier: Dossier, question: str, about: Dossier | None) -> Dossier:
    language, title = language_of(dossier.run.brief.question), one_line(dossier.run.brief.question)[:200]
    known = about.plan.phrases if about and about.plan.language == language else {}
    words = [word for word in map(fold, keywords(question)) if word.isascii() and word.isalnum()]
    plan = replace(
        dossier.plan,
        question=question,
        language=language,
        title=title,
        slug="-".join(["answer", *words[:5]])[:60],
        sections=(Section(SECTION, title, question),),
        one_fact=True,
        phrases=with_translations(built_in_phrases(language) or known, language),
    )
    return replace(dossier, plan=plan, run=replace(dossier.run, stop_reason="covered"))


def closest_sources(
    db: Database, ranker: Ranker, question: str, stored: Sequence[Source], dossier: Dossier
) -> tuple[list[Source], FoundAt]:
    """The best few of a run's sources or, given none, of the collection or of all runs; and where in them to look."""
    collection = dossier.run.collection
    known = {id: source for source in stored if (id := stored_id(db, source.page))}
    found = search_stored(
        db, ranker, question, list(known) or (pages_in(db, collection) if collection else pages_read(db))
    )
    best = list(dict.fromkeys(each.page for each in found.ranked))[:PAGES_READ]
    sources = []
    for number, (id, page) in enumerate(((found.ids[n], found.pages[n]) for n in best), 1):
        own = page.url.startswith("file:") or is_supplied(db, id)
        accessed = local_day(fetched_at(db, id))
        tier, note = tier_of(page, dossier.plan, own=own, paper=False)
        sources.append(known.get(id) or Source(number, page, tier, accessed, note, own))
    starts = ((best.index(each.page), each.stretch.start) for each in found.ranked[:40] if each.page in best)
    return sources, frozenset(starts)


def with_answer(dossier: Dossier, answer: SourcedAnswer) -> Dossier:
    written = [resting_on(each.markup, each.quotes, inference=each.inference) for each in answer.sentences]
    items = [sentences for sentences, _ in written]
    prose: Block = (
        item_list(items) if answer.quoted and len(items) > 1 else paragraph([s for item in items for s in item])
    )
    first, *closing = (heading(2, title) for title in answer_headings(dossier.plan))
    grounds = [each for _, own in written for each in own]
    claims = [Claim(f"c{n}", SECTION, each.text, each.quotes) for n, each in enumerate(grounds, 1)]
    gaps = (Gap(answer.missing),) if answer.missing and items else ()
    analysis = Analysis(gaps=gaps, answered=answer.answered)
    dossier = replace(with_grounds(dossier, grounds), claims={c.id: c for c in claims}, analysis=analysis)
    return with_draft(dossier, as_saved([heading(1, dossier.plan.title), first, prose, *closing]))
