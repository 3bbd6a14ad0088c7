"""The settings screen."""

import asyncio
from collections.abc import Hashable

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from engine.api.checkups import examine
from engine.api.doctor import survey
from engine.errors import BadInput
from engine.settings.file import settings_path
from engine.settings.keys import VARIABLES, forget_key, key_source, save_key
from engine.settings.options import Setting, load_options, set_setting, settings_table
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.choices import Confirm
from tui.dialogs.form import Field, Form, Values
from tui.external import edit_file
from tui.formatting import BAD, MUTED, line, short_path
from tui.panels.diagnoses import DiagnosisList
from tui.threads import background, in_cancellable_thread
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.table import Column, Table

KEY = "key: "
PATHS = ("vault", "judge_model")
FIRST = ("model", f"{KEY}anthropic", "search")


class SettingList(Table[Setting]):
    COLUMNS = (Column("Setting", 24), Column("Value"), Column("From", 20), Column("What it does", min_table_width=130))

    def key(self, item: Setting) -> Hashable:
        return item.key

    def cells(self, item: Setting) -> list[Content]:
        usual = item.source == "default"
        source = line("" if usual else short_path(item.source).rpartition("/")[2], MUTED)
        return [line(item.key), line(item.text or "-", MUTED if usual else "bold"), source, line(item.about, MUTED)]


class SettingsScreen(BaseScreen[None]):
    """What new runs use. A change is saved to config.toml at once; an environment variable beats it. A key goes
    to the system keyring, or to a file that only you can read, and is never shown again."""

    AUTO_FOCUS = "SettingList"
    BINDINGS = [
        shown("settings.change", "enter", "change", "change", "Change the chosen setting", priority=True),
        shown("settings.test", "t", "test", "test", "Call the model and the search providers once"),
        shown("settings.reset", "d,delete", "reset", "reset", "Go back to the default, or forget the key"),
        shown("settings.edit", "e", "edit", "edit the file", "Open config.toml in $EDITOR"),
        shown("settings.back", "escape", "dismiss", "back", "Go back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table = SettingList("The settings cannot be read. Press e to mend the file.")
        self.about, self.diagnoses = Static(id="about"), DiagnosisList()

    def compose(self) -> ComposeResult:
        self.table.border_title = "Settings"
        yield TitleBar("Settings")
        yield self.table
        yield self.about
        yield self.diagnoses
        yield KeyBar()

    def on_mount(self) -> None:
        self.load()

    @background
    async def load(self) -> None:
        try:
            self.table.fill(await asyncio.to_thread(all_settings))
            self.on_table_moved()
            found = await asyncio.to_thread(lambda: list(survey(load_options())))
        except BadInput as error:
            self.table.fill([])
            self.diagnoses.show([], line(f"✗ {error}", BAD))
        else:
            self.diagnoses.show(found)

    def on_table_moved(self) -> None:
        if self.table.current:
            self.about.update(line(self.table.current.about, MUTED), layout=False)

    def on_table_chosen(self) -> None:
        self.action_change()

    @background
    async def action_change(self) -> None:
        if not (setting := self.table.current):
            return

        async def accept(values: Values) -> bool:
            if not setting.key.startswith(KEY):
                await asyncio.to_thread(set_setting, setting.key, values["value"])
            else:
                place = await asyncio.to_thread(save_key, setting.key.removeprefix(KEY), values["value"])
                self.app.notify(f"The key is in {short_path(place)}.")
            return True

        if setting.key.startswith(KEY):
            field = Field("value", "", hint=setting.about, kind="secret", empty="Paste the key")
        else:
            choices = setting.choices and ("", *setting.choices)
            field = Field(
                "value", "", setting.text, setting.about, choices=choices, empty="default", path=setting.key in PATHS
            )
        beaten = f"{setting.source} is set, and beats what you save here." if setting.source.isupper() else ""
        if await self.app.push_screen_wait(Form(setting.key, [field], accept, about=beaten)):
            self.load()

    @background
    async def action_reset(self) -> None:
        if not (setting := self.table.current):
            return
        if not setting.key.startswith(KEY):
            await asyncio.to_thread(set_setting, setting.key, "")
        elif await self.app.push_screen_wait(Confirm("Forget this key?", "You will need to paste it again.")):
            await asyncio.to_thread(forget_key, setting.key.removeprefix(KEY))
        self.load()

    def action_edit(self) -> None:
        edit_file(self.app, settings_path())
        self.load()

    @background
    async def action_test(self) -> None:
        self.diagnoses.border_title = "Testing…"
        try:
            found = await in_cancellable_thread(self.app.db_path, lambda db: examine(load_options(), db))
            self.diagnoses.show(found or [])
        finally:
            self.diagnoses.border_title = "Tested"


def all_settings() -> list[Setting]:
    keys = []
    for service, variable in VARIABLES.items():
        source = key_source(service)
        about = f"Your API key for {service}. The variable {variable} also sets it."
        keys.append(Setting(KEY + service, None, "set" if source else "", source or "default", about))
    return sorted(
        [*settings_table(), *keys], key=lambda one: (one.key not in FIRST, "." in one.key, one.key != "model")
    )
