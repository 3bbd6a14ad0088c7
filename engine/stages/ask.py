"""A question to the stored sources of one run, or of all. Nothing is searched for or downloaded."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from engine.analysts.editing import SourcedAnswer, Turn
from engine.report.citing import with_grounds
from engine.report.frame import answer_headings
from engine.report.inline import one_line
from engine.report.phrases import built_in_phrases, with_translations
from engine.report.tree import Block, heading, item_list, paragraph
from engine.retrieval import closest_passages
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.revise.versions import researched
from engine.stages.rounds.tiers import tier_of
from engine.stages.tools import Tools
from engine.stages.write.write import with_draft
from engine.text.keywords import keywords
from engine.text.language import language_of
from engine.text.words import fold, roots
from store.database import Database
from store.dossiers import load_dossier, load_plan
from store.library import fetched_at, load_page, search_pages
from store.records.analysis import Analysis, Gap
from store.records.dossier import Dossier
from store.records.events import PlanMade
from store.records.evidence import Claim, Source
from store.records.plan import Section
from store.records.run import Run
from store.reports import load_report
from store.runs import answers_about, find_run, list_runs

SECTION = "s1"
TURNS_SEEN = 4
PAGES_READ = 12


def subject_of(db: Database, run: Run) -> Run | None:
    """The run that a question is about, or None for all runs. Asking about an answer continues its conversation."""
    return None if run.kind == "ask" and not run.parent else researched(db, run)


def conversation(db: Database, about: Run | None) -> list[Run]:
    """The answers about a run, or about all runs, oldest first."""
    about = about and subject_of(db, about)
    return answers_about(db, about.id if about else None)


async def write_answer(dossier: Dossier, tools: Tools) -> Dossier:
    db, run, analyst = tools.journal.db, dossier.run, tools.analyst
    about = load_dossier(db, find_run(db, run.parent)) if run.parent else None
    stored = [source for source in about.sources.values() if not source.distrusted] if about else []
    titles = [source.page.title for source in stored] or [
        each.brief.question for each in list_runs(db, limit=20) if each.kind == "research"
    ]
    restated = await analyst.restate(dossier, earlier_turns(db, run, about), titles)
    dossier = with_plan(dossier, restated.question, about)
    tools.emit(PlanMade(dossier.plan))
    sources = closest_sources(stored, restated.words) if about else library_sources(db, restated.words, dossier)
    dossier = replace(dossier, sources={source.number: source for source in sources}, claims={}, notes=())
    return with_answer(dossier, await analyst.answer(dossier, restated.words) if sources else SourcedAnswer())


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
    dossier = replace(with_grounds(dossier, grounds), claims={c.id: c for c in claims}, analysis=Analysis(gaps=gaps))
    return with_draft(dossier, as_saved([heading(1, dossier.plan.title), first, prose, *closing]))
