"""What a report with no answer can still say: what its researchers missed, and what they found instead."""

from msgspec.structs import replace

from engine.report.remarks import known_to, remark, unknown
from engine.text.outlines import page_at
from engine.text.words import share_of
from store.records.dossier import Dossier

MOST_NOTES = 3
SAID_BEFORE = 0.6  # The share of a note's words that earlier ones have, from which it adds nothing.


def with_what_was_found_instead(dossier: Dossier) -> Dossier:
    """The researchers' notes, without any name or figure that the sources lack. They are shown as unchecked."""
    if dossier.analysis.answered != "no":
        return dossier
    pages = [source.page for source in dossier.sources.values() if not source.distrusted]
    longest = max((page_at(page.text, len(page.text)) for page in pages if page.paged), default=0)
    known, kept = known_to(dossier), list[str]()

    def is_in_sources(fact: str) -> bool:
        return (fact.isdecimal() and int(fact) <= longest) or any(fact in page.text for page in pages)

    for text in (note.text for note in dossier.notes if note.kind == "context"):
        if len(kept) < MOST_NOTES and share_of(text, " ".join(kept)) < SAID_BEFORE:
            found = filter(is_in_sources, unknown(text, known))
            kept += filter(None, [remark(text, "\n".join((known, *found)))])
    # A researcher says better what is missing than its section's heading does.
    named = {f"“{section.heading}”" for section in dossier.plan.written if section.id in dossier.still_missing}
    gaps = tuple(gap for gap in dossier.analysis.gaps if gap.by_model or gap.topic not in named)
    return replace(dossier, analysis=replace(dossier.analysis, instead=tuple(kept), gaps=gaps))
