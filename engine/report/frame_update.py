"""Brings the frame of a saved report up to date where it stands. Every other byte stays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.report.frame import Imprint, add_frame, remove_frame, source_table_at
from engine.report.markdown import render
from engine.report.parse import parse
from engine.report.phrases import SLOT, english_phrases
from engine.report.tree import Block, Row, Sentence
from store.records.dossier import Dossier
from store.records.report import Frame

LINES = ("byline", "counts", "tiers", "statistics", "no_model", "not_synthesised", "needs_review", "method_notes")
OUTCOMES = ("outcome_yes", "outcome_partly", "outcome_no", "outcome_yes_by_ranking", "outcome_partly_by_ranking")
STAND_INS = ("nothing_found", "all_above", "no_contradictions", "answered", "matched", "none_answered")
# Any other part that the user took out stays out.
RESTORED = (
    "outcome",
    "needs_review",
    "no_model",
    "not_synthesised",
    "stand-in",
    "table",
    "bias",
    "gaps",
    "method_notes",
)
Role = tuple[str, str]  # What a block of the frame is, and for a stand-in, its section.
Cast = list[tuple[Role | None, Block]]


def update_frame(blocks: Sequence[Block], frame: Frame, dossier: Dossier, imprint: Imprint) -> tuple[str, Frame]:
    """Frames the prose afresh, then carries each part of that frame over to the block that has its role."""
    markdown, new_frame = add_frame(remove_frame(blocks, frame), dossier, imprint)
    old, fresh = with_roles(blocks, frame), with_roles(parse(markdown), new_frame)
    known, current = set(frame.context), set(new_frame.context)
    wanted = {role: block for role, block in fresh if role}
    missing = missing_parts(old, fresh)

    result = []
    for b, (role, block) in enumerate(old):
        result.append(updated(block, wanted.pop(role, None), known, current) if role else block)
        result += (own_part(each, current) for each in missing.get(b, ()))
    # What has no role, such as a correction, stays for as long as it is in the text.
    kept = (sentence.text for role, block in old if not role for sentence in block.sentences)
    context = dict.fromkeys((*new_frame.context, *(text for text in kept if text in known)))
    return render(result), replace(new_frame, context=tuple(context))


def with_roles(blocks: Sequence[Block], frame: Frame) -> Cast:
    return list(zip(roles_of(blocks, frame), blocks, strict=True))


def missing_parts(old: Cast, fresh: Cast) -> dict[int, list[Block]]:
    """The frame's missing parts, by the index of the last old heading or part that comes before them."""
    anchors = {role or block.text: b for b, (role, block) in enumerate(old) if role or block.level}
    missing: dict[int, list[Block]] = {}
    at = 0
    for role, block in fresh:
        if role and role not in anchors and role[0] in RESTORED:
            missing.setdefault(at, []).append(block)
        elif role or block.level in (1, 2):
            at = anchors.get(role or block.text, at)
    return missing


def is_context(sentence: Sentence, context: set[str]) -> bool:
    return sentence.text in context and not sentence.citations


def roles_of(blocks: Sequence[Block], frame: Frame) -> Iterator[Role | None]:
    context, listing, section = set(frame.context), source_table_at(blocks, frame), ""
    for b, block in enumerate(blocks):
        section = block.text if block.level == 2 else section
        said = [sentence.text for sentence in block.sentences if is_context(sentence, context)]
        if b == listing:
            yield "table", ""
        elif not said or block.kind in ("heading", "table"):
            yield None
        elif block.kind == "list":
            yield "key" if set(said) & set(frame.key) else "gaps", ""
        elif frame.bias in said:
            yield "bias", ""
        elif any(opens_as(name, said, frame) for name in OUTCOMES):
            yield "outcome", ""
        elif name := next((name for name in (*LINES, *STAND_INS) if opens_as(name, said, frame)), ""):
            yield (name, "") if name in LINES else ("stand-in", section)
        else:
            yield None


def opens_as(name: str, said: Sequence[str], frame: Frame) -> bool:
    """Whether the sentences open with the named phrase, whatever its slots and white space hold."""
    template = "".join((frame.phrases.get(name) or english_phrases()[name]).split())
    return bool(re.match(".*?".join(map(re.escape, SLOT.split(template)[::2])), "".join("".join(said).split())))


def texts(row: Row) -> tuple[str, ...]:
    return tuple(sentence.text for cell in row.cells for sentence in cell)


def own_part(block: Block, context: set[str]) -> Block:
    """A block of the frame without any items of the user's that run on from it."""
    if block.kind != "list":
        return changed(block, raw="")
    return Block("list", tuple(row for row in block.rows if context.issuperset(texts(row))))


def updated(old: Block, new: Block | None, known: set[str], current: set[str]) -> Block:
    """Brings a block of the frame up to date. Sentences and items that the user put into it stay.

    `known` is what the old frame said, and `current` what the new one says.
    """
    new_rows = own_part(new, current).rows if new else ()
    if old.kind in ("table", "quote"):
        rows = new_rows
    elif old.kind == "list":
        kept = [row for row in old.rows if current.issuperset(texts(row)) or not known.issuperset(texts(row))]
        bullet = old.rows[0].prefix
        present = set(map(texts, kept))
        rows = (*kept, *(changed(row, prefix=bullet) for row in new_rows if texts(row) not in present))
    else:
        sentences = old.sentences
        first = next(n for n, sentence in enumerate(sentences) if is_context(sentence, known))
        own = [sentence for sentence in sentences[first:] if not is_context(sentence, known)]
        rows = (Row(((*sentences[:first], *(new.sentences if new else ()), *own),)),)
    if list(map(texts, rows)) == list(map(texts, old.rows)):
        return old
    return Block(old.kind, rows) if rows else Block("paragraph", ())
