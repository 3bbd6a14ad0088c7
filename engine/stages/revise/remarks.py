"""What a revision says of itself in the report, and to the user."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher

from engine.analysts.editor.base import Edit, Line
from engine.gates.claims import shorten
from engine.report.phrases import listed, said
from engine.report.tree import Block, Place, paragraph
from store.records.dossier import Dossier


@dataclass(frozen=True, slots=True)
class Change:
    """A block that a revision changed. One of the texts is empty if the block is new or has gone."""

    section: str
    line: int  # In the new version.
    before: str
    after: str


def corrections(edits: Sequence[Edit], lines: dict[Place, Line], dossier: Dossier) -> Iterator[tuple[int, Block]]:
    """Each is stated once, under the last block that had the statement. A distrusted source is not quoted again."""
    plan, sources = dossier.plan, dossier.sources
    corrected = [
        lines[edit.place].statement for edit in sorted(edits, key=lambda edit: edit.place) if edit.action == "correct"
    ]
    last: dict[str, int] = {}
    titles: dict[str, int] = {}
    for statement in corrected:
        distrusted = [sources[n].page.title for n in statement.citations if n in sources and sources[n].distrusted]
        titles |= dict.fromkeys(distrusted, statement.place[0])
        if not distrusted:
            last[statement.text.strip("“”")] = statement.place[0]
    for text, block in last.items():
        yield block, paragraph([said(plan, "corrected", date=date.today(), statement=text)])
    if titles:
        yield -1, paragraph([said(plan, "withdrawn", date=date.today(), titles=listed(plan, titles))])


def nothing_better(request: str, dossier: Dossier) -> Block:
    return paragraph([said(dossier.plan, "nothing_better", date=date.today(), request=shorten(request))])


def changes_between(old: Sequence[Block], new: Sequence[Block]) -> Iterator[Change]:
    before, after = ([block.raw.strip() for block in blocks] for blocks in (old, new))
    for kind, first, end, new_first, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for n in range(0 if kind == "equal" else max(end - first, new_end - new_first)):
            at = min(new_first + n, max(new_first, new_end - 1), len(new) - 1)
            is_new = new_first + n < new_end
            section = next((block.text for block in reversed(new[: at + is_new]) if block.level == 2), "")
            yield Change(
                section, new[at].lines[0] + 1, before[first + n] if first + n < end else "", after[at] if is_new else ""
            )
