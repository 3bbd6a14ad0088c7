"""The question screen."""

import asyncio
from pathlib import PurePath
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, Static

from store.records.brief import Brief, Depth
from store.runs import list_runs
from tui.bindings import hidden, shown
from tui.panels.findings import Findings
from tui.panels.runs import RunList
from tui.screens.base import EXPECTED, Page, task
from tui.starting import start_research
from tui.widgets.bars import KeyBar, clickable
from tui.widgets.choice import ChoiceField
from tui.widgets.fields import TextField
from tui.widgets.table import Table
from tui.words import ACCENT, BAD, MUTED, dotted, line

if TYPE_CHECKING:
    from engine.api.doctor import Diagnosis
    from store.records.options import Options

RECENT = 30
FILES_ONLY = "my files only"
FOLDERS = ("settings", "data")  # Nothing to a newcomer, unless they cannot be written.
NAME = Content.assemble(
    ("Footnote", f"bold {ACCENT}"), ("¹", ACCENT), ("   Every sentence, checked against a quote.", MUTED)
)
OFFER = Content.assemble(
    clickable(Content.assemble(("f4", f"bold {ACCENT}"), " Try the demo: it needs no key or network."), "app.demo"),
    "\n",
    clickable(
        Content.assemble(("f3", f"bold {ACCENT}"), " Set and test a model, a search provider or a key."), "app.settings"
    ),
)


class AskScreen(Page[None]):
    """Type a question and press Enter. You see the plan and its worst-case cost before the research starts.
    What you leave here unasked comes back the next time."""

    AUTO_FOCUS = "#question"
    BINDINGS = [
        shown("ask.start", "enter", "start", "research", "Research the question", priority=True),
        shown("ask.attach", "ctrl+o", "attach", "attach", "Add a file, a folder or a URL as a source"),
        shown("ask.brief", "f2", "brief", "brief", "Set the scope, language, budget and evidence rules"),
        shown("app.history", "ctrl+r", "app.history", "history", "Search all runs"),
        shown("app.settings", "f3", "app.settings", "settings", "Set and test models, search and keys"),
        shown("app.quit", "ctrl+q", "app.quit", "quit", "Close the app; runs go on", priority=True),
        hidden("ask.clear", "ctrl+l", "clear", "clear", "Empty the question and its brief"),
        Binding("down", "app.focus_next", show=False),
    ]
    starting = False

    def compose(self) -> ComposeResult:
        draft = self.app.memory.draft
        with Vertical(id="desk"):
            yield Static(NAME, id="name")
            with Vertical(id="asking") as box:
                box.border_title = "Question"
                yield TextField(draft.question, placeholder="What do you want to find out?", id="question")
            with Horizontal(classes="field"):
                yield Label("Depth  ")
                yield ChoiceField(("", *get_args(Depth)), draft.depth or "", "default", id="depth")
            with Horizontal(classes="field"):
                yield Label("Search ")
                yield ChoiceField(("", FILES_ONLY), FILES_ONLY * self.app.memory.files_only, "the web too", id="reach")
            yield Static(id="extras")
            yield Findings(id="found")
            yield RunList(id="recent")
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(Findings).border_title = "On this machine"
        self.query_one(Findings).auto_links = False
        self.query_one(RunList).border_title = "Recent runs"
        self.app.attention.looked.subscribe(self, lambda _: self.list_runs())

    def on_screen_resume(self) -> None:
        self.show_extras()
        self.list_runs()
        self.call_after_refresh(self.survey)

    def list_runs(self) -> None:
        if not self.is_active:
            return
        runs = list_runs(self.app.db, limit=RECENT)
        self.query_one(RunList).fill(runs)
        self.query_one(RunList).display = bool(runs)
        self.query_one(Findings).display = not runs

    @task
    async def survey(self) -> None:
        def look() -> tuple["Options", list["Diagnosis"]]:
            from engine.api.doctor import survey
            from engine.settings.options import load_options

            options = load_options(search=("none",) * self.app.memory.files_only)
            return options, [one for one in survey(options) if one.status != "ok" or one.subject not in FOLDERS]

        findings = self.query_one(Findings)
        try:
            options, found = await asyncio.to_thread(look)
        except EXPECTED as error:
            findings.show([], OFFER)
            self.show_extras(str(error))
        else:
            findings.show(found, OFFER)
            model = "no model" if options.model == "none" else options.model
            search = ", ".join(name.partition(":")[0] for name in options.search) or "keyless"
            self.query_one("#asking").border_subtitle = line(dotted(model, f"search: {search}"))

    @property
    def brief(self) -> Brief:
        return self.app.memory.draft

    def set_brief(self, brief: Brief) -> None:
        self.app.memory.draft = brief
        if (question := self.query_one(TextField)).text != brief.question:
            question.replace(brief.question, (0, 0), question.document.end)
        depth = self.query_one("#depth", ChoiceField)
        depth.action_pick(depth.choices.index(brief.depth or ""))
        self.show_extras()

    def show_extras(self, problem: str = "") -> None:
        brief, usual = self.brief, Brief("")
        names = (name for name in Brief.__struct_fields__ if name not in ("question", "depth", "sources"))
        chosen = [name.replace("_", " ") for name in names if getattr(brief, name) != getattr(usual, name)]
        rows = {
            "Files": ", ".join(source if "://" in source else PurePath(source).name for source in brief.sources),
            "Brief": dotted(*chosen, self.app.memory.interview and "interview"),
        }
        facts = [Content.assemble((f"{label}  ", MUTED), line(text)) for label, text in rows.items() if text]
        extras = self.query_one("#extras", Static)
        extras.update(Content("\n").join(facts + [line(f"✗ {problem}", BAD)] * bool(problem)))
        extras.display = bool(facts or problem)

    def on_text_area_changed(self, message: TextField.Changed) -> None:
        self.app.memory.draft = replace(self.brief, question=message.text_area.text)

    def on_choice_field_changed(self) -> None:
        self.app.memory.draft = replace(self.brief, depth=self.query_one("#depth", ChoiceField).value or None)
        if self.app.memory.files_only != (files_only := bool(self.query_one("#reach", ChoiceField).value)):
            self.app.memory.files_only = files_only
            self.survey()

    def on_table_chosen(self, message: Table.Chosen) -> None:
        self.app.open_run(message.item)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "start" or not isinstance(self.focused, RunList)

    @task
    async def action_start(self) -> None:
        if self.starting:
            return
        self.starting = True
        brief, memory = replace(self.brief, question=self.query_one(TextField).text), self.app.memory
        try:
            run = await self.app.in_thread(lambda db: start_research(db, brief, memory.interview, memory.files_only))
        except EXPECTED as error:
            self.show_extras(str(error))
        else:
            self.action_clear()
            self.app.open_run(run)
        finally:
            self.starting = False

    def action_clear(self) -> None:
        self.app.memory.interview = False
        self.set_brief(Brief(""))

    @task
    async def action_attach(self) -> None:
        from tui.screens.paths import attach_form

        if source := await self.app.push_screen_wait(attach_form()):
            self.set_brief(replace(self.brief, sources=tuple(dict.fromkeys((*self.brief.sources, source)))))

    @task
    async def action_brief(self) -> None:
        from tui.screens.brief import opening_form

        if result := await self.app.push_screen_wait(opening_form(self.brief, self.app.memory.interview)):
            brief, self.app.memory.interview = result
            self.set_brief(brief)
