from typing import Any

import click
from msgspec.structs import replace

from tui.commands._options import out_option, request_from, research_options
from tui.commands._runs import database
from tui.commands._working import Mode, follow_run, mode_options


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
    from engine.api.runs import start_research

    mode = Mode(as_json, plain, detach)
    brief, options = request_from(question, flags)
    db = database()
    return follow_run(db, start_research(db, brief, replace(options, attended=mode.attendance)), mode)
