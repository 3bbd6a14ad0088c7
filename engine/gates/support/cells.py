"""A table cell, read with its row and column headers."""

from collections.abc import Sequence

from engine.gates.evidence import Support
from engine.gates.support.alignment import spelled_out
from engine.gates.support.clauses import read
from engine.gates.support.lexicon import lexicon
from engine.gates.support.quotes import Quoted
from engine.gates.support.statement import statement_fault
from engine.gates.support.verdicts import unclear

SHORTEST_SENTENCE = 4  # A cell of fewer words means nothing without its headers.


def header_fault(headers: Sequence[str], sources: Sequence[Quoted]) -> Support | None:
    """A name or figure in the headers that the quote and its context lack."""
    for number, header in enumerate(headers):
        for sentence in read(header):
            for word in sentence.words:
                # A lone capitalised word is a name if it is none of the words that head columns.
                lone = (
                    len(sentence.words) == 1 and word.text.istitle() and word.key not in lexicon("en").groups["common"]
                )
                named = word.name or word.value or (lone and not is_abstract(word.text) and number < 2)
                if (
                    named
                    and word.key not in lexicon("en").groups["common"]
                    and not any(word in source for source in sources)
                ):
                    return unclear(f"“{spelled_out(word, sentence)}”, in its header, is not in the quote")
    return None


def is_abstract(word: str) -> bool:
    return word.lower().endswith(tuple(lexicon("en").groups["endings"]))


def cell_fault(cell: str, headers: Sequence[str], sources: Sequence[Quoted]) -> Support | None:
    own = statement_fault(cell, sources)
    if (
        own
        and own.verdict == "unsupported"
        and sum(len(sentence.words) for sentence in read(cell)) != 0
        and "something else" not in own.reason
    ):
        return own
    if absent := header_fault(headers, sources):
        return absent
    words = [word for sentence in read(cell) for word in sentence.words]
    if not own and len(words) >= SHORTEST_SENTENCE and not any(word.value for word in words):
        return None
    blank = lexicon("en").groups["blank"]
    telling = [
        header
        for header in headers
        if any(word.key not in blank for sentence in read(header) for word in sentence.words)
    ]
    return statement_fault(
        " ".join(
            [*(lowered(header) for header in telling[:-1]), *(f"{lowered(header)}:" for header in telling[-1:]), cell]
        ),
        sources,
    )


def lowered(header: str) -> str:
    """So that "Price" is not taken for a name."""
    return header.lower() if header[1:].islower() else header
