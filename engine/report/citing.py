"""Turns a draft's references to claims and conclusions into citations, and records what each sentence rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from engine.report.markers import split_sentences
from engine.report.tree import Block, Citation, Place, Sentence, edit
from engine.text.words import terms, word_count
from store.records.analysis import Conclusion
from store.records.derived import Derived
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Grounds

LONGEST_LABEL = 8  # Words.
RESTATED = 0.7  # The share of a sentence's terms that must come from the conclusion that it restates.


def cite(blocks: Sequence[Block], dossier: Dossier) -> tuple[list[Block], Dossier]:
    conclusions = {conclusion.id: conclusion for conclusion in dossier.analysis.conclusions}
    grounds: list[Grounds] = []
    calculated: dict[str, tuple[Derived, ...]] = {}

    def cited(place: Place, sentence: Sentence) -> list[Sentence]:
        drawn = [conclusions[ref] for ref in sentence.refs if ref in conclusions]
        ids = [*sentence.refs, *(premise for conclusion in drawn for premise in conclusion.premises)]
        quotes = tuple(quote for ref in ids if ref in dossier.claims for quote in dossier.claims[ref].quotes)
        derived = tuple(dict.fromkeys(each for conclusion in drawn for each in conclusion.derived))
        if not quotes and not derived:
            if is_label_place(blocks, place) and word_count(sentence.text) <= LONGEST_LABEL:
                grounds.append(Grounds(sentence.text, ()))
            return [Sentence(sentence.markup)]  # A writer's own numbers and labels count for nothing.
        pieces = [rest_on(piece, quotes, inference=bool(drawn)) for piece in split_sentences(sentence.markup)]
        grounds.extend(Grounds(piece.text, quotes, restates(piece.text, drawn)) for piece in pieces)
        calculated.update((piece.text, derived) for piece in pieces if derived)
        return [replace(piece, label="ESTIMATED") for piece in pieces] if derived else pieces

    blocks = edit(blocks, cited)
    return blocks, changed(with_grounds(dossier, grounds), calculated=dossier.calculated | calculated)


def restates(text: str, drawn: Sequence[Conclusion]) -> bool:
    """Whether a sentence really restates these conclusions. A writer can put a conclusion's id after anything."""
    said = terms(text)
    concluded = set(terms(" ".join(words for each in drawn for words in (each.text, *each.other_readings))))
    return bool(drawn) and sum(term in concluded for term in said) >= RESTATED * len(said)


def is_label_place(blocks: Sequence[Block], place: Place) -> bool:
    block, row, cell, _ = place
    return blocks[block].kind == "table" and 0 in (row, cell)


def rest_on(sentence: Sentence, quotes: Iterable[Quote], *, inference: bool = False) -> Sentence:
    """Cites a sentence to these quotes, and labels it. `[VERIFIED]` is given later, by the check that can show it."""
    citations = tuple(sorted({Citation(quote.source, quote.page or 0) for quote in quotes}))
    label = "REASONED" if inference else "SOURCED"
    return replace(sentence, citations=citations, label=label, refs=(), unchecked=False)  # type: ignore[arg-type]


def with_grounds(dossier: Dossier, added: Iterable[Grounds]) -> Dossier:
    """Records what sentences rest on. Where the same words stand twice, their citations tell the quotes apart."""
    grounds = dict(dossier.grounds)
    for new in added:
        old = grounds.get(new.text, new)
        quotes = tuple(dict.fromkeys((*old.quotes, *new.quotes)))
        grounds[new.text] = Grounds(new.text, quotes, old.inference or new.inference)
    return changed(dossier, grounds=grounds)
