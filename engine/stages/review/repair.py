"""What becomes of a statement that its quotes do not support: it is reworded, replaced by its quote, or struck."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.gates.verdicts import evidence_of
from engine.report.citing import rest_on, with_grounds
from engine.report.inline import escape, one_line
from engine.report.markdown import render
from engine.report.markers import split_sentences
from engine.report.parse import parse
from engine.report.tree import Block, Place, Sentence, block_quote, edit, paragraph, walk
from engine.stages.review.rulings import judge_open_cases, rulings_on
from engine.stages.tools import Tools
from engine.text.language import base_language, written_in
from engine.text.passages import passages_in
from engine.text.words import share_of
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Note, Page, Quote
from store.records.report import Grounds, Statement

LONGEST_QUOTED = 600  # Characters that may take the place of one sentence.
LANGUAGE_SAMPLE = 2_000  # Characters of a page. A quote alone may be too short to tell.


def as_saved(body: Sequence[Block]) -> list[Block]:
    """The blocks as the gates will read them: split into sentences afresh, and without the emptied ones."""
    return parse(render(body))


def resting_on(
    markup: str, quotes: Sequence[Quote], *, inference: bool = False
) -> tuple[list[Sentence], list[Grounds]]:
    """Splits a wording into sentences that cite these quotes. With none, it can only be a proposal."""
    if not quotes:
        return [Sentence(piece.markup, label="PROPOSED") for piece in split_sentences(markup)], []
    sentences = [rest_on(piece, quotes, inference=inference) for piece in split_sentences(markup)]
    return sentences, [Grounds(sentence.text, tuple(quotes)) for sentence in sentences]


async def reword(
    body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier, analyst: Analyst
) -> tuple[list[Block], Dossier] | None:
    """Has the analyst reword the faulty statements, and strikes those left empty. None if it rewords none."""
    quoted = [fault for fault in faults if fault.quotes or (fault.label == "PROPOSED" and fault.judged)]
    if not quoted or not (wordings := await analyst.rewrite(dossier, quoted)):
        return None
    new = {
        fault.place: resting_on(wordings[fault.text], fault.quotes, inference=fault.label in INFERRED)
        for fault in quoted
        if fault.text in wordings
    }
    for fault in quoted:  # A reworded estimate still rests on its calculations.
        if fault.place in new and (derived := dossier.calculated.get(fault.text)):
            sentences, grounds = new[fault.place]
            new[fault.place] = [changed(sentence, label="ESTIMATED") for sentence in sentences], grounds
            dossier = replace(dossier, calculated=dossier.calculated | {each.text: derived for each in sentences})
    dossier = with_struck_noted(body, [fault for fault in quoted if wordings.get(fault.text) == ""], dossier)
    body = edit(body, lambda place, sentence: new[place][0] if place in new else [sentence])
    return as_saved(body), with_grounds(dossier, (each for _, grounds in new.values() for each in grounds))


def strike(body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier) -> tuple[list[Block], Dossier]:
    struck = {fault.place for fault in faults}
    kept = edit(body, lambda place, sentence: [] if place in struck else [sentence])
    return as_saved(kept), with_struck_noted(body, faults, dossier)


def with_struck_noted(body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier) -> Dossier:
    """Notes each section that has lost a statement, for Gaps."""

    def section_of(fault: Statement) -> str:
        return next((block.text for block in reversed(body[: fault.place[0]]) if block.level == 2), dossier.plan.title)

    notes = (*dossier.notes, *(Note("struck", section_of(fault)) for fault in faults))
    return replace(dossier, notes=tuple(dict.fromkeys(notes)))


async def quote_or_strike(
    body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier, tools: Tools
) -> tuple[list[Block], Dossier]:
    """Replaces each faulty statement by its quote, or strikes it. In prose, the quote follows as a block quote.

    Where they are in another language, their translation stands where the statement stood.
    """
    words = words_to_quote(body, faults, dossier)
    translations, dossier = await judged_translations(words, dossier, tools)
    instead: dict[Place, list[Sentence]] = {fault.place: [] for fault in faults}
    after: dict[int, list[Block]] = {}
    grounds: list[Grounds] = []
    for fault, text in words.items():
        in_paragraph = body[fault.place[0]].kind == "paragraph"
        quoted, own = resting_on(escape(text if in_paragraph else f"“{text}”"), fault.quotes[:1])
        grounds += own
        instead[fault.place] = [*translations.get(fault, ()), *(() if in_paragraph else quoted)]
        if in_paragraph:
            after.setdefault(fault.place[0], []).append(block_quote(quoted))
    edited = edit(body, lambda place, sentence: instead.get(place, [sentence]))
    mended = [new for b, block in enumerate(edited) for new in (block, *after.get(b, ()))]
    struck = [fault for fault in faults if fault not in words]
    return as_saved(mended), with_struck_noted(body, struck, with_grounds(dossier, grounds))


def words_to_quote(body: Sequence[Block], faults: Sequence[Statement], dossier: Dossier) -> dict[Statement, str]:
    """The words to quote for each fault that has any: its first quote, unless the report has them already."""
    faulty = {fault.place for fault in faults}
    standing = " ".join(sentence.text for place, sentence in walk(body) if place not in faulty)
    found = {}
    for fault in faults:
        if not fault.quotes or fault.label in INFERRED or body[fault.place[0]].kind == "heading":
            continue
        if not (quote := nearest_part(fault, dossier)):
            continue
        words = " ".join(evidence_of(quote, dossier).quote.split())
        # If even the source's words failed here, as under a wrong column, they are not tried again.
        tried = fault.text.strip("“”") in words
        if not (tried or words in standing):
            found[fault] = words
            standing += words
    return found


def nearest_part(fault: Statement, dossier: Dossier) -> Quote | None:
    """A statement's first quote or, if that is long or holds code, its passage that is most like the statement."""
    quote = fault.quotes[0]
    source = dossier.sources[quote.source]
    inside = passages_in(source.page.text, quote.start, quote.end)
    if len(quote.text) <= LONGEST_QUOTED and all(passage.kind != "code" for passage in inside):
        return quote
    best = max(inside, key=lambda passage: share_of(fault.text, passage.text), default=None)
    fits = best and best.kind != "code" and len(best.text) <= LONGEST_QUOTED
    return Quote.cut(source, max(best.start, quote.start), min(best.end, quote.end)) if best and fits else None


