"""The outline that the model makes from all of the evidence."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.models.calls import Several
from engine.report.inline import plain
from engine.report.markers import bare
from engine.report.outline import required_headings
from store.records.analysis import Chapter, Conclusion
from store.records.base import Record
from store.records.dossier import Dossier

MOST_CHAPTERS = {"auto": 4, "quick": 4, "standard": 6, "deep": 10}
LONGEST_HEADING, LONGEST_TASK = 120, 1_500  # Characters.


class Outlined(Record, frozen=True):
    heading: str
    task: str
    claims: tuple[str, ...]
    conclusions: Several[str] = ()
    weight: int = 1


def may_outline(dossier: Dossier) -> bool:
    """A playbook lays out its own report, and one fact needs no outline."""
    return not (dossier.plan.one_fact or dossier.plan.exhibits or dossier.plan.replaced)


def fixed_headings(dossier: Dossier) -> list[str]:
    return [section.heading for section in dossier.plan.written] if dossier.run.brief.outline else []


def most_chapters(dossier: Dossier) -> int:
    return max(MOST_CHAPTERS[dossier.plan.depth], len(dossier.plan.written))


def outline_from(
    outlined: Sequence[Outlined], conclusions: Sequence[Conclusion], dossier: Dossier
) -> tuple[tuple[Chapter, ...], list[Conclusion]]:
    """The chapters, and the conclusions with the chapter that argues each. An outline that is unfit gives none."""
    plan, fixed = dossier.plan, fixed_headings(dossier)
    if not may_outline(dossier) or (fixed and len(fixed) != len(outlined)):
        return (), list(conclusions)
    taken = {heading.casefold() for heading in required_headings(replace(plan, sections=()))}
    chapters: list[Chapter] = []
    argued_in: dict[str, int] = {}
    for n, each in enumerate(outlined[: most_chapters(dossier)]):
        heading = fixed[n] if fixed else plain(bare(each.heading))[:LONGEST_HEADING]
        premises = (premise for drawn in conclusions if drawn.id in each.conclusions for premise in drawn.premises)
        claims = tuple(dict.fromkeys(id for id in (*each.claims, *premises) if id in dossier.claims))
        if fixed or (claims and heading and heading.casefold() not in taken):
            taken.add(heading.casefold())
            chapters.append(Chapter(heading, each.task[:LONGEST_TASK] or heading, claims, min(3, max(1, each.weight))))
            argued_in = dict.fromkeys(each.conclusions, len(chapters)) | argued_in
    return tuple(chapters), [replace(each, chapter=argued_in.get(each.id, 0)) for each in conclusions]
