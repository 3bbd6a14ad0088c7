"""What the gates need of the text that code has rendered into a report's body. It outlasts any one version."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from engine.report.tree import Block, Place, Sentence, walk
from store.records.base import digest
from store.records.dossier import Dossier

LONGEST_KEYED = 2_000  # Characters of a heading or header, which is hashed again for each sentence under it.


def keyed(blocks: Sequence[Block]) -> Iterator[tuple[Place, Sentence, str]]:
    """Each sentence with a key made of its text, headings and headers, so the same words elsewhere do not pass.

    Keys are stored in the database and in bundles, so the way to make one must never change.
    """

    @cache
    def fixed_text(block: int, row: int, cell: int) -> str:
        sentences = blocks[block].rows[row].cells[cell]
        return " ".join(sentence.text for sentence in sentences if not sentence.citations)[:LONGEST_KEYED]

    section = subsection = ""
    for place, sentence in walk(blocks):
        block, (_, row, cell, _) = blocks[place[0]], place
        if block.level and not place[3]:
            section, subsection = (block.text, "") if block.level <= 2 else (section, block.text)
        labels = (fixed_text(place[0], row, 0), fixed_text(place[0], 0, cell)) if block.kind == "table" else ()
        yield (
            place,
            sentence,
            digest([section[:LONGEST_KEYED], subsection[:LONGEST_KEYED], *labels, sentence.text])[:20],
        )


def with_rendered(dossier: Dossier, keys: Iterable[str]) -> Dossier:
    return replace(dossier, rendered=tuple(sorted({*dossier.rendered, *keys})))
