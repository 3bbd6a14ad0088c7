"""What the user tells a run, through its inbox."""

from store.records.base import Record
from store.records.brief import Brief
from store.records.plan import Plan


class Answer(Record, frozen=True, tag=True):
    """Answers in the order asked. An empty or missing one takes the recommended answer, as an assumption."""

    texts: tuple[str, ...] = ()


class ApprovePlan(Record, frozen=True, tag=True):
    """The plan as the user left it. New sections need only a question; the budget is worked out afresh."""

    plan: Plan


class Steer(Record, frozen=True, tag=True):
    note: str = ""
    sources: tuple[str, ...] = ()  # Absolute paths and URLs.


class CorrectBrief(Record, frozen=True, tag=True):
    """Also how the language is switched and the budget raised."""

    brief: Brief
    changed: tuple[str, ...] = ()  # Only these fields apply, so that earlier orders in the inbox are not undone.


class Continue(Record, frozen=True, tag=True):
    """Research a further question on top of a finished run."""

    text: str


class Reframe(Record, frozen=True, tag=True):
    """The question was misread. Plan again, and keep the sources."""

    text: str


class Resume(Record, frozen=True, tag=True):
    """With a model (or `none`), go on with that one; a finished run is then written anew."""

    model: str = ""
    reader_model: str = ""
    max_cost: float | None = None  # New caps, for the run's whole life.
    max_tokens: int | None = None


class WriteNow(Record, frozen=True, tag=True):
    pass


class Pause(Record, frozen=True, tag=True):
    pass


class Cancel(Record, frozen=True, tag=True):
    pass


Order = Answer | ApprovePlan | Steer | CorrectBrief | Continue | Reframe | Resume | WriteNow | Pause | Cancel
