"""Proposals: code, values and steps that no source gives. They stand in a block that says so."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.report.markers import LABELS
from engine.report.phrases import phrase, said
from engine.report.tree import Block, Row, Sentence
from store.records.plan import Plan

ASKED = re.compile(r"(?i)\[!propos\w+\]")  # How a writer opens one.
LABEL = re.compile(rf"[\[［](?:{'|'.join(LABELS)})[\]］]")


def is_meant_as_proposal(block: Block) -> bool:
    return block.is_proposal or (block.kind == "quote" and bool(ASKED.search(block.rows[0].prefix)))


def proposal(rows: Sequence[Row], plan: Plan) -> Block:
    """The block for rows that are quoted already. A sentence that names its own quotes stays a statement of fact."""

    def labelled(sentence: Sentence) -> Sentence:
        return sentence if sentence.refs and not sentence.borrows else Sentence(sentence.markup, label="PROPOSED")

    own = (
        replace(
            row,
            prefix=re.sub("#+ ", "", row.prefix),
            cells=tuple(tuple(map(labelled, cell)) for cell in row.cells),
            code=row.code and LABEL.sub("", row.code),
        )
        for row in rows
    )
    return Block("quote", (Row(((labelled(said(plan, "proposal")),),), "> "), *own))


def opens_proposal(sentence: Sentence, plan: Plan) -> bool:
    return sentence.label == "PROPOSED" and sentence.text == phrase(plan, "proposal")
