"""A revision, top to bottom. Nothing is saved before its last step."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from engine.access import with_access
from engine.analysts.editor import editor_for
from engine.analysts.editor.base import Edit, Editor, Line
from engine.analysts.editor.by_statistics import topic_of
from engine.errors import BadInput, RunFailed
from engine.gates.claims import shorten
from engine.report.inline import one_line
from engine.report.parse import parse
from engine.report.tree import Block, Place, walk
from engine.stages.bench import Bench, Emit
from engine.stages.brief.brief import checked_sources, checked_text, with_caps
from engine.stages.brief.steering import without_forbidden_sources
from engine.stages.plan.plan import dated_today
from engine.stages.review.gate import pass_gates
from engine.stages.review.rulings import identity
from engine.stages.revise.assembling import edited, with_gap_remark
from engine.stages.revise.defaults import Defaults
from engine.stages.revise.evidence import as_of_today, found_for, offered, research
from engine.stages.revise.remarks import Change, changes_between, nothing_better, outcome_of
from engine.stages.revise.targets import EMPTY_CELL, citing, dependents, lines_of, numbers_in
from engine.stages.revise.versions import Standing, difference, reopened_bench, researched, save_version, standing_work
from engine.stages.rounds.rounds import announce_round
from engine.stages.write.deliver import write_wished_format
from store.database import Database
from store.records.dossier import Dossier
from store.records.events import StepStarted
from store.records.options import Options
from store.records.report import Report, Statement
from store.records.run import Run


@dataclass(frozen=True, slots=True)
class Request:
    instruction: str = ""  # Citation numbers in it, as in "check [4]", name the statements that cite them.
    statements: tuple[Statement, ...] = ()
    sources: tuple[str, ...] = ()  # More of the user's own.
    before: date | None = None  # Moves the cut-off.
    max_cost: float | None = None  # New caps, for the run's whole life.
    max_tokens: int | None = None
    allow_private_queries: bool = False


@dataclass(frozen=True, slots=True)
class Revision:
    report: Report
    outcome: str
    changes: tuple[Change, ...]
    diff: str


async def revise(
    db: Database, run: Run, request: Request, watcher: Emit | None = None, options: Options | None = None
) -> Revision:
    """`options` take the place of the run's for this revision."""
    run = asked_of(researched(db, run), request, options)
    async with reopened_bench(db, run, "revise", watcher) as bench:
        bench.emit(StepStarted("revise"))
        old, editor = standing_work(db, run), editor_for(bench)
        lines, dossier, chosen = await gather(request, old, editor, bench)
        edits, dossier = await redraft(request, lines, chosen, old, dossier, editor)
        blocks, dossier, frame = edited(edits, lines, chosen, old, dossier)
        settled = {identity(statement) for statement in old.statements}
        drafted = texts_in(blocks)
        blocks, dossier = await pass_gates(blocks, dossier, bench, frame=frame, settled=settled)
        if not request.before:  # The model was told today's date. The report keeps its own, as most of it is as old.
            dossier = replace(dossier, plan=replace(dossier.plan, today=old.dossier.plan.today))
        what = one_line(request.instruction) or "; ".join(shorten(each.text) for each in request.statements[:3])
        outcome = outcome_of(edits, rejected=len(drafted - texts_in(blocks)))
        if [block.raw.strip() for block in blocks] == [block.raw.strip() for block in old.blocks]:
            refuse_blind(dossier, old.dossier)
            blocks, frame = with_gap_remark(blocks, frame, nothing_better(what, dossier))
            outcome = "Nothing better was found, so the text stands."
        report = save_version(
            db, blocks, bench.with_fallbacks_noted(dossier), old, f"revised: {shorten(what)}", bench.emit, frame=frame
        )
        write_wished_format(report, dossier, bench.emit)
        for number in range(len(old.dossier.rounds), len(dossier.rounds)):  # Only now do their sources have numbers.
            announce_round(replace(dossier, rounds=dossier.rounds[: number + 1]), bench)
    text, names = report.markdown.removeprefix(old.bom), (Path(old.report.path).name, Path(report.path).name)
    return Revision(report, outcome, tuple(changes_between(old.blocks, parse(text))), difference(old.text, text, names))


def asked_of(run: Run, request: Request, options: Options | None) -> Run:
    if run.kind == "ask":
        raise BadInput(f"Run {run.id} is an answer, not a report. Ask again, or name the run to revise.")
    if request.instruction or not request.statements:
        checked_text(request.instruction, "instruction", run.options)
    sources = tuple(dict.fromkeys((*run.brief.sources, *checked_sources(request.sources))))
    brief = replace(run.brief, sources=sources, before=request.before or run.brief.before)
    brief = with_caps(brief, request.max_cost, request.max_tokens)
    brief = replace(brief, allow_private_queries=brief.allow_private_queries or request.allow_private_queries)
    return replace(run, brief=brief, options=replace(with_access(options or run.options), attended=""))


