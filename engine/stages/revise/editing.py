"""Puts edits into a report's blocks. A block that gets none keeps its bytes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from engine.analysts.editing import Edit, NewText, NewWording
from engine.report.citing import cite, with_grounds
from engine.report.tree import Block, Cell, Place, Row, Sentence, edit, section_span
from engine.stages.review.repair import resting_on
from engine.stages.revise.targets import EMPTY_CELL
from store.records.analysis import Analysis
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.report import Frame, Grounds

LONGEST_LABEL = 60  # Characters.


class Editing:
    """Collects edits to a report's blocks, which keep their indexes until `finished`."""

    def __init__(self, blocks: Sequence[Block], frame: Frame) -> None:
        self.blocks, self.frame = blocks, frame
        self.instead: dict[Place, list[Sentence]] = {}
        self.following: dict[Place, list[Sentence]] = {}
        self.rows: dict[tuple[int, int], list[Row]] = {}  # After a block's row.
        self.after: dict[int, list[Block]] = {}
        self.replaced: set[int] = set()  # Blocks that go whole.
        self.grounds: list[Grounds] = []

    def sentences(self, wording: NewWording | None, block: Block | None = None) -> list[Sentence]:
        if wording is None:
            return []
        markup = wording.markup
        if block and block.kind == "quote" and markup[0] + markup[-1] == "“”":
            markup = markup[1:-1]
        sentences, grounds = resting_on(markup, wording.quotes, inference=wording.inference)
        self.grounds += grounds
        return sentences

    def apply(self, change: Edit) -> None:
        b, r, _, _ = change.place
        block = self.blocks[b]
        if change.action != "add":
            self.instead.setdefault(change.place, []).extend(self.sentences(change.wording, block))
        elif change.wording is None:
            return
        elif block.kind == "table" and (cells := self.cells(change.wording, block)):
            self.rows.setdefault((b, r), []).append(Row(cells))
        elif block.kind in ("list", "quote"):
            self.rows.setdefault((b, r), []).append(
                Row((tuple(self.sentences(change.wording, block)),), block.rows[r].prefix)
            )
        else:
            self.following.setdefault(change.place, []).extend(self.sentences(change.wording))

    def insert(self, text: NewText, dossier: Dossier) -> None:
        claims = {id: Claim(id, "", quote.text, (quote,)) for id, quote in text.quotes.items()}
        blocks, cited = cite(text.blocks, changed(dossier, claims=claims, analysis=Analysis(), grounds={}))
        last = text.after
        while last + 1 < len(self.blocks) and self.blocks[last + 1].kind == "code":  # It goes with the text above it.
            last += 1
        self.replaced.update(range(text.replaces_from, last + 1) if text.replaces_from is not None else ())
        self.after.setdefault(last, []).extend(blocks)
        self.grounds += cited.grounds.values()

    def cells(self, wording: NewWording, table: Block) -> tuple[Cell, ...]:
        """The cells of a wording such as "label | cell | cell". Empty if it is no row of this table."""
        label, *texts = (text.strip() for text in wording.markup.strip("| ").split("|"))
        if len(texts) + 1 != len(table.rows[0].cells) or len(label) > LONGEST_LABEL:
            return ()
        self.grounds.append(Grounds(Sentence(label).text, ()))
        filled = (self.sentences(replace(wording, markup=text)) if text.strip("—- ") else [] for text in texts)
        return (Sentence(label),), *map(tuple, filled)

    def add_at_end(self, title: str, block: Block) -> None:
        self.after.setdefault(section_span(self.blocks, title).stop - 1, []).append(block)

    def finished(self, dossier: Dossier, paired: range) -> tuple[list[Block], Dossier]:
        """The blocks with all edits made. In the blocks `paired`, a row goes as soon as one of its sides does."""
        context = {*self.frame.context, EMPTY_CELL}

        def change(place: Place, sentence: Sentence) -> list[Sentence]:
            stands_in = place in self.following and sentence.text in context
            return [*self.instead.get(place, [] if stands_in else [sentence]), *self.following.get(place, ())]

        result: list[Block] = []
        for b, block in enumerate(edit(self.blocks, change)):
            rows = [new for r, row in enumerate(block.rows) for new in (row, *self.rows.get((b, r), ()))]
            if block.kind == "table" and not block.raw:
                both = zip(self.blocks[b].rows[1:], block.rows[1:], strict=True)
                gone = [row for was, row in both if has_lost_its_ground(was, row)]
                rows = [row for row in rows if (all(row.cells) if b in paired else row not in gone)]
            if not block.raw or tuple(rows) != block.rows:
                block = Block(block.kind, renumbered(rows))
            result += [*[block] * (b not in self.replaced), *self.after.get(b, ())]
        return result, with_grounds(dossier, self.grounds)


def has_lost_its_ground(was: Row, now: Row) -> bool:
    """Whether a row has lost its label or, as a matrix's may, all of the evidence that the rest is about."""
    had_evidence = any(s.label in ("SOURCED", "VERIFIED") for cell in was.cells for s in cell)
    cites = any(sentence.citations for cell in now.cells for sentence in cell)
    return bool(was.cells[0] and not now.cells[0]) or (had_evidence and not cites)


def renumbered(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Renumbers the items of a numbered list from its first, whatever came or went."""
    result, number = [], None
    for row in rows:
        if found := re.fullmatch(r"(\d+)([.)] )", row.prefix):
            number = int(found[1]) if number is None else number
            row = replace(row, prefix=f"{number}{found[2]}")
            number += any(row.cells)
        result.append(row)
    return tuple(result)
