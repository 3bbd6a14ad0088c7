"""The commands that act on a finished report: revise, ask, export, refresh, distrust, and compare versions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from textual.content import Content

from engine.settings.folders import expanded
from store.records.evidence import Source
from store.records.options import Options
from store.records.orders import Resume
from store.records.report import Statement
from store.records.rework import Revise
from store.records.run import FINISHED
from store.reports import load_report
from tui.bindings import hidden, shown
from tui.dialogs.choices import Choose, Confirm
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.paths import export_fields
from tui.dialogs.progress import ProgressDialog
from tui.dialogs.text import Parts, TextDialog
from tui.formatting import BAD, GOOD, MUTED, line, lines, short_path
from tui.screens.run_actions import RunActions
from tui.text import count
from tui.threads import AsyncWork, background

T = TypeVar("T")
R = TypeVar("R")
WHOLE, CHOSEN = "the report", "this statement"
MOST_LISTED = 5
REPORT_KEYS = [
    shown("report.revise", "R", "revise", "revise", "Change part of the report, researching it if need be"),
    shown("report.ask", "A", "ask", "ask", "Ask a question of this run's sources"),
    shown("report.export", "E", "export", "export", "Save as a web page, PDF, Word file, slides and more"),
    hidden("report.refresh", "U", "refresh_sources", "refresh", "Read the cited sources again, to see what changed"),
    hidden("report.versions", "v", "versions", "versions", "See what each version changed"),
]


def coloured_diff(difference: str) -> Content:
    styles = {"+": GOOD, "-": BAD}
    return Content("\n").join(lines(row, styles.get(row[:1], MUTED)) for row in difference.splitlines())


class ReportActions(RunActions[T]):
    """A screen that acts on a run's report. A subclass lists `REPORT_KEYS` among its bindings."""

    @property
    def statement(self) -> Statement | None:
        """The statement under the cursor, where there is one."""
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        finished = self.run.status in FINISHED and self.watcher.report is not None
        match action:
            case "revise" | "refresh_sources" | "distrust":
                return finished and self.run.kind == "research"
            case "ask":
                return finished and self.run.kind != "audit"
            case "export":
                return finished
            case "versions":
                return self.watcher.version > 1
        return super().check_action(action, parameters)

    def action_ask(self) -> None:
        from tui.screens.conversation import conversation_of

        self.app.push_screen(conversation_of(self.app.db, self.run))

    @background
    async def action_revise(self) -> None:
        statement = self.statement if self.statement and self.statement.verdict != "context" else None

        async def accept(values: Values) -> Revise:
            statements = (statement,) if statement and values["part"] == CHOSEN else ()
            if not (values["text"] or statements):
                raise FieldError("text", "Say what to change.")
            return Revise(values["text"], statements)

        hint = "Such as “update the pricing section” or “check [4]”. The rest stays as it is."
        fields = [Field("text", "Change", hint=hint, kind="text")]
        if statement:
            fields.append(Field("part", "About", WHOLE, statement.text, choices=(WHOLE, CHOSEN)))
        if request := await self.app.push_screen_wait(Form("Revise", fields, accept)):
            await self.revise(request)

    @background
    async def action_resume(self) -> None:
        """Resumes the run, or its paused revision or refresh, whose result is then shown."""
        if not (rework := self.run.rework):
            await self.send(Resume())
        elif isinstance(rework.request, Revise):
            await self.revise(rework.request, rework.options)
        else:
            await self.reread_sources(rework.options)

    async def revise(self, request: Revise, options: Options | None = None) -> None:
        from engine.api.reports import revise

        if revised := await self.run_rework("Revising", lambda db: revise(db, self.run, request, options=options)):
            parts: Parts = {"Outcome": revised.outcome, "Difference": coloured_diff(revised.diff)}
            self.app.push_screen(TextDialog("Revised", parts))

    async def run_rework(self, title: str, work: AsyncWork[R]) -> R | None:
        """Carries out a revision or a refresh. Esc gives it up, but closing the app only pauses it."""
        from engine.api.reports import call_off

        log, earlier = self.watcher.latest.log, len(self.watcher.latest.log)
        with ProgressDialog(title, lambda: log[-1][1] if len(log) > earlier else "") as progress:
            try:
                if (result := await progress.run(work)) is None:
                    await self.app.in_thread(lambda db: call_off(db, self.run))
                return result
            finally:
                self.watcher.poll()  # Before the dialog closes, so that the next key meets the run as it is now.

    async def offer_revision(self, title: str, statements: Sequence[Statement]) -> None:
        listed = [f"• {line(one.text).truncate(120, ellipsis=True)}" for one in statements[:MOST_LISTED]]
        listed += [f"and {len(statements) - MOST_LISTED} more"] * (len(statements) > MOST_LISTED)
        if await self.app.push_screen_wait(Confirm(title, "\n".join([*listed, "", "Revise them now?"]))):
            await self.revise(Revise("", tuple(statements)))

    @background
    async def action_refresh_sources(self) -> None:
        await self.reread_sources()

    async def reread_sources(self, options: Options | None = None) -> None:
        from engine.api.reports import refresh

        if not (found := await self.run_rework("Reading the sources again", lambda db: refresh(db, self.run, options))):
            return
        states = Counter(source.state for source in found.sources)
        tally = "Sources: " + ", ".join(f"{number} {state}" for state, number in states.items())
        if not found.statements:
            self.app.notify(f"Every quote still stands. {tally}.")
            return
        parts = {
            f"Line {one.line}, statement {n}: {one.verdict}": f"{one.text}\n{one.reason}"
            for n, one in enumerate(found.statements, 1)
        }
        await self.app.push_screen_wait(TextDialog(tally, parts))
        if changed := [one for one in found.statements if one.verdict != "unreachable"]:
            await self.offer_revision(f"Changed quotes: {count(len(changed), 'statement')}", changed)

    async def toggle_trust(self, source: Source) -> None:
        from engine.api.reports import distrust, statements_citing

        number = source.number
        await self.app.in_thread(lambda db: distrust(db, self.run, number, undo=source.distrusted))
        if source.distrusted:
            self.app.notify(f"[{number}] is trusted again.")
        elif citing := await self.app.in_thread(lambda db: statements_citing(db, self.run, number)):
            await self.offer_revision(f"Resting on [{number}]: {count(len(citing), 'statement')}", citing)
        else:
            self.app.notify(f"[{number}] is distrusted. No statement depends on it.")

    @background
    async def action_versions(self) -> None:
        from engine.api.reports import difference

        numbers = range(self.watcher.version, 0, -1)
        reports = await self.app.in_thread(
            lambda db: [one for n in numbers if (one := load_report(db, self.run_id, n))]
        )
        choices = [line(f"{one.version}. {one.change or 'as first written'}") for one in reports]
        if self.is_active and (choice := await self.app.push_screen_wait(Choose("Versions", choices))) is not None:
            report, earlier = reports[choice], reports[choice + 1 :]
            parts: Parts = {
                "File": short_path(report.path),
                "Difference": coloured_diff(difference(earlier[0].markdown, report.markdown)) if earlier else "",
                "Text": report.markdown,
            }
            self.app.push_screen(TextDialog(f"Version {report.version}", parts))

    @background
    async def action_export(self) -> None:
        from engine.api.exporting import FORMATS, export_run

        async def accept(values: Values) -> tuple[Path, list[str]]:
            path, overwrite = expanded(values["path"]), values["replace"] == "yes"
            return await self.app.in_thread(
                lambda db: export_run(db, self.run, values["kind"], path, inside=path.is_dir(), overwrite=overwrite)
            )

        fields = export_fields(tuple(FORMATS), "html")
        if saved := await self.app.push_screen_wait(Form("Export", fields, accept)):
            path, warnings = saved
            text = "\n".join([f"Saved as {short_path(str(path.resolve()))}", *warnings])
            self.app.notify(text, severity="warning" if warnings else "information", timeout=15 if warnings else None)
