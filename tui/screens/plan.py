"""The plan editor."""

from collections.abc import Hashable
from typing import Any, get_args

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from engine.api.estimates import MOST_SECTIONS, budget_of
from store.records.brief import Depth
from store.records.plan import Plan, Query, Section
from store.records.run import Run
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.formatting import MUTED, line, status_word
from tui.panels.estimate import PlanEstimate
from tui.threads import background
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.choice import ChoiceField
from tui.widgets.table import Column, Table


class SectionList(Table[Section]):
    COLUMNS = (Column(width=1), Column())

    def key(self, item: Section) -> Hashable:
        return item.id

    def cells(self, item: Section) -> list[Content]:
        named = item.heading not in ("", item.question)
        text = Content.assemble(line(item.heading), "  ", line(item.question, MUTED)) if named else line(item.question)
        return [line(self.items.index(item) + 1, MUTED), text]


class TextList(Table[str]):
    """A list of texts in the plan, such as its criteria."""

    COLUMNS = (Column(width=1), Column())

    def __init__(self, field: str, title: str, hint: str) -> None:
        super().__init__("None. Press tab to come here, then a to add one.")
        self.field, self.title, self.hint = field, title, hint
        self.border_title = title

    def cells(self, item: str) -> list[Content]:
        return [line("•", MUTED), line(item)]


