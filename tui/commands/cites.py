from pathlib import Path

import click

from tui.commands._output import json_option, print_json, say


@click.command("cites")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("number", metavar="[N]", type=int, required=False)
@json_option
def command(file: Path, number: int | None, as_json: bool) -> None:
    """List the blocks of a report that cite each source, or source N."""
    from engine.api.claims import blocks_citing
    from engine.errors import BadInput

    by_source = blocks_citing(file)
    if number is not None and number not in by_source:
        raise BadInput(f"{file} does not cite [{number}]. Leave the number out to see what it cites.")
    citing = by_source if number is None else {number: by_source[number]}
    if as_json:
        print_json(
            [
                {"source": n, "blocks": [{"line": block.lines[0] + 1, "text": block.raw.strip()} for block in found]}
                for n, found in citing.items()
            ]
        )
        return
    for n, found in citing.items():
        say(
            "\n".join(
                [f"[{n}]", *(f"  line {block.lines[0] + 1}, {block.kind}: {block.text[:100]}" for block in found)]
            )
        )
