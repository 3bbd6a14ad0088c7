"""Everything that a run knows, as one value."""

from typing import Any

from store.records.analysis import Analysis
from store.records.base import Record
from store.records.evidence import Claim, Note, Source
from store.records.plan import Plan
from store.records.report import Grounds, Judgment
from store.records.rounds import Round, Search
from store.records.run import Run


class Dossier(Record, frozen=True):
    run: Run
    plan: Plan
    rounds: tuple[Round, ...] = ()
    sources: dict[int, Source] = {}  # By number.
    claims: dict[str, Claim] = {}  # By id.
    notes: tuple[Note, ...] = ()
    analysis: Analysis = Analysis()
    grounds: dict[str, Grounds] = {}  # By the sentence's text.
    judgments: dict[str, Judgment] = {}  # By the digest of the case.
    context: tuple[str, ...] = ()  # The statements about the research in every saved version.
    artifacts: dict[str, Any] = {}  # By name: drafts, and what reviews and playbooks keep.

    @property
    def searches(self) -> list[Search]:
        return [search for round in self.rounds for search in round.searches]

    def claims_in(self, section: str) -> list[Claim]:
        return [claim for claim in self.claims.values() if claim.section == section]
