"""The report screen."""

from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from engine.api.views import gap_topic
from store.errors import NoSuchRun
from store.records.dossier import Dossier
from store.records.report import Report, Statement
from store.records.run import FINISHED
from tui.bindings import hidden, shown
from tui.dialogs.adding import add_to_report
from tui.dialogs.choices import Choose
from tui.dialogs.find import FindBar
from tui.dialogs.text import TextDialog
from tui.external import copy, edit_file
from tui.formatting import GATES, MUTED, WARN, answered_word, dotted, is_green, line, short_path, verdict_word
from tui.panels.lens import LENS_KEYS, Lens
from tui.panels.report import ReportView, same_place
from tui.panels.status import rework_advice
from tui.screens.report_actions import REPORT_KEYS, ReportActions
from tui.screens.run_actions import RUN_KEYS
from tui.text import count, printable
from tui.threads import background
from tui.watcher import RunWatcher
from tui.widgets.bars import KeyBar
from tui.widgets.lines import Tiles


class ReportScreen(ReportActions[None]):
    """The report, one statement at a time. The lens shows its verdict, the reason, and its quote in the stored
    page. Green: ✓ supported by its quote, ∴ inferred from cited premises, · about the research itself.
    + is a proposal, which no source is held to. A statement that is unconfirmed, as any that is marked [UNCHECKED]
    or † is, is underlined and has a sign in the margin."""

    BLANK = True
    AUTO_FOCUS = "ReportView"
    BINDINGS = [
        shown("lens.next", "n", "doubt(1)", "next doubt", "Go to the next unconfirmed statement"),
        hidden("lens.previous", "N", "doubt(-1)", "previous doubt", "Go to the one before"),
        shown("lens.mend", "m", "mend", "mend", "Edit, strike, requote, judge again or keep this statement"),
        shown("lens.source", "enter", "source", "source", "See all that rests on this source"),
        shown("view.panels", "escape", "panels", "panels", "See how the run went"),
        shown("view.back", "escape", "back", "back", "Go back to the conversation"),
        *LENS_KEYS,
        shown("answer.keep", "ctrl+s", "keep", "add the answer", "Add this answer to a report"),
        *REPORT_KEYS,
        shown("view.find", "slash", "find", "find", "Find text in the report, or after Tab in the page"),
        hidden("lens.distrust", "d", "distrust", "distrust", "Distrust this source, or trust it again"),
        shown("view.contents", "t", "contents", "contents", "Go to a section"),
        shown("view.zoom", "z", "zoom", "zoom", "Hide or show the other half of the screen"),
        hidden("lens.reason", "i", "reason", "reason", "Read the statement, its reason and its quotes in full"),
        hidden("copy.statement", "y", "copy", "copy the statement", "Copy this statement"),
        hidden("copy.report", "C", "copy_all", "copy the report", "Copy the report as Markdown"),
        hidden("view.editor", "ctrl+g", "editor", "open in editor", "Open the saved report in $EDITOR"),
        *RUN_KEYS,
    ]

    def __init__(self, watcher: RunWatcher, statement: int | None = None, *, alone: bool = False) -> None:
        """Opens at a statement. `alone` says that no run screen lies beneath."""
        super().__init__(watcher)
        self.alone = alone
        assert watcher.report is not None
        self.report: Report = watcher.report
        self.evidence: Dossier | None = None
        self.view, self.lens = ReportView(), Lens()
        statements = self.report.check.statements
        self.first = next((n for n, one in enumerate(statements) if one.quotes), 0) if statement is None else statement
        self.opened_finished = self.run.status in FINISHED or bool(self.run.rework)
        self.warnings = Content()
        self.mending = False
        self.standing = ""  # As the report's last line counts it.

    def compose(self) -> ComposeResult:
        yield from (self.title_bar, self.banner, Tiles(self.view, self.lens, classes="halves"), KeyBar())

    def on_screen_resume(self) -> None:
        self.follow_run()

    def on_mount(self) -> None:
        self.draw(self.first)
        self.set_interval(0.25, self.follow_run)

    def follow_run(self) -> None:
        """Shows a new version, or closes if the research goes on. A run screen beneath does the polling."""
        if not self.is_active:
            return
        try:
            if self.alone:
                self.watcher.poll()
        except NoSuchRun:
            self.dismiss()
            return
        if self.opened_finished and self.run.status not in FINISHED and not self.run.rework:
            self.dismiss()
        elif self.watcher.report and self.watcher.report.version != self.report.version:
            self.report = self.watcher.report
            self.draw(same_place(self.view.cursor, self.view.statements, self.report.check.statements))
        self.banner.show(rework_advice(self.run) or self.warnings)
        self.update_keys()

    def draw(self, cursor: int) -> None:
        report = self.report
        gates = (line(f"{GATES[status][0]} {gate}", GATES[status][1]) for gate, status in report.check.statuses.items())
        outcome = filter(None, (answered_word(report.frame.answered), Content("  ").join(gates)))
        self.title_bar.set_title(self.run.brief.question, Content.styled(" │ ", MUTED).join(outcome))
        self.view.border_title = line(Path(report.path).name or "Report")
        tally = report.check.tally
        notes = f" ({count(tally.notes, 'note')})" * bool(tally.notes)
        unconfirmed = tally.unconfirmed and f"{tally.unconfirmed} unconfirmed{notes}"
        self.standing = dotted(unconfirmed, tally.proposed and f"{tally.proposed} proposed") or "all green"
        self.view.show(report, cursor)
        self.load_evidence()

    @background
    async def load_evidence(self) -> None:
        if dossier := await self.dossier():
            self.evidence = dossier
            self.lens.use(dossier)
            self.on_report_view_moved()
            warnings = [one.text for gate in self.report.check.gates for one in gate.findings if not one.line]
            if gaps := [gap_topic(gap) for gap in dossier.analysis.gaps if gap.hurts_purpose]:
                warnings.append(f"Gaps that matter for your purpose: {'; '.join(gaps)}")
            self.warnings = Content("\n").join(line(f"! {text}", WARN) for text in warnings)
            self.follow_run()

    def on_report_view_moved(self) -> None:
        if statement := self.view.current:
            self.lens.set_class(not is_green(statement), "-doubt")
            self.lens.show(verdict_line(statement), statement.quotes, next(iter(statement.citations), None))
            self.lens.after = statement if statement.verdict != "context" else None
            version, place = self.report.version, f"{self.view.cursor + 1} of {len(self.view.statements)}"
            self.view.set_footer(line(dotted(version > 1 and f"version {version}", place, self.standing)))
        self.update_keys()

    def update_keys(self) -> None:
        verdict, lens = self.statement and self.statement.verdict, (self.lens.can("turn"), self.lens.can("browse"))
        self.refresh_keys(self.run.status, self.report.version, verdict, lens, self.evidence is None)

    @property
    def statement(self) -> Statement | None:
        return self.view.current

    @background
    async def action_distrust(self) -> None:
        if self.lens.source:
            await self.toggle_trust(self.lens.source)
            self.load_evidence()

    @property
    def doubts(self) -> list[int]:
        return [n for n, one in enumerate(self.view.statements) if not is_green(one)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "panels" | "back":
                return self.alone == (action == "back")
            case "keep":
                return self.run.kind == "ask"
            case "doubt":
                return bool(self.doubts)
            case "mend":
                mendable = self.run.kind == "research" and self.run.status in FINISHED and not self.mending
                return mendable and bool(self.evidence and self.view.current and self.view.current.verdict != "context")
            case "editor":
                return bool(self.report.path)
            case "distrust" if self.lens.source is None:
                return False
            case "source":
                return self.lens.source is not None
            case "lens":
                return self.lens.can(parameters[0])
            case "copy" | "reason":
                return self.view.current is not None
        return super().check_action(action, parameters)

    def action_back(self) -> None:
        self.dismiss()

    action_panels = action_back

    def action_lens(self, what: str, *how: int) -> None:
        getattr(self.lens, what)(*how)

    @background
    async def action_keep(self) -> None:
        await add_to_report(self.app, self.run, self.run)

    def action_doubt(self, direction: int) -> None:
        doubts = self.doubts[::direction]
        self.view.go_to(next((n for n in doubts if (n - self.view.cursor) * direction > 0), doubts[0]))

    def action_find(self) -> None:
        in_page = self.lens.has_focus_within
        self.app.push_screen(FindBar(self.lens.page, "page") if in_page else FindBar(self.view, "report"))

    def action_zoom(self) -> None:
        other = self.view if self.lens.has_focus_within else self.lens
        other.display = not other.display

    def action_copy(self) -> None:
        if statement := self.view.current:
            copy(self.app, printable(statement.text), "the statement")

    def action_copy_all(self) -> None:
        copy(self.app, printable(self.report.markdown), "the report")

    def action_editor(self) -> None:
        edit_file(self.app, Path(self.report.path))
        self.app.notify("The lens shows the saved version. `footnote check FILE` checks your edits.")

    def action_reason(self) -> None:
        if statement := self.view.current:
            quotes = "\n\n".join(f"[{quote.source}] {quote.text}" for quote in statement.quotes)
            parts = {"Statement": statement.text, "Verdict": verdict_line(statement).plain, "Quotes": quotes}
            self.app.push_screen(TextDialog(f"Line {statement.line}", parts))

    @background
    async def action_contents(self) -> None:
        headings = self.view.headings
        choices = [Content("  " * max(0, level - 2)) + line(text) for level, text, _ in headings]
        if choices and (choice := await self.app.push_screen_wait(Choose("Contents", choices))) is not None:
            self.view.scroll_to_line(headings[choice][2])

    @background
    async def action_source(self) -> None:
        from tui.screens.evidence import EvidenceScreen

        if self.evidence and self.lens.source:
            screen = EvidenceScreen(self.evidence, self.report, self.lens.source.number, self.view.cursor)
            if (statement := await self.app.push_screen_wait(screen)) is not None:
                self.view.go_to(statement)

    @background
    async def action_mend(self) -> None:
        from tui.dialogs.mending import mend_statement

        if not (self.evidence and self.view.current):
            return
        self.mending = True
        try:
            if report := await mend_statement(self.app, self.run, self.evidence, self.view.current):
                self.watcher.poll()
                self.follow_run()
                self.app.notify(f"Saved as {short_path(report.path)}", timeout=4)
        finally:
            self.mending = False
            self.refresh_bindings()


def verdict_line(statement: Statement) -> Content:
    kept = "a model's note" if statement.verdict == "context" else "kept unchecked"
    facts = dotted(statement.label, statement.judged and "judged", statement.unchecked and kept)
    return Content("  ").join(
        part for part in (verdict_word(statement), line(facts, MUTED), line(statement.reason)) if part
    )
