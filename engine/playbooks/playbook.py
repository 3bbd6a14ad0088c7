"""A playbook, as its front matter declares it. docs/playbooks.md is the reference."""

from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from engine.playbooks.checkers import CHECKERS
from engine.playbooks.shapes import has_type, shape_of, words_in
from store.records.plan import Sufficiency
from store.records.review import Objection

Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}\Z")]
Words = Annotated[str, Meta(pattern=r"\S", max_length=1_000)]
PLAN_VIEWS = ("brief", "hypotheses", "handed-over", "own-sources")  # What there is before any research.
VIEWS = (*PLAN_VIEWS, "claims", "sources", "quotes", "searches", "notes", "report")
MOST_STEPS = 12


class Declared(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, dict=True):
    pass


class Step(Declared, frozen=True, kw_only=True):
    """A step of the analysis, or a pass of the review."""

    name: Name
    sees: tuple[str, ...]
    gives: dict[str, Any] = {}
    checker: str = ""
    when: Literal["plan", "after-research"] = "after-research"
    only_if: str = ""
    objects_to: str = ""

    @cached_property
    def shape(self) -> Any:
        if self.objects_to:
            return tuple[Objection, ...]
        return CHECKERS[self.checker].kind if self.checker else shape_of(self.gives, ())

    @property
    def parts(self) -> list[str]:
        """The parts of its result, which can follow its name and a dot."""
        return list(CHECKERS[self.checker].parts if self.checker else self.gives)

    @property
    def reads_own(self) -> bool:
        return "own-sources" in self.sees or "sources" in self.sees

    @property
    def collects(self) -> bool:
        return has_type(self.gives, "inquiry")


class Exhibit(Declared, frozen=True, kw_only=True):
    """A section of the report."""

    heading: Words
    shows: tuple[str, ...] = ()
    write: str = ""
    draws_on: tuple[str, ...] = ()


class HandOver(Declared, frozen=True, kw_only=True):
    playbook: Name
    only_if: str = ""


class FrontMatter(Declared, frozen=True, kw_only=True):
    name: Name
    description: Words
    replaces: tuple[Literal["analysis", "overview", "sub-questions"], ...] = ()
    sufficiency: Sufficiency = Sufficiency()
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)] = ()
    review: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)] = ()
    sections: Annotated[tuple[Exhibit, ...], Meta(max_length=MOST_STEPS)] = ()
    then: HandOver | None = None


class Playbook(FrontMatter, frozen=True, kw_only=True):
    preface: str  # What the planner and every step are told of the method.
    instructions: dict[str, str]  # By step.
    text: str  # The whole file.

    def step(self, name: str) -> Step:
        return next(step for step in (*self.steps, *self.review) if step.name == name)

    @property
    def shown_passes(self) -> list[Step]:
        shown = {path.partition(".")[0] for section in self.sections for path in section.shows}
        return [step for step in self.review if step.name in shown]

    @property
    def wording(self) -> list[str]:
        """What a report in another language needs translated."""
        labels = (word for step in (*self.steps, *self.shown_passes) for word in words_in(step.gives))
        return list(dict.fromkeys((*(section.heading for section in self.sections), *labels)))
