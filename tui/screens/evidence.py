"""The evidence screen."""

import asyncio

from textual.app import ComposeResult
from textual.content import Content

from engine.api.views import claim_text
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.report import Report, Statement
from tui.base import BaseScreen
from tui.bindings import shown
from tui.dialogs.find import FindBar
from tui.formatting import ACCENT, BAD, MUTED, dotted, line, verdict_sign, verdict_word
from tui.panels.lens import LENS_KEYS, Lens
from tui.text import count
from tui.threads import background
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.lines import Tiles
from tui.widgets.table import Column, Table

Row = str | Claim | Statement  # A string is a heading.


class EvidenceList(Table[Row]):
    COLUMNS = (Column(width=1), Column(), Column(width=8, right=True))
    wordings: dict[str, str] = {}  # By id, each claim as it may be shown.

    def text_of(self, item: Claim | Statement) -> str:
        """A claim stands as its quote until it is known whether its own wording must be marked."""
        if isinstance(item, Statement):
            return item.text
        return self.wordings.get(item.id) or " ".join(quote.text for quote in item.quotes)

    def cells(self, item: Row) -> list[Content]:
        if isinstance(item, str):
            return [line(item, f"bold {ACCENT}")]
        if isinstance(item, Statement):
            return [line(*verdict_sign(item)), line(item.text), line(f"line {item.line}", MUTED)]
        numbers = "".join(dict.fromkeys(f"[{quote.source}]" for quote in item.quotes))
        sign = line("≠", BAD) if item.polarity == "refutes" else line("•", MUTED)
        return [sign, line(self.text_of(item)), line(numbers, MUTED)]

    def go_to(self, row: int) -> None:
        """Moves the cursor, passing over headings."""
        rows = [n for n, item in enumerate(self.items) if not isinstance(item, str)] or [0]
        ahead = [n for n in rows if n >= row][:1] if row >= self.cursor else [n for n in rows if n <= row][-1:]
        super().go_to(ahead[0] if ahead else rows[-1] if row >= self.cursor else rows[0])
        if self.cursor == rows[0]:
            self.jump_to(0)


class EvidenceScreen(BaseScreen[int | None]):
    """The claims that the run drew from its sources, each beside its quote; ≠ marks one that refutes. For one
    source, first the statements of the report that rest on it. Tab moves to the page, to scroll it."""

    BLANK = True
    AUTO_FOCUS = "EvidenceList"
    BINDINGS = [
        shown("evidence.report", "enter", "read", "in the report", "Go to this statement", priority=True),
        *LENS_KEYS,
        shown("view.find", "slash", "find", "find", "Find text in the page"),
        shown("evidence.back", "escape", "dismiss(None)", "back", "Go back"),
    ]

    def __init__(
        self, dossier: Dossier, report: Report | None, source: int | None, statement: int | None = None
    ) -> None:
        """Shows all claims, or one source's. It is dismissed with the index of a statement, if the user chose one."""
        super().__init__()
        self.dossier, self.source = dossier, source
        self.statements = report.check.statements if report else ()
        self.first = None if statement is None else self.statements[statement]
        self.uses, self.lens = EvidenceList("Nothing was drawn from this." if source else "No claims yet."), Lens()
        self.lens.use(dossier)

    def compose(self) -> ComposeResult:
        yield TitleBar(self.dossier.run.brief.question)
        yield Tiles(self.uses, self.lens, classes="halves")
        yield KeyBar()

    def on_mount(self) -> None:
        self.uses.border_title = line(f"What rests on [{self.source}]" if self.source else "Evidence")
        rows = [row for heading, items in self.groups().items() if items for row in (heading, *items)]
        self.uses.fill(rows)
        self.lens.show(Content(), (), self.source)
        self.uses.go_to(rows.index(self.first) if self.first in rows else 0)
        self.word_claims([row for row in rows if isinstance(row, Claim)])

    @background
    async def word_claims(self, claims: list[Claim]) -> None:
        self.uses.wordings = await asyncio.to_thread(lambda: {one.id: claim_text(one, self.dossier) for one in claims})
        self.uses.go_to(self.uses.cursor)

    def groups(self) -> dict[str, list[Claim] | list[Statement]]:
        claims = list(self.dossier.claims.values())
        if self.source is None:
            names = {section.id: section.heading or section.question for section in self.dossier.plan.sections}
            sections = dict.fromkeys([*names, *(claim.section for claim in claims)])
            return {names.get(section, section): self.dossier.claims_in(section) for section in sections}
        resting = [one for one in self.statements if self.source in one.citations]
        drawn = [claim for claim in claims if any(quote.source == self.source for quote in claim.quotes)]
        return {f"{count(len(resting), 'statement')} in the report": resting, count(len(drawn), "claim"): drawn}

    def on_table_moved(self, message: Table.Moved) -> None:
        item: Row = message.item
        if isinstance(item, str):
            return
        if isinstance(item, Statement):
            label = verdict_word(item)
        else:
            label = line(dotted(item.basis, item.kind, item.polarity == "refutes" and "refutes"), MUTED)
        quotes = [quote for quote in item.quotes if self.source in (None, quote.source)]
        self.lens.show(Content.assemble(label, "  ", line(self.uses.text_of(item))), quotes, self.source)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "read":
            return isinstance(self.uses.current, Statement)
        return action != "lens" or self.lens.can(parameters[0])

    def action_lens(self, what: str, *how: int) -> None:
        getattr(self.lens, what)(*how)

    def action_find(self) -> None:
        self.app.push_screen(FindBar(self.lens.page, "page"))

    def on_table_chosen(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        if isinstance(self.uses.current, Statement):
            self.dismiss(self.statements.index(self.uses.current))
