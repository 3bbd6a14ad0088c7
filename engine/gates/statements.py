"""Finds the statements of a report, and the quotes that each must answer to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from engine.assets import asset_text
from engine.reading.ranking import closest_passages
from engine.reading.words import stop_words, terms, word_count
from engine.report.citing import LONGEST_LABEL, is_label_place
from engine.report.frame import source_table_at
from engine.report.kept import keyed, rendered_keys
from engine.report.tree import Block, Cell, Citation, Place, Sentence, walk
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Frame

WORD = re.compile(r"[^\W_]+")
NOTHING = "—–-−… .?"
SHORT_LABEL = 3  # Words: too few to hold a claim, so a user may write their own.
FRESH_PASSAGES = 3
NOT_CONNECTIVE = frozenset({"no", "nor", "not", "all", "only", "t"})


@dataclass(frozen=True, slots=True)
class Found:
    place: Place
    sentence: Sentence
    headers: tuple[str, ...]
    key: str = ""  # Set if code rendered these very words in this very place.


def find_statements(blocks: Sequence[Block], dossier: Dossier, frame: Frame) -> Iterator[Found]:
    """Every sentence but for headings, connectives, table labels and the source table."""
    listing = source_table_at(blocks, frame) if frame.headings else None
    fixed = {*frame.headings, *dossier.plan.phrases.values()}
    rendered = rendered_keys(dossier)
    keys = {place: key for place, _, key in keyed(blocks) if key in rendered} if rendered else {}
    for place, sentence in walk(blocks):
        block, text = blocks[place[0]], sentence.text
        # In a cell, a tick or a cross is a statement too.
        blank = not text.strip(NOTHING) if block.kind == "table" else not WORD.search(text)
        if place[0] == listing or blank:
            continue
        if not sentence.citations:
            label = is_label_place(blocks, place) and (text in fixed or is_label(text, block, place, dossier))
            if label or block.kind == "heading" or (WORD.search(text) and is_connective(text)):
                continue
        # In a playbook's table a cell is a whole statement, and the headers only name the method's parts.
        headed = block.kind == "table" and (place[0], 0, 0, 0) not in keys
        headers = (
            tuple(header for header in headers_of(block, place) if header and header not in fixed) if headed else ()
        )
        yield Found(place, sentence, headers, keys.get(place, ""))


@cache
def connectives() -> frozenset[str]:
    return (stop_words() - NOT_CONNECTIVE) | frozenset(asset_text("words/connectives.txt").split())


def is_connective(text: str) -> bool:
    return all(word in connectives() for word in WORD.findall(text.lower()))


def is_label(text: str, table: Block, place: Place, dossier: Dossier) -> bool:
    """One that the user wrote must be short, and label something that is checked."""
    if (written := dossier.grounds.get(text)) is not None and not written.quotes:
        return True
    _, row, cell, _ = place
    labelled = table.rows[row].cells if row else [each.cells[cell] for each in table.rows]
    checked = not (row or cell) or any(sentence.citations for each in labelled for sentence in each)
    return word_count(text) <= SHORT_LABEL and (checked or dossier.run.kind == "audit")


def headers_of(table: Block, place: Place) -> list[str]:
    def text_of(cell: Cell) -> str:
        return " ".join(sentence.text for sentence in cell)

    _, row, cell, _ = place
    label = table.rows[row].cells[0]
    labelled = cell and not (any(s.citations for s in label) and word_count(text_of(label)) > LONGEST_LABEL)
    return [text_of(label) if labelled else "", text_of(table.rows[0].cells[cell]) if row else ""]


def is_cited(quote: Quote, citations: Sequence[Citation]) -> bool:
    return any(quote.source == c.source and c.page in (0, quote.page) for c in citations)


def written_from(sentence: Sentence, dossier: Dossier) -> list[Quote]:
    grounds = dossier.grounds.get(sentence.text)
    quotes = grounds.quotes if grounds else ()
    return [q for q in quotes if is_cited(q, sentence.citations) and is_usable(q.source, dossier)]


def is_usable(number: int, dossier: Dossier) -> bool:
    return number in dossier.sources and not dossier.sources[number].distrusted


def matched_afresh(sentence: Sentence, dossier: Dossier) -> list[Quote]:
    """For an edited statement: the quotes of the sentence that it most resembles, then the closest passages."""
    wanted = set(terms(sentence.text))

    def likeness(text: str) -> float:
        other = set(terms(text))
        return len(wanted & other) / (len(wanted | other) or 1)

    written = [g for g in dossier.grounds.values() if any(is_cited(q, sentence.citations) for q in g.quotes)]
    closest = max(written, key=lambda grounds: likeness(grounds.text), default=None)
    quotes = list(closest.quotes) if closest and likeness(closest.text) >= 0.5 else []
    for source in (dossier.sources[number] for number in sentence.sources if number in dossier.sources):
        passages = closest_passages(source.page, sentence.text, FRESH_PASSAGES)
        quotes += (Quote.cut(source, passage.start, passage.end) for passage in passages)
    return [q for q in dict.fromkeys(quotes) if is_cited(q, sentence.citations) and is_usable(q.source, dossier)]
