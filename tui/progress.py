"""A run's events, folded into what the panels show. Live, past and replayed runs all come through here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from store.records import events
from store.records.events import Event
from store.records.evidence import Tier
from store.records.plan import Plan, Query
from store.records.review import Objection
from store.records.rounds import Round, Search, StopReason
from tui.summary import STOPS
from tui.text import count

Level = Literal["step", "info", "warning"]
STAGE_NAMES = {
    "plan": "planning",
    "analyse": "analysing",
    "write": "writing",
    "review": "reviewing",
    "gates": "checking",
    "revise": "revising",
    "refresh": "reading again",
}


@dataclass(slots=True)
class SourceRow:
    url: str
    title: str
    tier: Tier | None = None
    published: str = ""
    number: int | None = None  # Given when its round ends.
    claims: int = 0
    skipped: str = ""  # Why.


@dataclass(slots=True)
class RoundView:
    number: int  # 0 for scouting.
    searches: dict[Query, Search | None] = field(default_factory=dict)  # None while it is under way.
    deeds: list[events.Acted] = field(default_factory=list)
    read: set[str] = field(default_factory=set)
    claims: dict[str, int] = field(default_factory=dict)  # By section.
    ended: Round | None = None


@dataclass(slots=True)
class Progress:
    plan: Plan | None = None
    stage: str = ""
    indexing: events.FolderIndexed | None = None
    rounds: dict[int, RoundView] = field(default_factory=dict)
    sources: dict[str, SourceRow] = field(default_factory=dict)  # By URL.
    stopped: StopReason | None = None
    draft: dict[int, tuple[str, str]] = field(default_factory=dict)  # By part, its heading and text.
    gates: events.GatesRun | None = None
    objections: list[Objection] = field(default_factory=list)
    log: list[tuple[Level, str]] = field(default_factory=list)
    saved: events.ReportSaved | None = None

    @property
    def ended_rounds(self) -> list[Round]:
        return [view.ended for view in self.rounds.values() if view.ended]

    @property
    def open_round(self) -> RoundView | None:
        last = next(reversed(self.rounds.values()), None)
        return last if last and last.number and not last.ended else None

    @property
    def activity(self) -> str:
        """What the run is doing, in a word or two."""
        if self.indexing:
            return f"indexing {self.indexing.done:,}/{self.indexing.total:,}"
        if self.stage == "round" and self.rounds:
            most = self.plan.budget.rounds if self.plan else 0
            return f"round {max(self.rounds)}/{max(most, *self.rounds)}"
        return STAGE_NAMES.get(self.stage, self.stage)

    def round(self, number: int) -> RoundView:
        return self.rounds.setdefault(number, RoundView(number))

    def apply(self, event: Event) -> None:
        match event:
            case events.StepStarted(stage, number):
                self.start_step(stage, number)
            case events.FolderIndexed():
                self.indexing = event if event.done < event.total else None
            case events.PlanMade(plan):
                self.plan = plan
            case events.SearchStarted(number, query):
                self.round(number).searches.setdefault(query)
            case events.SearchEnded(number, search):
                self.round(number).searches[search.query] = search
            case events.Acted():
                self.round(event.round).deeds.append(event)
            case events.PageRead(number, url, title, tier, published):
                self.round(number).read.add(url)
                if url not in self.sources or self.sources[url].skipped:
                    self.sources[url] = SourceRow(url, title, tier, published)
            case events.PageSkipped(_, skip):
                self.sources.setdefault(skip.url, SourceRow(skip.url, skip.title, skipped=skip.reason))
            case events.ClaimsFound(number, section, url, found):
                claims = self.round(number).claims
                claims[section] = claims.get(section, 0) + found
                if url in self.sources:
                    self.sources[url].claims += found
            case events.RoundEnded():
                self.end_round(event)
            case events.Stopped(reason):
                self.stopped = reason
                self.log.append(("info", f"Stopped: {STOPS[reason]}."))
            case events.TextWritten(part, heading, offset, text):
                self.draft[part] = (heading, self.draft.get(part, ("", ""))[1][:offset] + text)
            case events.GatesRun():
                self.gates = event
            case events.ObjectionSettled(objection):
                self.objections.append(objection)
            case events.Notice(text, level):
                self.log.append((level, text))
            case events.ReportSaved(version):
                self.saved = event
                self.log.append(("step", f"Saved version {version}" if version > 1 else "Saved the report"))

    def start_step(self, stage: str, number: int) -> None:
        self.stage, self.indexing = stage, None
        if stage == "round":
            self.round(number)
            self.stopped = None
        elif stage == "write":  # A continued run is written and checked anew.
            self.draft, self.gates, self.objections = {}, None, []
        self.log.append(("step", f"Round {number}" if stage == "round" else STAGE_NAMES.get(stage, stage).capitalize()))

    def end_round(self, event: events.RoundEnded) -> None:
        round = event.round
        view = self.round(round.number)
        view.ended = round
        view.searches = {search.query: search for search in round.searches}
        for url, number in event.numbers.items():
            row = self.sources.setdefault(url, SourceRow(url, url))
            row.number, row.claims, row.skipped = number, event.claims.get(number, 0), ""
        short = sum(not section.sufficient for section in round.sections)
        self.log.append(
            ("info", f"Coverage {round.coverage}%" + (f", {count(short, 'section')} open." if short else "."))
        )


def fold(history: Iterable[Event]) -> Progress:
    progress = Progress()
    for event in history:
        progress.apply(event)
    return progress


def replay_stops(history: Sequence[Event]) -> list[int]:
    """Counts the events that lead up to each moment that a replay stops at: the plan, then the end of each round."""
    ends = [n + 1 for n, event in enumerate(history) if isinstance(event, events.RoundEnded)]
    starts = (n for n, event in enumerate(history) if isinstance(event, events.StepStarted) and event.stage == "round")
    return [next(starts, 0), *ends] if ends else []
