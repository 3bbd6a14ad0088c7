"""What is left over once statements have been taken out of a report."""

from collections.abc import Sequence

from engine.report.markdown import render
from engine.report.proposals import opens_proposal
from engine.report.tree import Block
from store.records.plan import Plan


def without_leftovers(blocks: Sequence[Block], plan: Plan, before: Sequence[Block] = ()) -> list[Block]:
    """Drops each empty proposal, and each subheading with nothing under it, unless it stood so `before`."""
    kept = [block for block in blocks if not is_empty_proposal(block, plan)]
    bare = bare_subheadings(kept)
    spared = {before[b].text for b in bare_subheadings(before)}
    return [block for b, block in enumerate(kept) if b not in bare or block.text in spared]


def is_empty_proposal(block: Block, plan: Plan) -> bool:
    bare = all(opens_proposal(sentence, plan) for sentence in block.sentences)
    return block.is_proposal and bare and not any(row.code for row in block.rows)


def bare_subheadings(blocks: Sequence[Block]) -> set[int]:
    bare, waiting = set[int](), list[int]()
    for b, block in enumerate(blocks):
        if block.level:
            bare |= {n for n in waiting if blocks[n].level >= block.level}
            waiting = [n for n in waiting if n not in bare] + [b] * (block.level > 2)
        elif waiting and render([block]):
            waiting = []
    return bare | set(waiting)
