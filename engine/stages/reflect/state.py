"""The research state, kept from each reflection and completed from the run's other records."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.analysts.base import Reflection
from engine.report.inline import one_line
from store.records.analysis import Analysis
from store.records.dossier import Dossier
from store.records.review import Criterion
from store.records.state import Candidate, Doubt, Reframed, Rejected, ResearchState

FRUITLESS = {"no results": "no results", "off topic": "the results were off topic", "known": "only known sources"}


def with_reflection(dossier: Dossier, reflection: Reflection) -> Dossier:
    """Stores a reflection in the research state. Only the first doubt of the frame counts, so a run cannot wander."""
    state, wrong = dossier.state, reflection.wrong_frame
    criteria = (
        Criterion(text, "met" if number in reflection.criteria_met else "open")
        for number, text in enumerate(dossier.plan.criteria, 1)
    )
    candidates = (
        Candidate(one_line(text)[:400], reflection.missing.get(section, ()))
        for section, text in reflection.so_far.items()
        if text.strip()
    )
    dead_ends = (Rejected(one_line(r.direction)[:200], one_line(r.reason)[:200]) for r in reflection.dead_ends[:3])
    heard = any(frame.by == "engine" for frame in state.frames)
    frames = (*state.frames, Reframed(wrong)) if wrong and wrong.frame.strip() and not heard else state.frames
    rejected = tuple(dict.fromkeys((*state.rejected, *dead_ends)))
    return replace(dossier, state=ResearchState(tuple(criteria), tuple(candidates), rejected, (), frames))


def research_state(dossier: Dossier) -> ResearchState:
    """The research state as the user reads it, at any point of a run."""
    state, analysis = dossier.state, dossier.analysis
    searches = (
        Rejected(search.query.text, FRUITLESS[search.outcome])
        for search in dossier.searches
        if search.outcome in FRUITLESS
    )
    return ResearchState(
        criteria=analysis.review.criteria or state.criteria or tuple(map(Criterion, dossier.plan.criteria)),
        candidates=tuple(candidates_from(analysis) if dossier.run.stop_reason else ()) or state.candidates,
        rejected=tuple(dict.fromkeys((*state.rejected, *searches))),
        doubts=tuple(dict.fromkeys(doubts(dossier))),
        frames=state.frames,
    )


def candidates_from(analysis: Analysis) -> Iterator[Candidate]:
    """The conclusions as candidate answers. The gaps that hurt the purpose count against the first."""
    hurting = tuple(gap.topic for gap in analysis.gaps if gap.hurts_purpose)
    for n, each in enumerate(analysis.conclusions):
        if each.id.startswith("a"):  # The others only state a derived value.
            yield Candidate(each.text, (*each.other_readings, *(() if n else hurting)), each.confidence)


def doubts(dossier: Dossier) -> Iterator[Doubt]:
    quoted = {quote.source for claim in dossier.claims.values() for quote in claim.quotes}
    for number, source in dossier.sources.items():
        reasons = [
            f"{source.tier}: {source.note}".rstrip(": ") if source.tier != "primary" else "",
            "undated" if not source.page.published and not source.own else "",
            f"read through {source.page.via}" if source.page.via else "",
        ]
        if source.distrusted:
            yield Doubt(number, "distrusted, or barred by the brief")
        elif number in quoted and any(reasons):
            yield Doubt(number, "; ".join(filter(None, reasons)))
    for pair in dossier.analysis.contradictions:
        if {pair.one, pair.other} <= dossier.claims.keys():
            one, other = (dossier.claims[id].quotes[0].source for id in (pair.one, pair.other))
            yield Doubt(one, f"contradicted by source {other}")
