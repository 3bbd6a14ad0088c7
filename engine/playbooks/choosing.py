"""What following playbooks does to a plan."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.playbooks.library import Library
from engine.playbooks.playbook import Playbook
from engine.report.outline import OWN_WORDS
from store.records.dossier import Dossier
from store.records.plan import Extra, Plan, Sufficiency
from store.records.workings import Workings


def extra_for(chain: Iterable[Playbook]) -> Extra:
    """The most calls and rounds that these playbooks add, with answers to objections and steps sent back."""
    steps = [step for playbook in chain for step in (*playbook.steps, *playbook.review)]
    calls = sum(1 + bool(step.checker) + (step.objects_to not in ("", "report")) for step in steps)
    return Extra(calls, sum(step.collects for step in steps))


def following(plan: Plan, playbooks: Sequence[Playbook]) -> Plan:
    rules = [playbook.sufficiency for playbook in playbooks]
    return replace(
        plan,
        playbooks=tuple(playbook.name for playbook in playbooks),
        exhibits=tuple(dict.fromkeys(section.heading for playbook in playbooks for section in playbook.sections)),
        replaced=tuple(dict.fromkeys(part for playbook in playbooks for part in playbook.replaces)),
        sufficiency=Sufficiency(
            max((each.claims for each in rules), default=0),
            max((each.sources for each in rules), default=0),
            " ".join(each.rule for each in rules if each.rule),
        ),
    )


def adopt(dossier: Dossier, names: Sequence[str], known: Library) -> Dossier:
    """Makes a run follow these playbooks. It keeps a copy of each file, so that a later edit does not disturb it."""
    chain = known.chain(names)
    named = [playbook for playbook in chain if playbook.name.lower() in map(str.lower, names)]
    own_words = {OWN_WORDS + text: text for playbook in chain for text in playbook.wording}
    plan = replace(following(dossier.plan, named), extra=extra_for(chain), phrases=own_words | dossier.plan.phrases)
    if not chain:
        return replace(dossier, plan=plan)
    files = {playbook.name: playbook.text for playbook in chain}
    return replace(replace(dossier, workings=Workings(files, plan.playbooks)), plan=plan)
