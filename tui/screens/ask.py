"""The question screen."""

import asyncio
from pathlib import PurePath
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, Static

from store.history import history_rows
from store.records.brief import Brief, Depth
from tui.base import BaseScreen
from tui.bindings import hidden, shown
from tui.formatting import ACCENT, BAD, MUTED, dotted, line
from tui.launching import start_research
from tui.panels.diagnoses import DiagnosisList
from tui.panels.runs import RunList
from tui.threads import EXPECTED_ERRORS, background
from tui.widgets.bars import KeyBar, clickable
from tui.widgets.choice import ChoiceField
from tui.widgets.fields import TextField
from tui.widgets.table import Table

if TYPE_CHECKING:
    from engine.api.doctor import Diagnosis
    from store.records.options import Options

RECENT = 30
FILES_ONLY = "my files only"
FOLDERS = ("settings", "data")  # Nothing to a newcomer, unless they cannot be written.
NAME = Content.assemble(
    ("Footnote", f"bold {ACCENT}"), ("¹", ACCENT), ("   Every sentence, checked against a quote.", MUTED)
)
FIRST_STEPS = Content.assemble(
    clickable(Content.assemble(("f4", f"bold {ACCENT}"), " Try the demo: it needs no key or network."), "app.demo"),
    "\n",
    clickable(Content.assemble(("f5", f"bold {ACCENT}"), " Ask and compare your own documents."), "app.collections"),
    "\n",
    clickable(
        Content.assemble(("f3", f"bold {ACCENT}"), " Set and test a model, a search provider or a key."), "app.settings"
    ),
)


