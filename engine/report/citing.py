"""Turns a draft's references to claims and conclusions into citations, and records what each sentence rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from engine.report.markers import split_sentences, unlabelled
from engine.report.tree import Block, Citation, Place, Sentence, edit
from engine.text.words import word_count
from store.records.derived import Derived
from store.records.dossier import Dossier
from store.records.evidence import Basis, Quote
from store.records.report import Grounds

LONGEST_LABEL = 8  # Words.


def cite(blocks: Sequence[Block], dossier: Dossier) -> tuple[list[Block], Dossier]:
    conclusions = {conclusion.id: conclusion for conclusion in dossier.analysis.conclusions}
    grounds: list[Grounds] = []
    calculated: dict[str, tuple[Derived, ...]] = {}

    def cited(place: Place, sentence: Sentence) -> list[Sentence]:
        drawn = [conclusions[ref] for ref in sentence.refs if ref in conclusions]
        ids = [*sentence.refs, *(premise for conclusion in drawn for premise in conclusion.premises)]
        quotes = tuple(quote for ref in ids if ref in dossier.claims for quote in dossier.claims[ref].quotes)
        derived = tuple(dict.fromkeys(each for conclusion in drawn for each in conclusion.derived))
        inference = bool(drawn) or sentence.label == "REASONED"
        quoted = any(sentence.text.strip("“”") in " ".join(quote.text.split()) for quote in quotes)
        if not quoted and blocks[place[0]].level not in (1, 2):  # The plan's names are checked as they are.
            sentence = replace(sentence, markup=unlabelled(sentence.markup))
        if not quotes and not derived:
            if sentence.label == "PROPOSED" and blocks[place[0]].is_proposal:
                return [Sentence(sentence.markup, label="PROPOSED")]
            if is_label_place(blocks, place) and word_count(sentence.text) <= LONGEST_LABEL:
                grounds.append(Grounds(sentence.text, ()))
            return [Sentence(sentence.markup)]  # A writer's own numbers and labels count for nothing.
        pieces = [rest_on(piece, quotes, inference=inference) for piece in split_sentences(sentence.markup)]
        grounds.extend(Grounds(piece.text, quotes, inference) for piece in pieces)
        calculated.update((piece.text, derived) for piece in pieces if derived)
        return [replace(piece, label="ESTIMATED") for piece in pieces] if derived else pieces

    blocks = edit(blocks, cited)
    return blocks, changed(with_grounds(dossier, grounds), calculated=dossier.calculated | calculated)


def is_label_place(blocks: Sequence[Block], place: Place) -> bool:
    block, row, cell, _ = place
    return blocks[block].kind == "table" and 0 in (row, cell)


def rest_on(sentence: Sentence, quotes: Iterable[Quote], *, inference: bool = False) -> Sentence:
    """Cites a sentence to these quotes, and labels it. `[VERIFIED]` is given later, by the check that can show it."""
    citations = tuple(sorted({Citation(quote.source, quote.page or 0) for quote in quotes}))
    label: Basis = "REASONED" if inference else "SOURCED"
    return replace(sentence, citations=citations, label=label, refs=(), unchecked=False, mark="", notes=())


def with_grounds(dossier: Dossier, added: Iterable[Grounds]) -> Dossier:
    """Records what sentences rest on. Where the same words stand twice, their citations tell the quotes apart."""
    grounds = dict(dossier.grounds)
    for new in added:
        old = grounds.get(new.text, new)
        quotes = tuple(dict.fromkeys((*old.quotes, *new.quotes)))
        grounds[new.text] = Grounds(new.text, quotes, old.inference or new.inference)
    return changed(dossier, grounds=grounds)
