"""After the last round: is there anything to report, and what does it show?"""

from collections import Counter

from msgspec.structs import replace

from engine.analysts.base import EXCERPT_CHARS, Excerpt, Pick
from engine.analysts.registry import analyst_without_model
from engine.errors import RunFailed
from engine.playbooks.conclusions import with_playbooks
from engine.retrieval import closest_passages, excerpts_of
from engine.stages.rounds.merge import add_claims
from engine.stages.tools import Tools
from engine.text.passages import passages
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
        dossier = await with_nearest_evidence(dossier)
    notes = [note for note in dossier.notes if not is_about_an_earlier_draft(note)]
    dossier = replace(dossier, notes=(*notes, *unsupplied_sections(dossier)))
    return replace(dossier, analysis=with_playbooks(await tools.analyst.analyse(dossier), dossier))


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


async def with_nearest_evidence(dossier: Dossier) -> Dossier:
    """Gives a run with sources but no claims what text statistics find in them, or else the nearest passages."""
    sources = [source for source in dossier.sources.values() if not source.distrusted]
    analyst = analyst_without_model(dossier.run.options)
    for section in dossier.plan.sections:
        excerpts = [Excerpt(s.page, excerpts_of([s.page], section.question, EXCERPT_CHARS)[0]) for s in sources]
        reading = await analyst.pick_evidence(dossier, section, excerpts)
        dossier = add_claims(dossier, section.id, ((sources[pick.excerpt], pick) for pick in reading.picks))
    for source in sources[:3] if not dossier.claims else ():
        nearest = closest_passages(source.page, dossier.plan.question, 1) or passages(source.page.text)[:1]
        picks = ((source, Pick(0, p.start, p.end, p.text, polarity="neutral", weight=0.1)) for p in nearest)
        dossier = add_claims(dossier, dossier.plan.sections[0].id, picks)
    return dossier


def unsupplied_sections(dossier: Dossier) -> list[Note]:
    def supplied(section_id: str) -> bool:
        return any(dossier.sources[q.source].own for claim in dossier.claims_in(section_id) for q in claim.quotes)

    sections = dossier.plan.written if dossier.run.brief.sources else ()
    return [Note("missing", section.heading, section.id) for section in sections if not supplied(section.id)]