class AskScreen(BaseScreen[None]):
    """Type a question and press Enter. You see the plan and its worst-case cost before the research starts.
    What you leave here unasked comes back the next time."""

    AUTO_FOCUS = "#question"
    BINDINGS = [
        shown("ask.start", "enter", "start", "research", "Research the question", priority=True),
        shown("ask.attach", "ctrl+o", "attach", "attach", "Add a file, a folder or a URL as a source"),
        shown("ask.brief", "f2", "brief", "brief", "Set the scope, language, budget and evidence rules"),
        shown("app.collections", "f5", "app.collections", "collections", "Ask and compare your own documents"),
        shown("app.history", "ctrl+r", "app.history", "history", "Search all runs"),
        shown("app.settings", "f3", "app.settings", "settings", "Set and test models, search and keys"),
        shown("app.quit", "ctrl+q", "app.quit", "quit", "Close the app; runs go on", priority=True),
        hidden("ask.clear", "ctrl+l", "clear", "clear", "Empty the question and its brief"),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        saved = self.app.saved
        self.question = TextField(saved.draft.question, placeholder="What do you want to find out?", id="question")
        self.box = Vertical(self.question, id="asking")
        self.depth = ChoiceField(("", *get_args(Depth)), saved.draft.depth or "", "default")
        self.reach = ChoiceField(("", FILES_ONLY), FILES_ONLY * saved.files_only, "the web too")
        self.extras, self.diagnoses, self.recent = (
            Static(id="extras"),
            DiagnosisList(id="found"),
            RunList(self.app.db, id="recent"),
        )
        self.box.border_title, self.recent.border_title = "Question", "Recent runs"
        self.diagnoses.auto_links = self.starting = False

    def compose(self) -> ComposeResult:
        with Vertical(id="desk"):
            yield Static(NAME, id="name")
            yield self.box
            yield Horizontal(Label("Depth  "), self.depth, classes="field")
            yield Horizontal(Label("Search "), self.reach, classes="field")
            yield from (self.extras, self.diagnoses, self.recent)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(1, self.list_runs)

    def on_screen_resume(self) -> None:
        self.show_extras()
        self.list_runs()
        self.call_after_refresh(self.survey)

    def list_runs(self) -> None:
        if self.is_active:
            self.recent.fill(runs := history_rows(self.app.db, limit=RECENT))
            self.recent.display, self.diagnoses.display = bool(runs), not runs

    @background
    async def survey(self) -> None:
        def diagnose() -> tuple["Options", list["Diagnosis"]]:
            from engine.api.doctor import survey
            from engine.settings.options import load_options

            options = load_options(search=("none",) * self.app.saved.files_only)
            return options, [one for one in survey(options) if one.status != "ok" or one.subject not in FOLDERS]

        try:
            options, found = await asyncio.to_thread(diagnose)
        except EXPECTED_ERRORS as error:
            self.diagnoses.show([], FIRST_STEPS)
            self.show_extras(str(error))
        else:
            self.diagnoses.show(found, FIRST_STEPS)
            model = "no model" if options.model == "none" else options.model
            search = ", ".join(name.partition(":")[0] for name in options.search) or "keyless"
            self.box.border_subtitle = line(dotted(model, f"search: {search}"))

    @property
    def brief(self) -> Brief:
        return self.app.saved.draft

    def set_brief(self, brief: Brief) -> None:
        self.app.saved.draft = brief
        if self.question.text != brief.question:
            self.question.set_text(brief.question)
        self.depth.action_pick(self.depth.choices.index(brief.depth or ""))
        self.show_extras()

    def show_extras(self, problem: str = "") -> None:
        brief, usual = self.brief, Brief("")
        names = (name for name in Brief.__struct_fields__ if name not in ("question", "depth", "sources"))
        chosen = [name.replace("_", " ") for name in names if getattr(brief, name) != getattr(usual, name)]
        rows = {
            "Files": ", ".join(source if "://" in source else PurePath(source).name for source in brief.sources),
            "Brief": dotted(*chosen, self.app.saved.interview and "interview"),
        }
        facts = [Content.assemble((f"{label}  ", MUTED), line(text)) for label, text in rows.items() if text]
        self.extras.update(Content("\n").join(facts + [line(f"✗ {problem}", BAD)] * bool(problem)))
        self.extras.display = bool(facts or problem)

    def on_text_area_changed(self, message: TextField.Changed) -> None:
        self.app.saved.draft = replace(self.brief, question=message.text_area.text)

    def on_choice_field_changed(self) -> None:
        self.app.saved.draft = replace(self.brief, depth=self.depth.value or None)
        if self.app.saved.files_only != (files_only := bool(self.reach.value)):
            self.app.saved.files_only = files_only
            self.survey()

    def on_table_chosen(self, message: Table.Chosen) -> None:
        from tui.screens.history import open_row

        open_row(self, message.item)

    def on_key(self, event: events.Key) -> None:
        """Sends a letter to the question, wherever the focus is, so that no typing is lost."""
        if event.is_printable and event.character and event.character not in " ?":
            event.stop()
            self.set_focus(self.question)
            self.question.insert(event.character)

    def on_paste(self, event: events.Paste) -> None:
        if self.focused is not self.question:
            self.set_focus(self.question)
            self.question.post_message(events.Paste(event.text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "start" or not isinstance(self.focused, RunList)

    @background
    async def action_start(self) -> None:
        if self.starting:
            return
        self.starting = True
        brief, saved = replace(self.brief, question=self.question.text), self.app.saved
        try:
            run = await self.app.in_thread(lambda db: start_research(db, brief, saved.interview, saved.files_only))
        except EXPECTED_ERRORS as error:
            self.show_extras(str(error))
        else:
            if unchanged := self.question.text == brief.question:
                self.action_clear()
            self.app.show_started(run, unchanged and self.is_active)
        finally:
            self.starting = False

    def action_clear(self) -> None:
        self.app.saved.interview = False
        self.set_brief(Brief(""))

    @background
    async def action_attach(self) -> None:
        from tui.dialogs.paths import attach_form

        if source := await self.app.push_screen_wait(attach_form(self.app.db)):
            self.set_brief(replace(self.brief, sources=tuple(dict.fromkeys((*self.brief.sources, source)))))

    @background
    async def action_brief(self) -> None:
        from tui.dialogs.brief import opening_form

        if result := await self.app.push_screen_wait(opening_form(self.brief, self.app.saved.interview)):
            brief, self.app.saved.interview = result
            self.set_brief(brief)
