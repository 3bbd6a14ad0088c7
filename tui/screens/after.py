"""What is done with a finished report: revise, ask, export, refresh, distrust, and compare its versions."""

from collections import Counter
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path
from typing import Any, TypeVar

from textual.content import Content

from engine.settings.folders import expanded
from store.database import Database
from store.records.evidence import Source
from store.records.report import Statement
from store.records.rework import Revise
from store.records.run import FINISHED
from store.reports import load_report
from tui.bindings import hidden, shown
from tui.screens.base import task
from tui.screens.dialogs import Choose, Confirm
from tui.screens.form import Field, FieldError, Form, Values
from tui.screens.of_run import PageOfRun
from tui.screens.reader import Parts, Reader
from tui.screens.working import wait_for
from tui.words import BAD, GOOD, MUTED, count, line, lines, short_path

T = TypeVar("T")
R = TypeVar("R")
WHOLE, CHOSEN = "the report", "this statement"
MOST_LISTED = 5
AFTER_KEYS = [
    shown("report.revise", "R", "revise", "revise", "Change part of the report, researching it if need be"),
    shown("report.ask", "A", "ask", "ask", "Ask a question of this run's sources"),
    shown("report.export", "E", "export", "export", "Save as a web page, PDF, Word file, slides and more"),
    hidden("report.refresh", "U", "refresh_sources", "refresh", "Read the cited sources again, to see what changed"),
    hidden("report.versions", "v", "versions", "versions", "See what each version changed"),
]


def coloured(difference: str) -> Content:
    styles = {"+": GOOD, "-": BAD}
    return Content("\n").join(lines(row, styles.get(row[:1], MUTED)) for row in difference.splitlines())


class PageOfReport(PageOfRun[T]):
    """A subclass lists `AFTER_KEYS` among its bindings."""

    @property
    def statement(self) -> Statement | None:
        """The one under the cursor, where there is one."""
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        finished = self.run.status in FINISHED and self.seen.report is not None
        match action:
            case "revise" | "refresh_sources" | "distrust":
                return finished and self.run.kind == "research"
            case "ask":
                return finished and self.run.kind != "audit"
            case "export":
                return finished
            case "versions":
                return self.seen.version > 1
        return super().check_action(action, parameters)

    def action_ask(self) -> None:
        from tui.screens.conversation import Conversation

        self.app.push_screen(Conversation(self.run))

    @task
    async def action_revise(self) -> None:
        statement = self.statement if self.statement and self.statement.verdict != "context" else None

        async def accept(values: Values) -> tuple[str, tuple[Statement, ...]]:
            statements = (statement,) if statement and values["part"] == CHOSEN else ()
            if not (values["text"] or statements):
                raise FieldError("text", "Say what to change.")
            return values["text"], statements

        hint = "Such as “update the pricing section” or “check [4]”. The rest stays as it is."
        fields = [Field("text", "Change", hint=hint, kind="text")]
        if statement:
            fields.append(Field("part", "About", WHOLE, statement.text, choices=(WHOLE, CHOSEN)))
        if request := await self.app.push_screen_wait(Form("Revise", fields, accept)):
            await self.revise(*request)

    async def revise(self, instruction: str, statements: Sequence[Statement]) -> None:
        from engine.api.reports import revise

        request, told = Revise(instruction, tuple(statements)), len(self.seen.latest.log)

        def doing() -> str:
            return "".join(text for _, text in self.seen.latest.log[told:][-1:])

        if revision := await self.rework("Revising", lambda db: revise(db, self.run, request), doing):
            self.app.push_screen(
                Reader("Revised", {"Outcome": revision.outcome, "Difference": coloured(revision.diff)})
            )

    async def rework(
        self, title: str, work: Callable[[Database], Coroutine[Any, Any, R]], doing: Callable[[], str] = str
    ) -> R | None:
        """Waits for a revision or a refresh. Esc gives it up, but closing the app only pauses it."""
        from engine.api.reports import call_off

        try:
            if (result := await wait_for(self.app, title, work, doing)) is None:
                await self.app.in_thread(lambda db: call_off(db, self.run))
            return result
        finally:
            self.seen.poll()

    async def offer_revision(self, title: str, statements: Sequence[Statement]) -> None:
        listed = [f"• {line(one.text).truncate(120, ellipsis=True)}" for one in statements[:MOST_LISTED]]
        listed += [f"and {len(statements) - MOST_LISTED} more"] * (len(statements) > MOST_LISTED)
        if await self.app.push_screen_wait(Confirm(title, "\n".join([*listed, "", "Revise them now?"]))):
            await self.revise("", statements)

    @task
    async def action_refresh_sources(self) -> None:
        from engine.api.reports import refresh

        if not (found := await self.rework("Reading the sources again", lambda db: refresh(db, self.run))):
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
        await self.app.push_screen_wait(Reader(tally, parts))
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

    @task
    async def action_versions(self) -> None:
        from engine.api.reports import difference

        numbers = range(self.seen.version, 0, -1)
        reports = await self.app.in_thread(
            lambda db: [one for n in numbers if (one := load_report(db, self.run_id, n))]
        )
        choices = [line(f"{one.version}. {one.change or 'as first written'}") for one in reports]
        if (choice := await self.app.push_screen_wait(Choose("Versions", choices))) is not None:
            report, earlier = reports[choice], reports[choice + 1 :]
            parts: Parts = {
                "File": short_path(report.path),
                "Difference": coloured(difference(earlier[0].markdown, report.markdown)) if earlier else "",
                "Text": report.markdown,
            }
            self.app.push_screen(Reader(f"Version {report.version}", parts))

    @task
    async def action_export(self) -> None:
        from engine.api.exporting import FORMATS, export_run

        async def accept(values: Values) -> tuple[Path, list[str]]:
            path, overwrite = expanded(values["path"]), values["replace"] == "yes"
            return await self.app.in_thread(
                lambda db: export_run(db, self.run, values["kind"], path, inside=path.is_dir(), overwrite=overwrite)
            )

        fields = [
            Field("kind", "Format", "html", "Left and right choose.", choices=tuple(FORMATS)),
            Field("path", "Save as", hint="A file, or a folder to put it in.", empty="in the working folder"),
            Field("replace", "Replace", "no", "Whether to write over a file of that name.", choices=("no", "yes")),
        ]
        if saved := await self.app.push_screen_wait(Form("Export", fields, accept)):
            path, warnings = saved
            text = "\n".join([f"Saved as {short_path(str(path.resolve()))}", *warnings])
            self.app.notify(text, severity="warning" if warnings else "information", timeout=15 if warnings else None)
