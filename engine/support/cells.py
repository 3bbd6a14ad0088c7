"""A table cell, read with its row and column headers."""

from collections.abc import Sequence

from engine.support.faults import unclear, worst
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.sentences import read, words_of
from engine.support.lexicon import lexicon
from engine.support.matching.quotes import Quoted
from engine.support.rules.names import may_be_name
from engine.support.rules.quantities import figure_faults
from engine.support.statement import statement_fault
from engine.text.evidence import Support

SHORTEST_SENTENCE = 3  # A cell of fewer words means nothing without its headers.


def header_fault(headers: Sequence[str], sources: Sequence[Quoted]) -> Support | None:
    """A name or figure in the headers that the quote and its context lack."""
    common = lexicon("en").groups["common"]
    for sentence in (sentence for header in headers for sentence in read(header)):
        for word in sentence.words:
            named = (word.name and word.key not in common) or (len(sentence.words) == 1 and may_be_name(word))
            if (named or word.value) and not any(word in source for source in sources):
                return unclear(f"“{spelled_out(word, sentence)}”, in its header, is not in the quote")
    return None


def cell_fault(cell: str, headers: Sequence[str], sources: Sequence[Quoted]) -> Support | None:
    words = words_of(cell)
    if sum(not word.value for word in words) >= SHORTEST_SENTENCE:
        return worst(filter(None, (statement_fault(cell, sources), header_fault(headers, sources))))
    wrong = worst(fault for sentence in read(cell) for fault in figure_faults(sentence, sources))
    if fault := worst(filter(None, (wrong, header_fault(headers, sources)))):
        return fault
    blank = lexicon("en").groups["blank"]
    telling = [header for header in headers if any(word.key not in blank for word in words_of(header))]
    # Lower case, so that "Price" is not taken for a name.
    subject = " ".join(header.lower() if header[1:].islower() else header for header in telling)
    return statement_fault(f"{subject}: {cell}", sources)
