"""The commands that act on a run, from any screen that shows one.

To add an action: a binding with an id, its `action_` method, and a line in `ORDERS` or `check_action`. The key bar,
the palette and the help follow from the binding.
"""

from collections.abc import Sequence
from typing import TypeVar

from engine.api.runs import allows, delete, widens_scope
from store.dossiers import load_dossier
from store.records.dossier import Dossier
from store.records.orders import Cancel, Continue, CorrectBrief, Order, Pause, Reframe, Resume, Steer, WriteNow
from store.records.run import FINISHED, Run
from store.runs import find_run
from tui.base import BaseApp, BaseScreen
from tui.bindings import hidden, shown
from tui.dialogs.choices import Confirm
from tui.dialogs.steering import brief_form, continue_form, model_form, reframe_form, steer_form
from tui.formatting import rework_name
from tui.launching import send_order
from tui.threads import background
from tui.watcher import RunWatcher
from tui.widgets.bars import Banner, TitleBar

T = TypeVar("T")
ORDERS: dict[str, type[Order]] = {
    "steer": Steer,
    "write_now": WriteNow,
    "pause": Pause,
    "resume": Resume,
    "change_model": Resume,
    "continue": Continue,
    "correct": CorrectBrief,
    "reframe": Reframe,
    "cancel": Cancel,
}
RUN_KEYS = [
    shown("run.steer", "s", "steer", "steer", "Add a note, a URL or a file"),
    shown("run.write", "w", "write_now", "write now", "Stop researching and write the report"),
    shown("run.pause", "p", "pause", "pause", "Pause, keeping all the work"),
    shown("run.pause", "p", "resume", "resume", "Go on from where it stopped"),
    shown("run.continue", "c", "continue", "continue", "Research a further question on top of this run"),
    hidden("run.brief", "b", "correct('')", "correct the brief", "Change the scope or the rules"),
    hidden("run.language", "L", "correct('language')", "switch language", "Write in another language"),
    hidden("run.budget", "B", "correct('max_cost')", "raise the budget", "Change the caps on money, tokens and time"),
    hidden("run.reframe", "F", "reframe", "reframe", "The question was misread: plan again, keep the sources"),
    hidden("run.model", "M", "change_model", "change model", "Go on, or write anew, with another model or none"),
    hidden("run.cancel", "X", "cancel", "cancel", "End the run without a report"),
    hidden("run.delete", "D", "delete", "delete", "Delete the run and its evidence"),
    shown("app.history", "h", "app.history", "history", "Search all runs"),
]


async def delete_runs(app: BaseApp, runs: Sequence[Run]) -> bool:
    """Deletes a run, or the questions of a conversation, if the user confirms it."""
    title, effect = "Delete this run?", "Its evidence and the answers about it go for good. Saved report files stay."
    if runs[0].kind == "grid":
        title, effect = "Delete this grid's jobs?", "Their record of calls and costs goes. The grid's cells stay."
    elif len(runs) > 1:
        title, effect = "Delete this conversation?", f"All {len(runs)} questions and their answers go for good."
    if sure := await app.push_screen_wait(Confirm(title, f"{runs[0].brief.question[:200]}\n\n{effect}")):
        await app.in_thread(lambda db: delete(db, [find_run(db, run.id) for run in runs]))
    return bool(sure)


class RunActions(BaseScreen[T]):
    """A screen that gives orders to a run. A subclass lists `RUN_KEYS` among its bindings."""

    def __init__(self, watcher: RunWatcher) -> None:
        super().__init__()
        self.watcher = watcher
        self.run_id = watcher.run.id
        self.title_bar, self.banner = TitleBar(), Banner()
        self.key_state: object = None

    @property
    def run(self) -> Run:
        return self.watcher.run

    def refresh_keys(self, *state: object) -> None:
        """Works out again which keys apply, if the state that they depend on has changed."""
        if state != self.key_state:
            self.key_state = state
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "resume" and self.run.status in FINISHED:
            return False
        return action not in ORDERS or allows(self.run, ORDERS[action])

    async def dossier(self) -> Dossier | None:
        return await self.app.in_thread(lambda db: load_dossier(db, self.run))

    async def send(self, order: Order, receipt: str = "") -> None:
        await self.app.in_thread(lambda db: send_order(db, self.run_id, order))
        if receipt:
            self.app.notify(receipt, timeout=4)

    @background
    async def action_pause(self) -> None:
        await self.send(Pause())

    @background
    async def action_write_now(self) -> None:
        await self.send(WriteNow(), "The report will be written from what has been found.")

    @background
    async def action_cancel(self) -> None:
        if self.run.rework:
            question = Confirm(f"Give up the {rework_name(self.run.rework)}?", "The report stays as it is.")
        else:
            question = Confirm("Cancel this run?", "It ends with no report. Its evidence is kept.")
        if await self.app.push_screen_wait(question):
            await self.send(Cancel())

    @background
    async def action_delete(self) -> None:
        if await delete_runs(self.app, [self.run]):
            self.app.go_home()

    def action_steer(self) -> None:
        self.app.push_screen(steer_form(lambda order: self.send(order, "Noted. It applies from the next step.")))

    def action_continue(self) -> None:
        self.app.push_screen(continue_form(self.send))

    def action_reframe(self) -> None:
        self.app.push_screen(reframe_form(self.send))

    def action_change_model(self) -> None:
        self.app.push_screen(model_form(self.run, self.send))

    def action_correct(self, field: str) -> None:
        async def confirmed(order: CorrectBrief) -> None:
            text = "The run will read more than you first asked for, and may cost more."
            if not widens_scope(self.watcher.brief, order.brief) or await self.app.push_screen_wait(
                Confirm("Widen the scope?", text)
            ):
                await self.send(order, "The brief is corrected from the next step.")

        self.app.push_screen(brief_form(self.watcher.brief, field, confirmed))
