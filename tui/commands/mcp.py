from importlib.util import find_spec
from typing import Any

import click

from engine.errors import BadInput, how_to_install
from tui.commands._options import request_from, research_options


@click.command("mcp")
@research_options
@click.option("--vault", metavar="FOLDER", help="Save reports as notes in this Obsidian vault.")
def command(**flags: Any) -> None:
    """Serve Footnote over MCP, on standard input and output. The options apply to each run that a client starts."""
    if not find_spec("mcp"):
        raise BadInput(f"`footnote mcp` needs the mcp extra. {how_to_install('mcp')}")
    from tui.mcp.server import server_for

    server_for(*request_from("", flags)).run()
