"""A revision, top to bottom. Nothing is saved before its last step."""

from collections.abc import Sequence
from dataclasses import replace as changed
from pathlib import Path

from msgspec.structs import replace

from engine.analysts.editing import Redraft, ReportLine
from engine.errors import BadInput, RunFailed
from engine.gates.claims import shorten
from engine.reading.stopping import on_thread
from engine.report.inline import one_line
from engine.report.parse import parse
from engine.report.phrases import english_phrases
from engine.report.remarks import as_note, known_to, remark
from engine.report.tree import Block, Place, walk
from engine.stages.deliver import write_file, write_requested_format
from engine.stages.plan.plan import dated_today
from engine.stages.plan.steering import without_forbidden_sources
from engine.stages.plan.wording import with_more_phrases
from engine.stages.review.gate import pass_gates
from engine.stages.review.repair import as_saved
from engine.stages.review.rulings import identity
from engine.stages.revise.assembling import edited, with_gap_remark
from engine.stages.revise.defaults import Defaults
from engine.stages.revise.evidence import as_of_today, found_for, passages_for, research, unused_quotes
from engine.stages.revise.remarks import changes_between, not_done, nothing_better, outcome_of
from engine.stages.revise.targets import EMPTY_CELL, citing, dependents, lines_of, numbers_in
from engine.stages.revise.versions import (
    SavedReport,
    difference,
    finished_work,
    next_version,
    save_version,
    saved_report,
)
from engine.stages.rounds.rounds import announce_round
from engine.stages.tools import Tools
from engine.stages.write.names import failing, names_in, with_plain_names
from engine.text.keywords import topic_of
from store.database import transaction
from store.records.dossier import Dossier
from store.records.events import Revised
from store.records.report import Report
from store.records.rework import Revise
from store.runs import find_run, finish_step, update_run


async def revise(dossier: Dossier, tools: Tools) -> Dossier:
    db, run = tools.journal.db, dossier.run
    request = run.rework and run.rework.request
    assert isinstance(request, Revise)
    old = saved_report(*finished_work(db, run))
    lines, dossier, chosen = await gather(request, old, tools)
    # What a revision will have to say of itself is not known yet.
    dossier = replace(dossier, plan=await with_more_phrases(dossier.plan, english_phrases(), tools))
    drafted, dossier = await redraft(request, lines, chosen, old, dossier, tools)
    blocks, dossier, frame = edited(drafted, lines, chosen, old, dossier)
    known = texts_in(old.blocks)
    named = {name.text for _, name in names_in(old.blocks)}
    if names := [name for _, name in names_in(blocks) if name.text not in named]:
        blocks, dossier = with_plain_names(blocks, await failing(names, dossier, tools), dossier)
    settled, written = {identity(statement) for statement in old.statements}, texts_in(blocks)
    blocks, dossier = await pass_gates(as_saved(blocks), dossier, tools, frame=frame, settled=settled)
    if not request.before:  # The model was told today's date. The report keeps its own, as most of it is as old.
        dossier = replace(dossier, plan=replace(dossier.plan, today=old.dossier.plan.today))
    what = one_line(request.instruction) or "; ".join(shorten(each.text) for each in request.statements[:3])
    outcome = outcome_of(drafted, rejected=len(written - texts_in(blocks)))
    undone = as_note(remark(drafted.not_done, f"{known_to(dossier)}\n{request.instruction}") or "…") * bool(
        drafted.not_done
    )
    if [block.raw.strip() for block in blocks] == [block.raw.strip() for block in old.blocks]:
        require_working_search(dossier, old.dossier)
        tried = drafted.dropped or written != known
        outcome = (
            "Nothing new passed the gates, so the text stands."
            if tried
            else "Nothing better was found, so the text stands."
        )
        if undone:
            outcome = "Nothing was changed."
        else:
            blocks, frame = with_gap_remark(blocks, frame, nothing_better(what, dossier))
    if undone:
        blocks, frame = with_gap_remark(blocks, frame, not_done(what, undone, dossier))
        outcome += f" Not done: {undone}"
    dossier = tools.with_fallbacks_noted(dossier)
    report, dossier = next_version(db, blocks, dossier, old, f"revised: {shorten(what)}", frame)
    save_revision(report, dossier, old, outcome, tools)
    return dossier


def save_revision(report: Report, dossier: Dossier, old: SavedReport, outcome: str, tools: Tools) -> None:
    db, run = tools.journal.db, dossier.run
    report = write_file(report, dossier, tools.emit)
    write_requested_format(report, dossier, tools.emit)
    text, names = report.markdown.removeprefix(old.bom), (Path(old.report.path).name, Path(report.path).name)
    allowed = find_run(db, run.id).brief.allow_private_queries  # A yes for one revision is none for the next.
    with transaction(db):
        save_version(db, report, dossier, old.dossier, tools.emit)
        update_run(db, run.id, brief=replace(run.brief, allow_private_queries=allowed))
        for number in range(len(old.dossier.rounds), len(dossier.rounds)):  # Only now do their sources have numbers.
            announce_round(replace(dossier, rounds=dossier.rounds[: number + 1]), tools)
        changes = tuple(changes_between(old.blocks, parse(text)))
        tools.emit(Revised(outcome, changes, difference(old.text, text, names)))
        finish_step(db, run.id, tools.journal.step)


