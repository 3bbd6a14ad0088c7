"""The parts of a report are written at once, so an editor takes out what one repeats of another."""

from collections.abc import Sequence
from dataclasses import replace

from engine.analysts.editing import Cut, numbered
from engine.report.citing import with_grounds
from engine.report.markers import bare, split_sentences
from engine.report.tree import Block, Place, Sentence, edit
from store.records.dossier import Dossier
from store.records.report import Grounds

WORTH_EDITING = 30  # Sentences.


def needs_editor(body: Sequence[Block], dossier: Dossier) -> bool:
    return not dossier.plan.one_fact and len(numbered(body)) >= WORTH_EDITING


def without_repeats(body: Sequence[Block], cuts: Sequence[Cut], dossier: Dossier) -> tuple[list[Block], Dossier]:
    """Makes the cuts whose other sentence stays. The summary, tables, steps and quotations are left as they are."""
    sentences = numbered(body)
    starts = [b for b, block in enumerate(body) if block.level == 2]
    section = {n: sum(b < place[0] for b in starts) for n, (place, _) in sentences.items()}
    changes: dict[Place, list[Sentence]] = {}
    grounds: list[Grounds] = []
    gone: set[int] = set()
    relied_on: set[int] = set()
    for cut in cuts:
        if section.get(cut.sentence, 1) == 1 or cut.sentence in relied_on:
            continue
        place, old = sentences[cut.sentence]
        block = body[place[0]]
        if block.kind != "paragraph" and not (block.kind == "list" and block.rows[place[1]].prefix.strip() in "-*+"):
            continue
        if (text := bare(cut.text)) and (held := dossier.grounds.get(old.text)) and old.label != "ESTIMATED":
            changes[place] = [replace(old, markup=piece.markup) for piece in split_sentences(text)]
            grounds += (Grounds(each.text, held.quotes, held.inference) for each in changes[place])
            gone.add(cut.sentence)
        elif not text and cut.repeats in sentences.keys() - gone - {cut.sentence}:
            others = {n for n in sentences if section[n] == section[cut.sentence]} - gone - {cut.sentence}
            if others:  # No section is left empty.
                changes[place] = []
                gone.add(cut.sentence)
                relied_on.add(cut.repeats)
    return edit(body, lambda place, sentence: changes.get(place, [sentence])), with_grounds(dossier, grounds)
