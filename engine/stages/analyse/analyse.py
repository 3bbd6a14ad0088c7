"""After the last round: is there anything to report, and what does it show?"""

from collections import Counter
from functools import partial

from msgspec.structs import replace

from engine.analysts.base import NEAREST_SHOWN, Pick
from engine.analysts.registry import analyst_without_model
from engine.errors import RunFailed
from engine.playbooks.conclusions import with_playbooks
from engine.reading.stopping import on_thread
from engine.retrieval import Ranker
from engine.stages.analyse.disagreement import with_disagreements
from engine.stages.analyse.unanswered import with_what_was_found_instead
from engine.stages.rounds.merge import add_claims
from engine.stages.tools import Tools
from store.records.dossier import Dossier
from store.records.events import Notice
from store.records.evidence import Note
from store.records.rounds import CUT_SHORT


async def analyse(dossier: Dossier, tools: Tools) -> Dossier:
    if not dossier.sources:
        raise RunFailed(f"No source could be read, so there is no report. {why_nothing_was_read(dossier)}")
    if not any(cover.sufficient or cover.answered for cover in dossier.coverage.values()):
        tools.emit(Notice("No sub-question is fully answered. Try a narrower question, or add a source.", "warning"))
    if not dossier.claims:
        dossier = await on_thread(partial(with_nearest_passages, dossier, tools.ranker))
    notes = [note for note in dossier.notes if not is_about_an_earlier_draft(note)]
    dossier = replace(dossier, notes=(*notes, *unsupplied_sections(dossier)))
    if dossier.has_evidence:
        dossier = replace(dossier, analysis=with_playbooks(await tools.analyst.analyse(dossier), dossier))
    else:
        dossier = replace(dossier, analysis=await analyst_without_model(dossier.run.options).analyse(dossier))
    return await on_thread(lambda: with_disagreements(with_what_was_found_instead(dossier), tools.ranker))


def is_about_an_earlier_draft(note: Note) -> bool:
    unsupplied = note.kind == "missing" and bool(note.section)
    fell_back = note.kind == "fallback" and note.text not in ("plan", "translate", "read", "reflect")
    return unsupplied or fell_back or note.kind in ("struck", "kept")


def why_nothing_was_read(dossier: Dossier) -> str:
    unread = [note.text for note in dossier.notes if note.kind == "missing"]
    unread += (f"{skip.title} ({skip.reason})" for each in dossier.folders for skip in (*each.unread, *each.left_out))
    skips = Counter(skip.reason for round in dossier.rounds for skip in round.skipped)
    errors = dict.fromkeys(error.rstrip(".") for search in dossier.searches for error in search.errors)
    if dossier.run.stop_reason in CUT_SHORT:
        return f"The research was stopped first ({dossier.run.stop_reason}); resume it, or allow it more."
    if unread:
        return f"These could not be used: {'; '.join(unread[:3])}."
    if skips:
        return f"The pages were skipped: {'; '.join(f'{why} ({count})' for why, count in skips.most_common(3))}."
    if errors and not any(search.providers for search in dossier.searches):
        return f"Every search failed ({'; '.join(list(errors)[:3])}). Check the network, or use --search or --source."
    return "The searches found nothing on the subject. Reword the question, or use --search or --source."


def with_nearest_passages(dossier: Dossier, ranker: Ranker) -> Dossier:
    """With a source read, the report is never empty: it has the nearest passages, as such."""
    sources, question = [source for source in dossier.sources.values() if not source.distrusted], dossier.plan.question
    best = dict.fromkeys(each.page for each in ranker.rank(question, [source.page for source in sources]))
    picks = (
        (sources[n], Pick(0, passage.start, passage.end, passage.text, polarity="neutral", weight=0.1))
        for n in list(best)[:NEAREST_SHOWN]
        for passage, _ in ranker.closest(question, sources[n].page, 1)
    )
    return add_claims(dossier, dossier.plan.sections[0].id, picks)


def unsupplied_sections(dossier: Dossier) -> list[Note]:
    def supplied(section_id: str) -> bool:
        return any(dossier.sources[q.source].own for claim in dossier.claims_in(section_id) for q in claim.quotes)

    sections = dossier.plan.written if dossier.run.brief.sources else ()
    return [Note("missing", section.heading, section.id) for section in sections if not supplied(section.id)]