async def gather(
    request: Request, old: Standing, editor: Editor, bench: Bench
) -> tuple[list[Line], Dossier, set[Place]]:
    """Every line of the report as it stands today, the dossier with what was found, and the lines to work on."""
    dossier, lines, instruction = dated_today(old.dossier), lines_of(old), request.instruction
    if request.before:
        dossier = without_forbidden_sources(dossier)
        lines = lines_of(Standing(dossier, old.report, old.text, old.blocks, old.bom))
    pointed = {old.locate(statement).text for statement in request.statements}
    chosen = citing(lines, numbers_in(instruction)) | {x.statement.place for x in lines if x.statement.text in pointed}
    if not lines or (request.statements and not chosen):
        raise BadInput("That is rendered from the run's records, so it cannot be revised. Choose a cited statement.")
    scope = None if chosen else await editor.scope(dossier, instruction, lines, fixed=False)
    if scope:
        chosen = {line.statement.place for line in lines if line.statement.place[0] in scope.blocks}
    cited = {n for line in lines if line.statement.place in chosen for n in line.statement.citations}
    restyled = scope is not None and not scope.directions
    today, dossier = await as_of_today(lines, () if restyled else numbers_in(instruction) or cited, dossier, bench)
    # Wherever a changed quote or a distrusted source is cited, the report depends on it.
    distrusted = {n for n, source in dossier.sources.items() if source.distrusted and (n in cited or request.before)}
    for was, now in zip(lines, today, strict=True):
        if was.trouble != now.trouble or distrusted.intersection(now.statement.citations):
            chosen.add(now.statement.place)
    own = [line for line in today if line.statement.place in chosen]
    if not scope:
        sought = [line for line in own if needs_research(line, instruction)]
        scope = await editor.scope(dossier, instruction, sought, fixed=True) if sought else None
    return today, await research(scope.directions if scope else (), own, dossier, bench, instruction), chosen


def needs_research(line: Line, instruction: str) -> bool:
    """Not if its page has a new wording for it, nor if it only has to be mended from quotes that still stand."""
    return not line.successors and bool(instruction or not line.trouble or not line.quotes)


async def redraft(
    request: Request, lines: Sequence[Line], chosen: set[Place], old: Standing, dossier: Dossier, editor: Editor
) -> tuple[list[Edit], Dossier]:
    own = [line for line in lines if line.statement.place in chosen]
    by_place = {line.statement.place: line for line in own}
    words = topic_of(request.instruction) or " ".join(line.statement.text for line in own[:1])
    spare = offered(dossier, old.dossier, lines, own, words)
    drafted = await editor.redraft(dossier, request.instruction, own, spare)
    # To fill an empty cell corrects nothing.
    empty = {place for place, line in by_place.items() if line.statement.text == EMPTY_CELL}
    edits = [changed(each, action="add") if each.place in empty else each for each in drafted.edits]
    corrected = [(by_place[e.place], e.wording.markup if e.wording else "") for e in edits if e.action == "correct"]
    if depending := dependents([line for line in lines if line.statement.place not in chosen], corrected):
        used = [quote for edit in edits if edit.action == "correct" and edit.wording for quote in edit.wording.quotes]
        order = "Other statements have changed. Change these only where they repeat or rely on what was wrong."
        edits += (e for e in (await editor.redraft(dossier, order, depending, used)).edits if e.action != "add")
    defaults = Defaults(old.blocks, dossier, [*found_for(own, dossier, old.dossier), *spare])
    done = {edit.place for edit in edits if edit.action != "add"}
    edits += filter(None, (defaults.edit_for(line) for line in own if line.statement.place not in done))
    gaps = tuple(gap for gap in dossier.analysis.gaps if not (drafted.edits and gap.topic in drafted.closed_gaps))
    return edits, replace(dossier, analysis=replace(dossier.analysis, gaps=gaps))


def refuse_blind(dossier: Dossier, before: Dossier) -> None:
    """To have found nothing better, a revision must have been able to look."""
    searches = dossier.searches[len(before.searches) :]
    if searches and all(search.outcome == "error" for search in searches):
        cause = next((error for search in searches for error in search.errors), "").rstrip(".")
        raise RunFailed(f"Every search failed ({cause}), so nothing was revised or saved.")


def texts_in(blocks: Sequence[Block]) -> set[str]:
    return {sentence.text for _, sentence in walk(blocks)}
