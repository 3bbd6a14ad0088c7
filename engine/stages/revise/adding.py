"""Adding to a finished report, by the user's own hand, a passage of a stored page or an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from engine.errors import BadInput
from engine.gates.claims import shorten
from engine.gates.verdicts import evidence_of
from engine.reading.stopping import on_thread
from engine.report.citing import with_grounds
from engine.report.inline import escape
from engine.report.tree import Block, Sentence, block_quote, code_block, heading, paragraph, section_span, walk
from engine.stages.evidence_rules import is_too_recent
from engine.stages.review.gate import pass_gates
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.review.rulings import identity
from engine.stages.revise.mend import save_in_place
from engine.stages.revise.versions import SavedReport
from engine.stages.rounds.merge import add_sources
from engine.stages.tools import Tools
from engine.text.passages import passages_in
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote, Source
from store.records.report import Report, Statement

LONGEST_PASSAGE = 4_000  # Characters.


@dataclass(frozen=True, slots=True)
class ChosenPassage:
    """A span of a source of any run. It is widened to whole sentences, rows and code blocks."""

    source: Source
    start: int
    end: int


async def add(old: SavedReport, addition: ChosenPassage | SavedReport, after: Statement | None, tools: Tools) -> Report:
    """Saves a version with the addition: after the block of `after`, or else in the section nearest in meaning."""
    if isinstance(addition, ChosenPassage):
        new, dossier = quoted(addition, old.dossier)
    else:
        new, dossier = answered(addition, old.dossier)
    words = " ".join(block.text or block.rows[0].code or "" for block in new)
    at = old.locate(after).place[0] + 1 if after else await on_thread(lambda: end_of_nearest(words, old, tools))
    if at > section_span(old.blocks, old.report.frame.headings[-1]).start:
        raise BadInput("Nothing can be added under the list of sources. Choose a statement above it.")
    blocks, settled = as_saved([*old.blocks[:at], *new, *old.blocks[at:]]), set(map(identity, old.statements))
    blocks, dossier = await pass_gates(blocks, dossier, tools, frame=old.report.frame, settled=settled)
    return save_in_place(blocks, dossier, old, f"added: {shorten(words)}", tools)


def taken_in(source: Source, dossier: Dossier) -> tuple[Dossier, Source]:
    if is_too_recent(source.page, brief := dossier.run.brief):
        raise BadInput(
            f"“{shorten(source.page.title)}” is dated or changed after this report's cut-off, {brief.before}."
        )
    dossier, (own,) = add_sources(dossier, [source])
    if own.distrusted:
        raise BadInput(f"Source {own.number} is distrusted. Trust it again with `footnote distrust --undo`.")
    return dossier, own


def quoted(chosen: ChosenPassage, dossier: Dossier) -> tuple[list[Block], Dossier]:
    inside = passages_in(chosen.source.page.text, chosen.start, chosen.end)
    if all(passage.kind == "code" for passage in inside):
        raise BadInput("The passage has no sentence to cite. Select one, with any code that goes with it.")
    if inside[-1].end - inside[0].start > LONGEST_PASSAGE:
        raise BadInput(f"A passage may have {LONGEST_PASSAGE:,} characters. Select less.")
    dossier, source = taken_in(chosen.source, dossier)
    blocks = []
    for (_, is_code), own in groupby(inside, key=lambda passage: (passage.block, passage.kind == "code")):
        if is_code:
            blocks += [code_block(passage.text) for passage in own]
            continue
        quotes = (Quote.cut(source, passage.start, passage.end) for passage in own)
        written = [resting_on(escape(evidence_of(quote, dossier).quote), [quote]) for quote in quotes]
        blocks.append(block_quote([sentence for sentences, _ in written for sentence in sentences]))
        dossier = with_grounds(dossier, (each for _, grounds in written for each in grounds))
    return blocks, dossier


def answered(answer: SavedReport, dossier: Dossier) -> tuple[list[Block], Dossier]:
    """An answer's cited statements under its question, with their sources numbered as this report has them."""
    cited = [statement for statement in answer.statements if statement.quotes]
    if answer.dossier.run.kind != "ask" or answer.report.frame.answered == "no" or not cited:
        raise BadInput("That is no answer, so there is nothing to add. Add one of its passages instead.")
    written = dict(walk(answer.blocks))
    sentences: list[Sentence] = []
    for statement in cited:
        quotes = []
        for quote in statement.quotes:
            dossier, source = taken_in(answer.dossier.sources[quote.source], dossier)
            quotes.append(replace(quote, source=source.number))
        own, grounds = resting_on(written[statement.place].markup, quotes, inference=statement.label in INFERRED)
        sentences, dossier = [*sentences, *own], with_grounds(dossier, grounds)
    judgments = answer.dossier.judgments | dossier.judgments
    return [heading(3, answer.dossier.plan.title), paragraph(sentences)], replace(dossier, judgments=judgments)


def end_of_nearest(words: str, old: SavedReport, tools: Tools) -> int:
    """The end of the section that is nearest in meaning, of those between the summary and the contradictions."""
    headings: Sequence[str] = old.report.frame.headings
    spans = {title: span for title in headings[1:-4] or headings[:1] if (span := section_span(old.blocks, title))}
    if not spans:
        raise BadInput("The report has lost its sections. Choose the statement that the addition should follow.")
    texts = [" ".join([title, *(old.blocks[b].text for b in span)])[:1_000] for title, span in spans.items()]
    near = tools.ranker.closeness(words[:1_000], texts)
    return list(spans.values())[near.index(max(near))].stop
