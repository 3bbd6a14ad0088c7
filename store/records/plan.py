"""What a run sets out to do."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from store.records.base import Record
from store.records.brief import Depth
from store.records.evidence import BlockType

Category = Literal["comparison", "product", "how-to", "fact-check", "explainer", "factual"]
Complexity = Literal["simple", "moderate", "complex"]
Profile = Literal["tool", "market", "trend", "strategy", "policy"]
Purpose = Literal["first", "gap", "lead", "refute", "retry", "scout"]

MOST_SECTIONS = 7
LEADING_BLOCKS: dict[Profile, tuple[BlockType, ...]] = {
    "tool": ("architecture", "comparison", "fact", "warning"),
    "market": ("data", "timeline", "framework", "fact"),
    "trend": ("timeline", "comparison", "data", "architecture"),
    "strategy": ("framework", "comparison", "warning", "fact"),
    "policy": ("fact", "timeline", "data", "taxonomy"),
}


class Section(Record, frozen=True):
    id: str  # s1, s2, ...
    heading: str
    question: str
    weight: float = 1
    opened_by: str = ""  # The playbook that asked it for a step of its own; the report has no section for it.
    merged: tuple[str, ...] = ()  # The ids of the sections that it has taken in.


class Query(Record, frozen=True):
    section: str
    text: str
    purpose: Purpose = "first"


class Budget(Record, frozen=True):
    """The most that a run can use."""

    rounds: int = 0
    queries: int = 0
    allowance: int = 0  # Further searches, for scouting, retries and rewrites.
    tokens: int = 0
    cost: float | None = 0  # None where the model's price is unknown.


class Sufficiency(Record, frozen=True, forbid_unknown_fields=True):
    """A playbook's rule for when a section has enough. What it leaves out is as the depth has it."""

    claims: int = 0
    sources: int = 0
    rule: str = ""


class Extra(Record, frozen=True):
    """The most that playbooks add to a run."""

    calls: int = 0
    rounds: int = 0


class Looked(Record, frozen=True):
    """What the planner is shown before it plans. It is no evidence."""

    public: tuple[str, ...] = ()  # Search results, and outlines of pages.
    own: tuple[str, ...] = ()  # The same of the user's sources, so its words are private.
    vocabulary: tuple[str, ...] = ()  # Words that a model gave without sight of the user's sources.


class Plan(Record, frozen=True):
    question: str
    today: date  # The cut-off, if there is one.
    language: str
    title: str
    slug: str
    sections: tuple[Section, ...]
    queries: tuple[Query, ...]
    category: Category = "factual"
    complexity: Complexity = "moderate"
    profile: Profile = "tool"
    depth: Depth = "standard"
    one_fact: bool = False
    topics: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # The things compared.
    constraints: tuple[str, ...] = ()  # Names, versions, periods and places that queries keep.
    criteria: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # What the user has said to ignore.
    reads_all: bool = False  # It asks about the user's documents as a whole, as for a summary.
    playbooks: tuple[str, ...] = ()
    hypotheses: tuple[str, ...] = ()
    exhibits: tuple[str, ...] = ()  # The headings of the playbooks' sections, as their files have them.
    replaced: tuple[str, ...] = ()  # What the playbooks do without: analysis, overview, sub-questions.
    sufficiency: Sufficiency = Sufficiency()
    extra: Extra = Extra()
    budget: Budget = Budget()
    phrases: dict[str, str] = {}  # The report's headings and fixed wording, in its language.

    @property
    def leading_blocks(self) -> tuple[BlockType, ...]:
        leading = LEADING_BLOCKS[self.profile]
        return ("procedure", "checklist", "example", *leading) if self.category == "how-to" else leading

    @property
    def written(self) -> tuple[Section, ...]:
        """The sub-questions that are sections of the report."""
        return tuple(each for each in self.sections if not each.opened_by and "sub-questions" not in self.replaced)


def last_section_number(sections: Sequence[Section]) -> int:
    return max(int(id.removeprefix("s")) for section in sections for id in (section.id, *section.merged))
