import click

from tui.commands._options import out_option
from tui.commands._runs import database
from tui.commands._working import Mode, follow_run, mode_options


@click.command("demo")
@out_option
@mode_options
def command(out: str | None, as_json: bool, plain: bool, detach: bool) -> int:
    """A real run on Python's language reference, with no network and no key."""
    from engine.api.runs import start_demo

    db = database()
    return follow_run(db, start_demo(db, out or ""), Mode(as_json, plain, detach))
