"""`footnote support`: the support check on pairs of claim and evidence."""

from typing import BinaryIO

import click

from tui.commands._output import print_json


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--judge",
    type=click.Choice(["none", "local", "model"]),
    default="none",
    help="Who decides what the rules leave unclear. Default: none.",
)
@click.option("--model", metavar="MODEL", help="The model of --judge model, as anthropic:ID, openai:ID or ollama:ID.")
@click.option("--json", is_flag=True, expose_value=False, help="The output is JSON Lines with or without this.")
def command(file: BinaryIO, judge: str, model: str | None) -> None:
    """Say whether each piece of evidence supports its claim.

    FILE holds JSON Lines of {id, claim, evidence}; - is standard input. Prints {id, verdict, reason} for each.
    """
    from engine.api.claims import check_claims, read_pairs
    from engine.settings.options import load_options

    pairs = read_pairs(file.read())
    judging = None if judge == "none" else load_options(model=model, judge=judge)
    for pair, result in zip(pairs, check_claims([pair.case for pair in pairs], judging), strict=True):
        print_json({"id": pair.id, "verdict": result.verdict, "reason": result.reason})