async def gather(request: Revise, old: SavedReport, tools: Tools) -> tuple[list[ReportLine], Dossier, set[Place]]:
    """Every line of the report as it stands today, the dossier with what was found, and the lines to work on."""
    dossier, lines, instruction = dated_today(old.dossier), lines_of(old), request.instruction
    if request.before:
        dossier = without_forbidden_sources(dossier)
        lines = lines_of(SavedReport(dossier, old.report, old.text, old.blocks, old.bom))
    pointed = {old.locate(statement).text for statement in request.statements}
    chosen = citing(lines, numbers_in(instruction)) | {x.statement.place for x in lines if x.statement.text in pointed}
    if not lines or (request.statements and not chosen):
        raise BadInput("That is rendered from the run's records, so it cannot be revised. Choose a cited statement.")
    scope = None if chosen else await tools.analyst.scope(dossier, instruction, lines, fixed=False)
    if scope:
        chosen = {line.statement.place for line in lines if line.statement.place[0] in scope.blocks}
    cited = {n for line in lines if line.statement.place in chosen for n in line.statement.citations}
    restyled = scope is not None and not scope.directions
    today, dossier = await as_of_today(lines, () if restyled else numbers_in(instruction) or cited, dossier, tools)
    # Wherever a changed quote or a distrusted source is cited, the report depends on it.
    distrusted = {n for n, source in dossier.sources.items() if source.distrusted and (n in cited or request.before)}
    for was, now in zip(lines, today, strict=True):
        if was.trouble != now.trouble or distrusted.intersection(now.statement.citations):
            chosen.add(now.statement.place)
    own = [line for line in today if line.statement.place in chosen]
    if not scope:
        sought = [line for line in own if needs_research(line, instruction)]
        scope = await tools.analyst.scope(dossier, instruction, sought, fixed=True) if sought else None
    return today, await research(scope.directions if scope else (), own, dossier, tools, instruction), chosen


def needs_research(line: ReportLine, instruction: str) -> bool:
    """Whether a line needs research: not if its page has a new wording, nor if standing quotes can mend it."""
    return not line.successors and bool(instruction or not line.trouble or not line.quotes)


async def redraft(
    request: Revise,
    lines: Sequence[ReportLine],
    chosen: set[Place],
    old: SavedReport,
    dossier: Dossier,
    tools: Tools,
) -> tuple[Redraft, Dossier]:
    own = [line for line in lines if line.statement.place in chosen]
    by_place = {line.statement.place: line for line in own}
    words = topic_of(request.instruction) or " ".join(line.statement.text for line in own[:1])
    spare = await on_thread(lambda: unused_quotes(tools.ranker, dossier, old.dossier, lines, own, words))
    asked = await on_thread(
        lambda: passages_for(tools.ranker, request.instruction, dossier, [*spare, *(q for x in own for q in x.quotes)])
    )
    drafted = await tools.analyst.redraft(dossier, request.instruction, own, [*spare, *asked])
    # To fill an empty cell corrects nothing.
    empty = {place for place, line in by_place.items() if line.statement.text == EMPTY_CELL}
    edits = [changed(each, action="add") if each.place in empty else each for each in drafted.edits]
    corrected = [(by_place[e.place], e.wording.markup if e.wording else "") for e in edits if e.action == "correct"]
    if depending := dependents([line for line in lines if line.statement.place not in chosen], corrected):
        used = [quote for edit in edits if edit.action == "correct" and edit.wording for quote in edit.wording.quotes]
        order = "Other statements have changed. Change these only where they repeat or rely on what was wrong."
        edits += (e for e in (await tools.analyst.redraft(dossier, order, depending, used)).edits if e.action != "add")
    found = await on_thread(lambda: found_for(tools.ranker, own, dossier, old.dossier))
    # A block that has statements which the model was not shown is not replaced.
    unseen = {line.statement.place[0] for line in lines if line.statement.place not in chosen}
    texts = tuple(
        t for t in drafted.texts if t.replaces_from is None or unseen.isdisjoint(range(t.replaces_from, t.after + 1))
    )
    defaults = Defaults(old.blocks, dossier, [*found, *spare])
    done = {edit.place for edit in edits if edit.action != "add"}
    edits += filter(None, (defaults.edit_for(line) for line in own if line.statement.place not in done))
    closed = drafted.closed_gaps if drafted.edits or texts else ()
    gaps = tuple(gap for gap in dossier.analysis.gaps if gap.topic not in closed)
    drafted = changed(
        drafted, edits=tuple(edits), texts=texts, dropped=drafted.dropped + len(drafted.texts) - len(texts)
    )
    return drafted, replace(dossier, analysis=replace(dossier.analysis, gaps=gaps))


def require_working_search(dossier: Dossier, before: Dossier) -> None:
    """Fails the revision if every search failed, since it could not then say that it found nothing better."""
    searches = dossier.searches[len(before.searches) :]
    if searches and all(search.outcome == "error" for search in searches):
        cause = next((error for search in searches for error in search.errors), "").rstrip(".")
        raise RunFailed(f"Every search failed ({cause}), so nothing was revised or saved.")


def texts_in(blocks: Sequence[Block]) -> set[str]:
    return {sentence.text for _, sentence in walk(blocks)}
