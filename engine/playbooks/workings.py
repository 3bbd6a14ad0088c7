"""A run's playbooks, and what their steps have given."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from engine.playbooks.playbook import Playbook, Step
from engine.playbooks.reading import read_playbook
from store.records.dossier import Dossier
from store.records.matrix import Matrix


@dataclass(frozen=True, slots=True)
class Task:
    """A step, in its playbook."""

    playbook: Playbook
    step: Step

    @property
    def key(self) -> str:
        return f"{self.playbook.name}/{self.step.name}"

    def result(self, dossier: Dossier) -> Any:
        """The step's stored result, or None if it has not been done."""
        stored = dossier.workings.results.get(self.key)
        return None if stored is None else msgspec.convert(stored, self.step.shape)


def result_at(path: str, playbook: Playbook, dossier: Dossier) -> Any:
    name, _, part = path.partition(".")
    result = Task(playbook, playbook.step(name)).result(dossier)
    return getattr(result, part, result) if part else result


def stored_playbooks(dossier: Dossier) -> list[Playbook]:
    """The playbooks that the run follows or may hand over to, as they were when it was planned."""
    return [read_playbook(text) for text in dossier.workings.files.values()]


def playbooks_of(dossier: Dossier) -> list[Playbook]:
    return [playbook for playbook in stored_playbooks(dossier) if playbook.name in dossier.plan.playbooks]


def results_of(dossier: Dossier) -> Iterator[tuple[Task, Any]]:
    """Each analysis step that has been done, with its result."""
    tasks = (Task(playbook, step) for playbook in playbooks_of(dossier) for step in playbook.steps)
    return ((task, result) for task in tasks if (result := task.result(dossier)) is not None)


def handed_to(playbook: Playbook, dossier: Dossier) -> list[Task]:
    """The last step of each playbook that hands over to this one, if its condition holds."""
    return [
        Task(giver, giver.steps[-1])
        for giver in playbooks_of(dossier)
        if giver.then and giver.then.playbook.lower() == playbook.name.lower()
        if not giver.then.only_if or result_at(giver.then.only_if, giver, dossier)
    ]


def matrix_of(dossier: Dossier) -> Matrix | None:
    return next((result for _, result in results_of(dossier) if isinstance(result, Matrix)), None)
