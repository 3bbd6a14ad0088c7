"""A table cell, read with its row and column headers."""

import re
from collections.abc import Sequence

from engine.support.facts import in_context, new_figures, new_names
from engine.support.lexicon import group, lexicon
from engine.support.plain_errors import conflict, instead
from engine.support.verbatim import is_copy
from engine.support.words import Token, read, read_all
from engine.text.evidence import Evidence, Support
from engine.text.words import fold

# The endings of plurals, participles and abstract nouns.
NO_NAME = re.compile("(?:[^sui]s|ed|[ts]ion|ing|ness|ity|ment|[ae]nce|[ae]ncy|ship|ism|ure|ly|age)$")


def header_doubt(headers: Sequence[str], evidence: Sequence[Evidence]) -> Support | None:
    """A name or figure in the headers that the quotes and their context lack."""
    for header in read_all(*headers):
        known = in_context(evidence)
        alone = [word.text for word in header.words if len(header.words) == 1 and may_be_name(word)]
        new = [*new_names(header, known), *new_figures(header, known), *(alone if header.keys - known.keys else ())]
        if new:
            return Support("unclear", f"“{new[0]}”, in its header, is not in the quote")
    return None


def may_be_name(word: Token) -> bool:
    """For a word that has its capital from standing first."""
    listed = word.key in group("common") or word.key in lexicon("en").opposed
    return word.text.istitle() and word.text.isascii() and not listed and not NO_NAME.search(word.text)


def cell_verdict(cell: str, headers: Sequence[str], evidence: Sequence[Evidence]) -> Support | None:
    """The verdict on a cell that copies, or plainly miscopies, what a quote gives under the same headers."""
    found = [value for each in evidence for row in each.quote.splitlines() for value in named_by(headers, row, each)]
    if any(is_copy(cell, value) and len(read(cell)) == len(read(value)) for value in found):
        return Support("supported", "it is the quote's cell under the same headers")
    said = read(cell)
    if len(said) != 1 or len(said[0].figures) != 1:
        return None
    figure = said[0].figures[0]
    named = {key for header in read_all(*headers) for key in header.keys} | said[0].keys
    quoted = read_all(*(found or (each.quote for each in evidence if " | " not in each.quote)))
    figures = [each for sentence in quoted for each in sentence.figures]
    # In prose, the one figure of a sentence that has every word of the headers.
    meant = found or any(each.figures and named <= each.keys for each in quoted)
    if meant and len(figures) == 1 and not any(each.cues for each in (*said, *quoted)):
        return Support("unsupported", instead(figure, figures[0])) if conflict(figure, figures[0]) else None
    return None


def named_by(headers: Sequence[str], row: str, evidence: Evidence) -> list[str]:
    """The values that the headers name in a row, `Header: cell | Header: cell`, or in a line, `Label: value`."""
    cells = [cell.partition(": ")[::2] if ": " in cell else ("", cell) for cell in row.split(" | ")]
    label = cells.pop(0)[1] if len(cells) > 1 else ""
    wanted, titles = spelling(*headers), spelling(*evidence.frame)
    labelled = ((spelling(label, name), value) for name, value in cells)
    return [value for words, value in labelled if words and words <= wanted <= words | titles]


def spelling(*labels: str) -> set[str]:
    return {word.strip("(),") for label in labels for word in fold(label).split()}
