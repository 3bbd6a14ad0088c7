"""Changing one statement of a finished report."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.gates.claims import shorten
from engine.gates.verdicts import Ruling, rule_on
from engine.report.citing import rest_on
from engine.report.files import write_atomically
from engine.report.inline import escape, one_line
from engine.report.tree import Block, Sentence, edit, walk
from engine.retrieval import Ranker
from engine.stages.deliver import status_after, write_file
from engine.stages.review.repair import as_saved, resting_on
from engine.stages.review.rulings import identity, judge_and_mark, with_judgments
from engine.stages.revise.versions import SavedReport, next_version, save_version
from engine.stages.tools import Tools
from store.database import transaction
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Note, Quote
from store.records.report import GREEN, Grounds, Judgment, Report, Statement
from store.runs import update_run

PASSAGES_OFFERED = 12
NEAR = 0.2  # A cosine.


@dataclass(frozen=True, slots=True)
class Reword:
    text: str


@dataclass(frozen=True, slots=True)
class Strike:
    pass


@dataclass(frozen=True, slots=True)
class UsePassage:
    quote: Quote


@dataclass(frozen=True, slots=True)
class JudgeAgain:
    pass


@dataclass(frozen=True, slots=True)
class KeepUnchecked:
    note: str


Mending = Reword | Strike | UsePassage | JudgeAgain | KeepUnchecked
VERBS = {
    Reword: "reworded",
    Strike: "struck",
    UsePassage: "new passage for",
    JudgeAgain: "judged",
    KeepUnchecked: "kept",
}


def other_passages(dossier: Dossier, statement: Statement) -> list[Quote]:
    """Passages that a statement could rest on instead: from its own sources, then the best of each other one."""
    cited = [dossier.sources[number] for number in statement.citations if number in dossier.sources]
    others = [source for source in dossier.sources.values() if source not in cited]
    wanted = " ".join([statement.text, *(quote.text for quote in statement.quotes[:1])])
    ranker = Ranker(dossier.run.options)
    found = (
        Quote.cut(source, passage.start, passage.end)
        for source in (*cited, *others)
        if not source.distrusted
        for passage, cosine in ranker.closest(wanted, source.page, 4 if source in cited else 1)
        if cosine >= NEAR
    )
    return [quote for quote in found if quote not in statement.quotes][:PASSAGES_OFFERED]


async def mend(old: SavedReport, statement: Statement, change: Mending, tools: Tools) -> Report:
    place, frame = old.locate(statement).place, old.report.frame
    ruling = next(r for r in rule_on(old.blocks, old.dossier, frame) if r.statement.place == place)
    if ruling.statement.verdict == "context":
        raise BadInput("That sentence is rendered from the run's records, so it cannot be changed.")
    sentences, dossier = await apply_mending(change, dict(walk(old.blocks))[place], ruling, old.dossier, tools)
    blocks = as_saved(edit(old.blocks, lambda at, sentence: sentences if at == place else [sentence]))
    settled = {identity(each) for each in old.statements} - {identity(ruling.statement)}
    blocks, dossier, _ = await judge_and_mark(blocks, dossier, frame, settled, tools.judge)
    return save_in_place(blocks, dossier, old, f"{VERBS[type(change)]}: {shorten(statement.text)}", tools)


def save_in_place(blocks: Sequence[Block], dossier: Dossier, old: SavedReport, change: str, tools: Tools) -> Report:
    """Saves a new version. It replaces the old file, unless the user has edited that."""
    db = tools.journal.db
    report, dossier = next_version(db, blocks, dossier, old, change, old.report.frame)
    path = Path(old.report.path)
    if path.is_file() and path.read_bytes() == old.report.markdown.encode():
        write_atomically(path, report.markdown.encode())
        report = replace(report, path=str(path))
    else:
        report = write_file(report, dossier, tools.emit)
    with transaction(db):
        save_version(db, report, dossier, old.dossier, tools.emit)
        update_run(db, dossier.run.id, status=status_after(report))
    return report


async def apply_mending(
    change: Mending, sentence: Sentence, ruling: Ruling, dossier: Dossier, tools: Tools
) -> tuple[Sequence[Sentence], Dossier]:
    statement = ruling.statement
    match change:
        case Strike():
            return [], dossier
        case Reword(text):
            if not one_line(text):
                raise BadInput("The new wording is empty. Strike the statement instead.")
            if not statement.quotes:
                return [changed(sentence, markup=escape(text))], dossier
            # The user's wording of a conclusion is not the analysis's, so it is stored as none.
            sentences, grounds = resting_on(escape(text), statement.quotes)
            return [changed(s, label=statement.label) for s in sentences], with_chosen_quotes(dossier, grounds)
        case UsePassage(quote):
            cited = rest_on(sentence, [quote], inference=statement.label in INFERRED)
            return [cited], with_chosen_quotes(dossier, [Grounds(statement.text, (quote,))])
        case JudgeAgain():
            if not ruling.cases:
                raise BadInput("The rules decide this statement, and no judge can overrule them.")
            judged = (await with_judgments(ruling.cases, replace(dossier, judgments={}), tools.judge)).judgments
            if not judged:
                raise BadInput("No judge answered. This run needs a model, or the local judge.")
            return [sentence], replace(dossier, judgments=dossier.judgments | judged)
        case KeepUnchecked(note):
            if statement.verdict in GREEN:
                raise BadInput("That statement is green already.")
            return keep_unchecked(sentence, ruling, one_line(note) or "—", dossier)


def with_chosen_quotes(dossier: Dossier, grounds: Sequence[Grounds]) -> Dossier:
    """Stores the user's choice of quotes for these statements, in place of the old one."""
    return replace(dossier, grounds=dossier.grounds | {each.text: each for each in grounds})


def keep_unchecked(sentence: Sentence, ruling: Ruling, note: str, dossier: Dossier) -> tuple[list[Sentence], Dossier]:
    """Keeps a statement, marked unchecked. One that the rules reject loses its citation, which would mislead."""
    dossier = replace(dossier, notes=(*dossier.notes, Note("kept", f"{note} (“{shorten(sentence.text)}”)")))
    if not ruling.cases:
        return [Sentence(sentence.markup, unchecked=True)], dossier
    kept = {ruling.cases[0].key: Judgment("unclear", note, "kept by the user")}
    return [changed(sentence, unchecked=True)], replace(dossier, judgments=dossier.judgments | kept)
