"""Reads the Markdown that a model has written."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.analysts.model.showing import instructions
from engine.gates.claims import is_quoted_code
from engine.gates.statements import EMPTY_CELL
from engine.report.inline import inert
from engine.report.parse import parse
from engine.report.proposals import is_meant_as_proposal, proposal
from engine.report.tree import Block, Cell, edit
from store.records.dossier import Dossier

# A call-out's kind is shown as a word.
CAPTION = re.compile(r"(?i)\[!(?!(?:note|tip|warning)\])\w+\][+-]?(?:\n[> ]*| )?")


def with_citing_rules(name: str) -> str:
    return instructions(name).replace("{rules}", instructions("citing"))


def blocks_in(text: str, dossier: Dossier, heading: str = "") -> list[Block]:
    """The blocks of a text that stands under `heading`. Headings that are code's to set are lowered or dropped."""
    written = (block for block in parse(text) if block.kind not in ("rule", "front matter"))
    blocks = [
        each for block in written if not (block.level and block.text == heading) for each in tidied(block, dossier)
    ]
    return edit(blocks, lambda _, s: [replace(s, markup=markup)] if (markup := inert(s.markup)) else [])


def tidied(block: Block, dossier: Dossier) -> Iterator[Block]:
    """A block, and after it, as a proposal, any code of it that no source has."""
    rows = [replace(row, prefix=CAPTION.sub("", row.prefix)) for row in block.rows]
    if is_meant_as_proposal(block):
        yield proposal(rows, dossier.plan)
        return
    own = [row for row in rows if row.code and not is_quoted_code(row.code, dossier)]
    rows = [replace(row, prefix="### ") if block.level in (1, 2) else row for row in rows if row not in own]
    if rows:
        kept = Block(block.kind, tuple(rows))
        yield without_empty_columns(kept) if block.kind == "table" else kept
    if own:
        yield proposal([replace(row, prefix="> ") for row in own], dossier.plan)


def without_empty_columns(table: Block) -> Block:
    """A table without the columns and rows that have only a label. One of two columns stays: its emptiness tells."""

    def says(cell: Cell) -> bool:
        return any(sentence.text.strip(EMPTY_CELL) for sentence in cell)

    head, *body = table.rows
    body = [row for row in body if any(map(says, row.cells[1:])) or any(s.refs for s in row.cells[0])]
    kept = [n for n in range(len(head.cells)) if not n or len(head.cells) == 2 or any(says(r.cells[n]) for r in body)]
    return Block("table", tuple(replace(row, cells=tuple(row.cells[n] for n in kept)) for row in (head, *body)))
