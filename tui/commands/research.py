from typing import Any

import click
from msgspec.structs import replace

from tui.commands._options import out_option, request_from, research_options
from tui.commands._runs import database
from tui.commands._working import Mode, mode_options, see_through
from tui.starting import with_user_present


@click.command("research")
@click.argument("question")
@research_options
@out_option
@click.option("--vault", metavar="FOLDER", help="Save the report as a note in this Obsidian vault.")
@click.option("--format", metavar="FORMAT", help="Also export the report in this format; see `export`.")
@click.option("--interview", is_flag=True, help="Ask about the goal, scope and deliverable first.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and list the assumptions in the report.")
@mode_options
def command(question: str, as_json: bool, plain: bool, detach: bool, **flags: Any) -> int:
    """Research QUESTION and write a cited, gated report."""
    from engine.jobs.control import create_run

    mode = Mode(as_json, plain, detach)
    brief, options = request_from(question, flags)
    if mode.in_app and not options.yes:
        options = with_user_present(brief, options)
    db = database()
    return see_through(db, create_run(db, brief, replace(options, attended=mode.attendance)), mode)
