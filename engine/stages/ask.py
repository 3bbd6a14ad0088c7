"""A question to the stored sources of one run, or of all. Nothing is searched for or downloaded."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from engine.analysts.editor import editor_for
from engine.analysts.editor.base import Answer, Turn
from engine.analysts.statistics.text.keywords import keywords
from engine.analysts.statistics.text.language import language_of
from engine.errors import BadInput
from engine.home import data_folder
from engine.jobs.control import create_run
from engine.jobs.job import Job
from engine.models.budget import ceiling_after
from engine.reading.ranking import closest_passages
from engine.reading.words import fold, roots
from engine.report.citing import with_grounds
from engine.report.frame import answer_headings
from engine.report.inline import one_line
from engine.report.phrases import built_in_phrases, with_translations
from engine.report.tree import Block, heading, item_list, paragraph
from engine.settings import load_options
from engine.stages.bench import Bench
from engine.stages.brief.brief import with_caps
from engine.stages.review.gate import gate_draft
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.revise.versions import researched
from engine.stages.rounds.tiers import tier_of
from engine.stages.write.write import draft_of, with_draft
from store.database import Database
from store.dossiers import load_dossier, load_plan
from store.journal import spent_in_all
from store.library import fetched_at, load_page, search_pages
from store.records.analysis import Analysis, Gap
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.events import PlanMade
from store.records.evidence import Claim, Source
from store.records.options import Options
from store.records.plan import Section
from store.records.run import FINISHED, Run
from store.reports import load_report
from store.runs import answers_about, find_run, list_runs, update_run

SECTION = "s1"
TURNS_SEEN = 4
PAGES_READ = 12


def start_ask(
    db: Database,
    question: str,
    about: Run | None,
    options: Options | None = None,
    *,
    max_cost: float | None = None,
    max_tokens: int | None = None,
) -> Run:
    """A queued run. Its answer is saved in Footnote's own folder, unless `options.out` names a file.

    It counts against the caps of the run that it is about, and the caps given here replace those.
    """
    about = about and subject_of(db, about)
    if about and not ((dossier := load_dossier(db, about)) and dossier.sources):
        raise BadInput(f"Run {about.id} has read no source yet, so there is nothing to ask. Wait for it, or ask `all`.")
    if options is None:
        options = replace(about.options, out="") if about else load_options()
    (folder := data_folder() / "answers").mkdir(parents=True, exist_ok=True, mode=0o700)
    options = replace(options, folder=str(folder), vault="", search=("none",), interview=False, edit_plan=False)
    if about is None:
        return create_run(db, with_caps(Brief(question), max_cost, max_tokens), options, "ask")
    capped = with_caps(about.brief, max_cost, max_tokens)
    ceiling_after(capped, spent_in_all(db, about.id), options)
    brief = Brief(question, before=capped.before, max_cost=capped.max_cost, max_tokens=capped.max_tokens)
    run = create_run(db, brief, options, "ask", about.id)
    if capped != about.brief and about.status in FINISHED:
        update_run(db, about.id, brief=capped)
    return run


def subject_of(db: Database, run: Run) -> Run | None:
    """To ask about an answer is to go on with its conversation."""
    return None if run.kind == "ask" and not run.parent else researched(db, run)


def conversation(db: Database, about: Run | None) -> list[Run]:
    """The answers about a run, or about all runs, oldest first."""
    about = about and subject_of(db, about)
    return answers_about(db, about.id if about else None)


async def ask(job: Job) -> None:
    await job.step("write", write_answer)
    await job.step("gates", gate_draft)
    job.deliver(draft_of(job.dossier))


async def write_answer(dossier: Dossier, bench: Bench) -> Dossier:
    db, run, editor = bench.journal.db, dossier.run, editor_for(bench)
    about = load_dossier(db, find_run(db, run.parent)) if run.parent else None
    stored = [source for source in about.sources.values() if not source.distrusted] if about else []
    titles = [source.page.title for source in stored] or [
        each.brief.question for each in list_runs(db, limit=20) if each.kind == "research"
    ]
    restated = await editor.restate(dossier, earlier_turns(db, run, about), titles)
    dossier = with_plan(dossier, restated.question, about)
    bench.emit(PlanMade(dossier.plan))
    sources = closest_sources(stored, restated.words) if about else library_sources(db, restated.words, dossier)
    dossier = replace(dossier, sources={source.number: source for source in sources}, claims={}, notes=())
    return with_answer(dossier, await editor.answer(dossier, restated.words) if sources else Answer())


def earlier_turns(db: Database, run: Run, about: Dossier | None) -> list[Turn]:
    turns = []
    earlier = [each for each in conversation(db, about.run if about else None) if each.id != run.id]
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
        phrases=with_translations(built_in_phrases(language) or known),
    )
    return replace(dossier, plan=plan, run=replace(dossier.run, stop_reason="covered"))


def closest_sources(sources: Sequence[Source], words: str) -> list[Source]:
    wanted = set(roots(words))

    def closeness(source: Source) -> int:
        near = closest_passages(source.page, words, 3)
        return sum(
            len(wanted.intersection(roots(" ".join([p.text, *p.headings, source.page.title])))) ** 2 for p in near
        )

    return sorted(sources, key=closeness, reverse=True)[:PAGES_READ]


def library_sources(db: Database, words: str, dossier: Dossier) -> list[Source]:
    sources = []
    for number, page_id in enumerate(search_pages(db, " ".join(keywords(words)), PAGES_READ), 1):
        page = load_page(db, page_id)
        own = page.url.startswith("file:")
        accessed = datetime.fromisoformat(fetched_at(db, page_id)).astimezone().date().isoformat()
        tier, note = tier_of(page, dossier.plan, own=own, paper=False)
        sources.append(Source(number, page, tier, accessed, note, own))
    return sources


def with_answer(dossier: Dossier, answer: Answer) -> Dossier:
    written = [resting_on(each.markup, each.quotes, inference=each.inference) for each in answer.sentences]
    items = [sentences for sentences, _ in written]
    prose: Block = (
        item_list(items) if answer.quoted and len(items) > 1 else paragraph([s for item in items for s in item])
    )
    first, *closing = (heading(2, title) for title in answer_headings(dossier.plan))
    grounds = [each for _, own in written for each in own]
    claims = [Claim(f"c{n}", SECTION, each.text, each.quotes) for n, each in enumerate(grounds, 1)]
    gaps = (Gap(answer.missing),) if answer.missing and items else ()
    dossier = replace(with_grounds(dossier, grounds), claims={c.id: c for c in claims}, analysis=Analysis(gaps=gaps))
    return with_draft(dossier, as_saved([heading(1, dossier.plan.title), first, prose, *closing]))
