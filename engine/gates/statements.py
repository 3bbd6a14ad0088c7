"""Finds the statements of a report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from engine.assets import asset_text
from engine.report.citing import LONGEST_LABEL, is_label_place
from engine.report.frame import source_table_at
from engine.report.kept import keyed
from engine.report.tree import Block, Cell, Place, Sentence, walk
from engine.text.words import stop_words, word_count
from store.records.dossier import Dossier
from store.records.report import Frame

WORD = re.compile(r"[^\W_]+")
EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")
SENTENCE_END = re.compile(r"(?:(?<!\bInc)(?<!\bLtd)(?<!\bCo)(?<!\bCorp)[.!?。！？]|[”」\"])$")
EMPTY_CELL = "—–-−… .?"
SHORT_LABEL = 3  # Words: too few to hold a claim, so a user may write their own.
HEADER_SENTENCES, HEADER_CHARACTERS = 3, 300  # The most of a header that is read again with each of its cells.
NOT_CONNECTIVE = frozenset({"no", "nor", "not", "all", "only", "t"})
STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True, slots=True)
class PlacedSentence:
    place: Place
    sentence: Sentence
    headers: tuple[str, ...]
    key: str = ""  # Set if code rendered these very words in this very place.


def find_statements(blocks: Sequence[Block], dossier: Dossier, frame: Frame) -> Iterator[PlacedSentence]:
    """Every sentence but for headings, connectives, table labels and the source table."""
    fixed = {*frame.headings, *dossier.plan.phrases.values()}
    rendered = frozenset(dossier.rendered)
    keys = {place: key for place, _, key in keyed(blocks) if key in rendered} if rendered else {}
    for place, sentence in sentences_in(blocks, frame):
        block, text = blocks[place[0]], sentence.text
        if not sentence.citations:
            label = is_label_place(blocks, place) and (
                text in fixed or is_written_label(text, dossier) or is_short_label(text, block, place, dossier)
            )
            if label or block.kind == "heading" or is_connective(text):
                continue
        # In a playbook's table a cell is a whole statement, and the headers only name the method's parts.
        headed = block.kind == "table" and (place[0], 0, 0, 0) not in keys
        headers = tuple(each for each in headers_of(block, place) if each and each not in fixed) if headed else ()
        yield PlacedSentence(place, sentence, headers, keys.get(place, ""))


def sentences_in(blocks: Sequence[Block], frame: Frame) -> Iterator[tuple[Place, Sentence]]:
    """The sentences that say something, outside the source table. A tick or a cross does."""
    listing = source_table_at(blocks, frame) if frame.headings else None
    for place, sentence in walk(blocks):
        text = sentence.text
        says = text.strip(EMPTY_CELL) if blocks[place[0]].kind == "table" else WORD.search(text) or EMOJI.search(text)
        if says and place[0] != listing:
            yield place, sentence


def straightened(text: str) -> str:
    """The text with straight quotation marks, since editors exchange curly and straight ones."""
    return text if text.isascii() else text.translate(STRAIGHT_QUOTES)


@cache
def connectives() -> frozenset[str]:
    return frozenset(asset_text("words/connectives.txt").split())


def is_connective(text: str) -> bool:
    """Whether it only links, as "The details follow." does. Small words alone can make a claim: "Both can"."""
    words = set(WORD.findall(text.lower()))
    small = words - connectives()
    return small != words and small <= stop_words() and small.isdisjoint(NOT_CONNECTIVE) and not EMOJI.search(text)


def is_written_label(text: str, dossier: Dossier) -> bool:
    return (written := dossier.grounds.get(text)) is not None and not written.quotes


def is_short_label(text: str, table: Block, place: Place, dossier: Dossier) -> bool:
    """Whether this is a table's short label: all that its cell holds, and a label of something that is checked."""
    _, row, cell, _ = place
    if word_count(text) > SHORT_LABEL or len(table.rows[row].cells[cell]) > 1:
        return False
    if not (row or cell) or dossier.run.kind == "audit":
        return True
    labelled = table.rows[row].cells if row else (each.cells[cell] for each in table.rows)
    return any(sentence.citations for each in labelled for sentence in each)


def headers_of(table: Block, place: Place) -> list[str]:
    """The row's label and the column's header; empty where there is none."""

    def text_of(cell: Cell) -> str:
        return " ".join(sentence.text[:HEADER_CHARACTERS] for sentence in cell[:HEADER_SENTENCES])

    _, row, cell, _ = place
    label = table.rows[row].cells[0][:HEADER_SENTENCES]
    # A cited sentence, as on the left of a table of evidence for and against, is no header to what stands beside it.
    is_sentence = word_count(text_of(label)) > LONGEST_LABEL or SENTENCE_END.search(text_of(label))
    is_statement = is_sentence and any(sentence.citations for sentence in label)
    return [text_of(label) if cell and not is_statement else "", text_of(table.rows[0].cells[cell]) if row else ""]
