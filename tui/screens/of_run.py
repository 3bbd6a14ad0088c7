"""What can be done to a run, from any screen that shows one.

To add an action: a binding with an id, its `action_` method, and a line in `ORDERS` or `check_action`. The key bar,
the palette and the help follow from the binding.
"""

from typing import TypeVar

from engine.api.runs import allows, widens_scope
from store.dossiers import load_dossier
from store.records.dossier import Dossier
from store.records.orders import Cancel, Continue, CorrectBrief, Order, Pause, Reframe, Resume, Steer, WriteNow
from store.records.run import FINISHED, Run
from tui.bindings import hidden, shown
from tui.screens.base import Page, task
from tui.screens.deleting import delete_run
from tui.screens.dialogs import Confirm
from tui.screens.steering import brief_form, continue_form, model_form, reframe_form, steer_form
from tui.starting import give_order
from tui.watch import Watch

T = TypeVar("T")
ORDERS: dict[str, type[Order]] = {
    "steer": Steer,
    "write_now": WriteNow,
    "pause": Pause,
    "resume": Resume,
    "change_model": Resume,
    "carry_on": Continue,
    "correct": CorrectBrief,
    "reframe": Reframe,
    "cancel": Cancel,
}
RUN_KEYS = [
    shown("run.steer", "s", "steer", "steer", "Add a note, a URL or a file"),
    shown("run.write", "w", "write_now", "write now", "Stop researching and write the report"),
    shown("run.pause", "p", "pause", "pause", "Pause, keeping all the work"),
    shown("run.pause", "p", "resume", "resume", "Go on from where it stopped"),
    shown("run.continue", "c", "carry_on", "continue", "Research a further question on top of this run"),
    hidden("run.brief", "b", "correct('')", "correct the brief", "Change the scope or the rules"),
    hidden("run.language", "L", "correct('language')", "switch language", "Write in another language"),
    hidden("run.budget", "B", "correct('max_cost')", "raise the budget", "Change the caps on money, tokens and time"),
    hidden("run.reframe", "F", "reframe", "reframe", "The question was misread: plan again, keep the sources"),
    hidden("run.model", "M", "change_model", "change model", "Go on, or write anew, with another model or none"),
    hidden("run.cancel", "X", "cancel", "cancel", "End the run without a report"),
    hidden("run.delete", "D", "delete", "delete", "Delete the run and its evidence"),
    shown("app.history", "h", "app.history", "history", "Search all runs"),
]


class PageOfRun(Page[T]):
    """A subclass lists `RUN_KEYS` among its bindings, where it wants them in the key bar."""

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self.seen = watch
        self.run_id = watch.run.id

    @property
    def run(self) -> Run:
        return self.seen.run

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "resume" and self.run.status in FINISHED:
            return False
        return action not in ORDERS or allows(self.run, ORDERS[action])

    async def dossier(self) -> Dossier | None:
        return await self.app.in_thread(lambda db: load_dossier(db, self.run))

    async def send(self, order: Order, receipt: str = "") -> None:
        await self.app.in_thread(lambda db: give_order(db, self.run_id, order))
        if receipt:
            self.app.notify(receipt, timeout=4)

    @task
    async def action_pause(self) -> None:
        await self.send(Pause())

    @task
    async def action_resume(self) -> None:
        await self.send(Resume())

    @task
    async def action_write_now(self) -> None:
        await self.send(WriteNow(), "The report will be written from what has been found.")

    @task
    async def action_cancel(self) -> None:
        if await self.app.push_screen_wait(
            Confirm("Cancel this run?", "It ends with no report. Its evidence is kept.")
        ):
            await self.send(Cancel())

    @task
    async def action_delete(self) -> None:
        if await delete_run(self.app, self.run):
            self.app.go_home()

    def action_steer(self) -> None:
        self.app.push_screen(steer_form(lambda order: self.send(order, "Noted. It applies from the next step.")))

    def action_carry_on(self) -> None:
        self.app.push_screen(continue_form(self.send))

    def action_reframe(self) -> None:
        self.app.push_screen(reframe_form(self.send))

    def action_change_model(self) -> None:
        self.app.push_screen(model_form(self.run, self.send))

    def action_correct(self, field: str) -> None:
        async def confirmed(order: CorrectBrief) -> None:
            text = "The run will read more than you first asked for, and may cost more."
            if not widens_scope(self.seen.brief, order.brief) or await self.app.push_screen_wait(
                Confirm("Widen the scope?", text)
            ):
                await self.send(order, "The brief is corrected from the next step.")

        self.app.push_screen(brief_form(self.seen.brief, field, confirmed))
