"""What a revision says of itself in the report, and to the user."""

from collections.abc import Iterator, Sequence
from datetime import date
from difflib import SequenceMatcher

from engine.analysts.editing import Edit, Redraft, ReportLine
from engine.gates.claims import shorten
from engine.report.phrases import listed, said
from engine.report.tree import Block, Place, paragraph
from store.records.dossier import Dossier
from store.records.rework import ChangedBlock


def corrections(
    edits: Sequence[Edit], lines: dict[Place, ReportLine], dossier: Dossier
) -> Iterator[tuple[int | None, Block]]:
    """The notes of correction, each once, with the index of the last block that had the statement.

    A distrusted source is not quoted again: one remark names them all, and has no index since it goes under Gaps.
    """
    plan, sources = dossier.plan, dossier.sources
    corrected = [
        lines[edit.place].statement for edit in sorted(edits, key=lambda edit: edit.place) if edit.action == "correct"
    ]
    last: dict[str, int] = {}
    titles: dict[str, None] = {}
    for statement in corrected:
        distrusted = [sources[n].page.title for n in statement.citations if n in sources and sources[n].distrusted]
        titles |= dict.fromkeys(distrusted)
        if not distrusted:
            last[statement.text.strip("“”")] = statement.place[0]
    for text, block in last.items():
        yield block, paragraph([said(plan, "corrected", date=date.today(), statement=text)])
    if titles:
        yield None, paragraph([said(plan, "withdrawn", date=date.today(), titles=listed(plan, titles))])


def nothing_better(request: str, dossier: Dossier) -> Block:
    return paragraph([said(dossier.plan, "nothing_better", date=date.today(), request=shorten(request))])


def not_done(request: str, note: str, dossier: Dossier) -> Block:
    return paragraph([said(dossier.plan, "not_done", date=date.today(), request=shorten(request), note=note)])


def outcome_of(drafted: Redraft, rejected: int) -> str:
    """Tells the user what a revision did. `rejected` counts the new sentences that the gates did not pass."""
    edits, anew = drafted.edits, sum(text.replaces_from is not None for text in drafted.texts)
    counts = {
        "corrected": sum(edit.action == "correct" and edit.wording is not None for edit in edits),
        "removed": sum(edit.action != "add" and edit.wording is None for edit in edits),
        "reworded or cited anew": sum(edit.action == "reword" and edit.wording is not None for edit in edits),
        "added": sum(edit.action == "add" and edit.wording is not None for edit in edits),
    }
    told = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    passages = ", ".join(
        f"{n} {what}" for what, n in (("written anew", anew), ("added", len(drafted.texts) - anew)) if n
    )
    sentences = [
        f"Statements: {told}." * bool(told),
        f"Passages: {passages}." * bool(passages),
        "Another source disagrees; see Contradictions." * (not told and not passages),
        f"The gates then reworded, replaced or struck {rejected}." * bool(rejected),
        f"Changes that could not be placed or had no quote, and were left out: {drafted.dropped}."
        * bool(drafted.dropped),
    ]
    return " ".join(filter(None, sentences))


def changes_between(old: Sequence[Block], new: Sequence[Block]) -> Iterator[ChangedBlock]:
    before, after = ([block.raw.strip() for block in blocks] for blocks in (old, new))
    for kind, first, end, new_first, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for n in range(0 if kind == "equal" else max(end - first, new_end - new_first)):
            at = min(new_first + n, max(new_first, new_end - 1), len(new) - 1)
            is_new = new_first + n < new_end
            section = next((block.text for block in reversed(new[: at + is_new]) if block.level == 2), "")
            yield ChangedBlock(
                section, new[at].lines[0] + 1, before[first + n] if first + n < end else "", after[at] if is_new else ""
            )
