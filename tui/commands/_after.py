"""What the commands that work on a finished report share."""

from collections.abc import Callable, Coroutine, Iterable, Sequence
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from engine.api.status import full_run_json, run_json, statements_json
from store.database import Database
from store.records.events import Refreshed, Revised
from store.records.options import Options
from store.records.orders import Resume
from store.records.report import Report, Statement
from store.records.rework import Revise
from store.records.run import Run
from store.reports import load_report
from store.runs import find_run
from tui.commands._options import (
    SETTINGS,
    allow_net_option,
    cap_options,
    judge_option,
    model_options,
    private_option,
    search_option,
    together,
)
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import check_lines, exit_code
from tui.commands._working import Mode, work_here

T = TypeVar("T")

revision_options = together(
    model_options, judge_option, search_option, allow_net_option, cap_options, private_option, json_option
)
revise_option = click.option("--revise", is_flag=True, help="Go straight on to revise the affected statements.")


def options_for(run: Run, flags: dict[str, Any]) -> Options:
    """The run's options, with the flags given in their place."""
    from engine.settings.options import amended

    return amended(run.options, **{name: value for name, value in flags.items() if name in SETTINGS})


def work_to_statements(
    db: Database,
    run: Run,
    mode: Mode,
    lines: Callable[[Report], Iterable[str]],
    more: Callable[[Report], dict[str, Any]] = lambda _: {},
) -> int:
    """Carries out an audit or an answer in this process, and prints it. Its JSON is the run's, with `statements`."""

    def show(run: Run) -> None:
        report = load_report(db, run.id)
        assert report is not None
        if mode.as_json:
            print_json(full_run_json(db, run) | more(report))
        else:
            say("\n".join(lines(report)))

    return work_here(db, run, mode, show)


def statement_lines(statements: Sequence[Statement]) -> list[str]:
    return [f"line {s.line}, {s.verdict}: {s.text}\n  {s.reason}" for s in statements]


def run_rework(run: Run, work: Coroutine[Any, Any, T]) -> T:
    """Carries out a revision or a refresh in this process."""
    import asyncio

    try:
        return asyncio.run(work)
    except KeyboardInterrupt:
        note(f"Interrupted. The report is as it was; go on with `footnote resume {run.id}`.")
        raise click.Abort from None


def revise_and_print(db: Database, run: Run, request: Revise, flags: dict[str, Any], more: dict[str, Any]) -> int:
    """Revises, and prints the difference or the run's JSON with `more`."""
    from engine.api.reports import revise
    from tui.commands._progress import progress_printer

    request = replace(request, allow_private_queries=bool(flags["allow_private_queries"]))
    caps = {name: flags[name] for name in ("max_cost", "max_tokens")}
    revision = run_rework(run, revise(db, run, request, progress_printer(), options_for(run, flags), **caps))
    return print_revision(db, run, revision, flags["as_json"], more)


def print_revision(db: Database, run: Run, revision: Revised, as_json: bool, more: dict[str, Any]) -> int:
    run, report = find_run(db, run.id), load_report(db, run.id)
    assert report is not None
    if as_json:
        print_json(run_json(db, run) | more | {"outcome": revision.outcome, "changes": revision.changes})
    else:
        sections = ", ".join(dict.fromkeys(change.section for change in revision.changes if change.section))
        lines = [revision.diff, "", revision.outcome, f"Changed: {sections}", *check_lines(report.check)]
        say("\n".join([*lines, f"Report: {report.path}"]))
    return exit_code(run)


def print_refresh(db: Database, run: Run, found: Refreshed, flags: dict[str, Any]) -> int:
    for source in found.sources:
        note(f"[{source.number}] {source.state}: {source.url}" + (f" ({source.reason})" if source.reason else ""))
    changed = [statement for statement in found.statements if statement.verdict != "unreachable"]
    return list_or_revise(db, run, found.statements, changed, flags, sources=found.sources)


def resume_rework(db: Database, run: Run, order: Resume, as_json: bool) -> int:
    """Goes on with a revision or a refresh in this process, and prints what its own command would have."""
    from engine.api.reports import result_of
    from engine.api.runs import send
    from tui.commands._progress import progress_printer

    run = send(db, run.id, order)
    if run.rework and isinstance(run.rework.request, Revise):
        return print_revision(db, run, run_rework(run, result_of(db, run, Revised, progress_printer())), as_json, {})
    return print_refresh(db, run, run_rework(run, result_of(db, run, Refreshed)), {"as_json": as_json, "revise": False})


def list_or_revise(
    db: Database,
    run: Run,
    statements: Sequence[Statement],
    revisable: Sequence[Statement],
    flags: dict[str, Any],
    **more: Any,
) -> int:
    """Lists the affected statements, and revises them if asked to. The exit code is 1 while any remain."""
    more |= {"statements": statements_json(statements)}
    if not flags["as_json"]:
        say("\n".join([*statement_lines(statements), f"Statements affected: {len(statements)}"]))
    if flags["revise"] and revisable:
        return revise_and_print(db, run, Revise(statements=tuple(revisable)), flags, more)
    if flags["as_json"]:
        print_json(run_json(db, find_run(db, run.id)) | more)
    elif revisable:
        say("Add --revise to revise them.")
    return int(bool(statements))
