"""What a run's playbooks have worked out."""

from typing import Any

from store.records.base import Record
from store.records.review import Objection

NOT_DONE = -1


class Workings(Record, frozen=True):
    files: dict[str, str] = {}  # By name, each playbook as it was when the run was planned.
    named: tuple[str, ...] = ()  # Those that it set out with; it may hand over to the others.
    edition: int = 0  # Of the run, when the steps after the rounds were taken.
    results: dict[str, Any] = {}  # By "playbook/step".
    faults: dict[str, int] = {}  # By "playbook/step", how many its checker still found, or NOT_DONE.
    objections: tuple[Objection, ...] = ()
