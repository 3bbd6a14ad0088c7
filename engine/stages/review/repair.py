"""What becomes of a statement that its quotes do not support."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.gates.verdicts import evidence_of
from engine.reading.passages import passages_in
from engine.report.citing import rest_on, with_grounds
from engine.report.markdown import render
from engine.report.markers import split_sentences
from engine.report.parse import parse
from engine.report.tree import Block, Place, Sentence, block_quote, edit, walk
from store.records.dossier import Dossier
from store.records.evidence import Note, Quote
from store.records.report import Grounds, Statement


async def repair(
    body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier, analyst: Analyst, *, may_reword: bool
) -> tuple[list[Block], Dossier]:
    mendable = [fault for fault in faults if fault.quotes and may_reword]
    if mendable and (wordings := await analyst.rewrite(dossier, mendable)):
        return reword(body, faults, wordings, dossier)
    return quote_or_strike(body, faults, dossier)


def as_saved(body: Sequence[Block]) -> list[Block]:
    """Split into sentences as the gates will split it, and without the blocks that were emptied."""
    return parse(render(body))


def resting_on(
    markup: str, quotes: Sequence[Quote], *, inference: bool = False
) -> tuple[list[Sentence], list[Grounds]]:
    """A reworded inference is no longer the analysis's own, so it will need a judge."""
    sentences = [rest_on(piece, quotes, inference=inference) for piece in split_sentences(markup)]
    return sentences, [Grounds(sentence.text, tuple(quotes)) for sentence in sentences]


def reword(
    body: Sequence[Block], faults: Sequence[Statement], wordings: dict[str, str], dossier: Dossier
) -> tuple[list[Block], Dossier]:
    new = {
        fault.place: resting_on(wordings[fault.text], fault.quotes, inference=fault.label in ("REASONED", "ESTIMATED"))
        for fault in faults
        if fault.text in wordings and fault.quotes
    }
    body = edit(body, lambda place, sentence: new[place][0] if place in new else [sentence])
    return as_saved(body), with_grounds(dossier, (each for _, grounds in new.values() for each in grounds))


def quote_or_strike(
    body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier
) -> tuple[list[Block], Dossier]:
    """The source's own words take its place. If it has none to give, it goes, and Gaps says so."""
    by_place = {fault.place: fault for fault in faults}
    standing = " ".join(sentence.text for place, sentence in walk(body) if place not in by_place)
    after: dict[int, list[Block]] = {}
    grounds: list[Grounds] = []
    struck: list[Note] = []

    def mend(place: Place, sentence: Sentence) -> list[Sentence]:
        nonlocal standing
        if (fault := by_place.get(place)) is None:
            return [sentence]
        block = body[place[0]]
        words = "" if block.kind == "heading" else words_to_quote(fault, dossier)
        if not words or words in standing:
            titles = (b.text for b in reversed(body[: place[0]]) if b.level == 2)
            struck.append(Note("struck", next(titles, dossier.plan.title)))
            return []
        standing += words
        in_place = block.kind != "paragraph"
        sentences, added = resting_on(Sentence.of(f"“{words}”" if in_place else words).markup, fault.quotes[:1])
        grounds.extend(added)
        if not in_place:
            after.setdefault(place[0], []).append(block_quote(sentences))
        return sentences if in_place else []

    mended = [new for b, block in enumerate(edit(body, mend)) for new in (block, *after.get(b, ()))]
    notes = tuple(dict.fromkeys((*dossier.notes, *struck)))
    return as_saved(mended), replace(with_grounds(dossier, grounds), notes=notes)


def words_to_quote(fault: Statement, dossier: Dossier) -> str:
    if not fault.quotes or fault.label in ("REASONED", "ESTIMATED"):
        return ""
    quote = fault.quotes[0]
    words = " ".join(evidence_of(quote, dossier).quote.split())
    inside = passages_in(dossier.sources[quote.source].page.text, quote.start, quote.end)
    # If even the source's words failed here, as under a wrong column, they are not tried again.
    return "" if fault.text.strip("“”") in words or any(passage.kind == "code" for passage in inside) else words
