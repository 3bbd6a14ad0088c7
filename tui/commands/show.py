import click

from engine.api.status import full_run_json
from store.records.run import FINISHED
from store.reports import load_report
from store.runs import find_run
from tui.commands._output import json_option, note, print_json, say
from tui.commands._runs import database, run_argument


@click.command("show")
@run_argument
@json_option
def command(name: str, as_json: bool) -> None:
    """Print a run's report, or its state if it has none."""
    db = database()
    run = find_run(db, name)
    if as_json:
        print_json(full_run_json(db, run))
    elif (run.status in FINISHED or run.rework) and (report := load_report(db, run.id)):
        say(report.markdown.rstrip())
        if run.status == "paused":
            note(f"A revision or a refresh is paused. Go on with `footnote resume {run.id}`.")
    else:
        from tui.commands._outcome import outcome_lines

        say("\n".join(filter(None, (run.brief.question, run.message, *outcome_lines(db, run)))))
