"""What a run's playbooks add to its analysis."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.derived.values import Calculation, stated
from engine.playbooks.checkers import CHECKERS
from engine.playbooks.exhibit_writer import resolved
from engine.playbooks.shapes import Verdict, found_in
from engine.playbooks.workings import results_of
from store.records.analysis import Analysis, Conclusion
from store.records.dossier import Dossier
from store.records.review import Review


def conclusions_by_step(dossier: Dossier) -> dict[str, list[Conclusion]]:
    """The conclusions of each step, numbered in order, so that a later one can cite what an earlier one computed."""
    made: list[Conclusion] = []
    by_step = {}
    for task, result in results_of(dossier):
        drawn = [
            *(CHECKERS[task.step.checker].conclusions(result, dossier) if task.step.checker else ()),
            *(each for calculation in found_in(result, Calculation) for each in stated([calculation], dossier)),
            *(Conclusion("a", each.text, each.premises, each.confidence) for each in found_in(result, Verdict)),
        ]
        before = len(made)
        made = numbered_on(made, (resolved(each, made, dossier) for each in drawn))
        by_step[task.key] = made[before:]
    return by_step


def numbered_on(made: Sequence[Conclusion], more: Iterable[Conclusion]) -> list[Conclusion]:
    every = list(made)
    for each in more:
        if each.text and (each.premises or each.derived):
            letter = each.id[:1]
            every.append(replace(each, id=f"{letter}{1 + sum(other.id[0] == letter for other in every)}"))
    return every


def with_playbooks(analysis: Analysis, dossier: Dossier) -> Analysis:
    """Adds the playbooks' conclusions to the analysis. The last step's lead, as they rest on all the others."""
    by_step = conclusions_by_step(dossier)
    own = [each for step in reversed(by_step.values()) for each in step]
    replaced = "analysis" in dossier.plan.replaced and any(each.id[0] == "a" for each in own)
    usual = (each for each in analysis.conclusions if not (replaced and each.id[0] == "a"))
    conclusions = sorted(numbered_on(own, usual), key=lambda each: each.id[0]) if own else analysis.conclusions
    return replace(analysis, conclusions=tuple(conclusions), review=Review(objections=dossier.workings.objections))