class PlanEditor(BaseScreen[tuple[Plan, bool]]):
    """Nothing is researched until you accept the plan. Each sub-question becomes a section of the report, and
    the review checks the report against the success criteria. The worst case is a ceiling: a run stops as soon
    as it has its answer."""

    AUTO_FOCUS = "SectionList"
    BINDINGS = [
        shown("plan.start", "enter", "leave(True)", "start", "Accept the plan and start", priority=True),
        shown("plan.add", "a", "add", "add", "Add a sub-question or a criterion"),
        shown("plan.edit", "e", "reword", "edit", "Reword the chosen line, or edit its queries"),
        shown("plan.drop", "d,delete", "drop", "drop", "Drop the chosen line"),
        shown("plan.up", "K,shift+up", "shift(-1)", "up", "Move the chosen line up"),
        shown("plan.down", "J,shift+down", "shift(1)", "down", "Move the chosen line down"),
        shown("plan.depth", "t", "depth", "depth", "Take the next depth"),
        shown("plan.undo", "u", "undo", "undo", "Undo the last change"),
        shown("plan.later", "escape", "leave(False)", "later", "Leave the run waiting"),
    ]

    def __init__(self, run: Run, plan: Plan) -> None:
        super().__init__()
        self.run = run
        self.versions = [plan]
        self.sections = SectionList()
        self.criteria = TextList("criteria", "Success criteria", "What a good report must do.")
        self.hypotheses = TextList("hypotheses", "Hypotheses", "One account, at the same level as the others.")
        self.hypotheses.display = bool(plan.hypotheses)
        self.depth = ChoiceField(get_args(Depth), plan.depth)
        self.estimate = PlanEstimate(run.brief)

    @property
    def plan(self) -> Plan:
        return self.versions[-1]

    @property
    def table(self) -> SectionList | TextList:
        return self.focused if isinstance(self.focused, TextList) else self.sections

    def compose(self) -> ComposeResult:
        self.sections.border_title = "Sub-questions"
        yield TitleBar(self.run.brief.question, status_word("waiting_on_user"))
        with Horizontal(id="editor"):
            with Vertical(id="lists"):
                yield Horizontal(Label("Depth  "), self.depth, classes="field")
                yield from (self.sections, self.criteria, self.hypotheses)
            yield self.estimate
        yield KeyBar()

    def on_mount(self) -> None:
        self.draw()

    def change(self, **changes: Any) -> None:
        plan = replace(self.plan, **changes)
        kept = {section.id for section in plan.sections}
        self.versions.append(replace(plan, queries=tuple(query for query in plan.queries if query.section in kept)))
        self.draw()

    def draw(self) -> None:
        self.sections.fill(self.plan.sections)
        self.criteria.fill(self.plan.criteria)
        self.hypotheses.fill(self.plan.hypotheses)
        self.depth.value = self.plan.depth
        self.depth.refresh()
        self.refresh_bindings()
        self.update_estimate()

    @background
    async def update_estimate(self) -> None:
        plan = self.plan
        self.on_table_moved()
        budget = await self.app.in_thread(lambda db: budget_of(db, self.run, plan))
        if plan is self.plan:
            self.estimate.budget = budget
            self.estimate.reflow()

    def on_table_moved(self) -> None:
        self.estimate.show(self.plan, self.table.current)

    def on_descendant_focus(self) -> None:
        self.on_table_moved()

    def on_table_chosen(self) -> None:
        self.action_reword()

    def on_choice_field_changed(self) -> None:
        self.change(depth=self.depth.value)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo":
            return len(self.versions) > 1
        if self.table is self.hypotheses and action == "drop":
            return len(self.plan.hypotheses) > 2  # They have to compete.
        if self.table is not self.sections:
            return action not in ("reword", "drop", "shift") or bool(self.table.items)
        sections = len(self.plan.sections)
        return {"add": sections < MOST_SECTIONS, "drop": sections > 1, "shift": sections > 1}.get(action, True)

    def action_leave(self, accepted: bool) -> None:
        self.dismiss((self.plan, accepted))

    def action_depth(self) -> None:
        self.depth.action_turn(1)

    def action_undo(self) -> None:
        self.versions.pop()
        self.draw()

    def set_items(self, table: SectionList | TextList, items: list[Any], cursor: int, **more: Any) -> None:
        self.change(**{table.field if isinstance(table, TextList) else "sections": tuple(items)}, **more)
        table.go_to(cursor)

    def action_drop(self) -> None:
        table = self.table
        self.set_items(table, [item for n, item in enumerate(table.items) if n != table.cursor], table.cursor)

    def action_shift(self, by: int) -> None:
        table = self.table
        items = list(table.items)
        if 0 <= table.cursor + by < len(items):
            items.insert(table.cursor + by, items.pop(table.cursor))
            self.set_items(table, items, table.cursor + by)

    def action_add(self) -> None:
        self.write_line(self.table, len(self.table.items))

    def action_reword(self) -> None:
        self.write_line(self.table, self.table.cursor)

    @background
    async def write_line(self, table: SectionList | TextList, row: int) -> None:
        items: list[Any] = list(table.items)
        old = items[row] if row < len(items) else None
        if isinstance(table, TextList):
            if (new := await self.app.push_screen_wait(point_form(table, old or ""))) and new != old:
                self.set_items(table, [*items[:row], new, *items[row + 1 :]], row)
            return
        taken = {section.id for plan in self.versions for section in plan.sections}
        old = old or Section(next(f"s{n}" for n in range(1, len(taken) + 2) if f"s{n}" not in taken), "", "")
        own = [query for query in self.plan.queries if query.section == old.id and query.purpose != "refute"]
        if (edited := await self.app.push_screen_wait(section_form(old, own))) and edited != (old, own):
            queries = (*(query for query in self.plan.queries if query not in own), *edited[1])
            self.set_items(table, [*items[:row], edited[0], *items[row + 1 :]], row, queries=queries)


def section_form(section: Section, queries: list[Query]) -> Form[tuple[Section, list[Query]]]:
    listed = "\n".join(query.text for query in queries)

    async def accept(values: Values) -> tuple[Section, list[Query]]:
        if not (question := " ".join(values["question"].split())):
            raise FieldError("question", "Write the sub-question.")
        # What was left as it stood is out of date once the question changes.
        stale = {"heading": section.heading, "queries": listed} if question != section.question else {}
        heading, texts = ("" if stale.get(name) == values[name] else values[name] for name in ("heading", "queries"))
        asked = [Query(section.id, " ".join(text.split())) for text in texts.splitlines() if text.strip()]
        return replace(section, question=question, heading=heading), asked

    fields = [
        Field("question", "Question", section.question, "What this section must answer.", "text"),
        Field("heading", "Heading", section.heading, "The section's heading in the report.", empty="from the question"),
        Field(
            "queries", "Queries", listed, "Its first searches, one a line (Ctrl+J).", "text", empty="from the question"
        ),
    ]
    return Form("Sub-question", fields, accept)


def point_form(points: TextList, text: str) -> Form[str]:
    async def accept(values: Values) -> str:
        return " ".join(values["text"].split())

    return Form(points.title, [Field("text", "", text, points.hint, "text")], accept)
