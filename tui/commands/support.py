"""`footnote support`: the support check on pairs of claim and evidence."""

from typing import TYPE_CHECKING, BinaryIO

import click

from tui.commands._output import print_json

if TYPE_CHECKING:
    from engine.gates.evidence import Case, Support
    from store.records.options import Options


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
    from engine.gates.pairs import read_pairs
    from engine.gates.support import check_support
    from engine.settings import load_options

    pairs = read_pairs(file.read())
    results = [check_support(pair.case) for pair in pairs]
    if judge != "none":
        results = judged([pair.case for pair in pairs], results, load_options(model=model, judge=judge))
    for pair, result in zip(pairs, results, strict=True):
        print_json({"id": pair.id, "verdict": result.verdict, "reason": result.reason})


def judged(cases: "list[Case]", results: "list[Support]", options: "Options") -> "list[Support]":
    import asyncio

    from engine.analysts.judges import judge_alone
    from engine.gates.evidence import Support

    unclear = list(
        dict.fromkeys(case for case, result in zip(cases, results, strict=True) if result.verdict == "unclear")
    )
    judgments = dict(zip(unclear, asyncio.run(judge_alone(unclear, options)), strict=True))
    return [
        Support(judgment.verdict, f"{judgment.judge}: {judgment.reason}")
        if (judgment := judgments.get(case))
        else result
        for case, result in zip(cases, results, strict=True)
    ]