def language_of_page(page: Page) -> str:
    return written_in(page.text[:LANGUAGE_SAMPLE])


async def judged_translations(
    words: Mapping[Statement, str], dossier: Dossier, tools: Tools
) -> tuple[dict[Statement, list[Sentence]], Dossier]:
    """Translates the quotes that are in another language. One that the judge does not pass is left out."""
    language = dossier.plan.language
    foreign = {
        str(n): fault
        for n, fault in enumerate(words)
        if language_of_page(dossier.sources[fault.quotes[0].source].page) != base_language(language)
    }
    if not foreign or dossier.run.options.judge == "none":
        return {}, dossier
    texts = await tools.analyst.translate({key: words[fault] for key, fault in foreign.items()}, language)
    written: dict[Statement, list[Sentence]] = {}
    for key, fault in foreign.items():
        if (text := one_line(texts.get(key, ""))) not in ("", words[fault]):
            written[fault], grounds = resting_on(escape(text), fault.quotes[:1])
            dossier = with_grounds(dossier, grounds)
    blocks = [paragraph(sentences) for sentences in written.values()]
    dossier = await judge_open_cases(blocks, dossier, tools.judge)
    failed = {r.statement.place[0] for r in rulings_on(blocks, dossier) if r.statement.verdict != "supported"}
    return {fault: sentences for b, (fault, sentences) in enumerate(written.items()) if b not in failed}, dossier
