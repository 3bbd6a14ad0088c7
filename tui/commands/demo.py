import click

from tui.commands._options import out_option
from tui.commands._runs import database
from tui.commands._working import Mode, mode_options, see_through


@click.command("demo")
@out_option
@mode_options
def command(out: str | None, as_json: bool, plain: bool, detach: bool) -> int:
    """A real run on Python's language reference, with no network and no key."""
    from msgspec.structs import replace

    from engine.jobs.control import create_run
    from engine.stages.brief.demo import demo_request

    brief, options = demo_request()
    db = database()
    return see_through(db, create_run(db, brief, replace(options, out=out or "")), Mode(as_json, plain, detach))
