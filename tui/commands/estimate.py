from typing import Any

import click

from tui.commands._options import request_from, research_options
from tui.commands._output import json_option, print_json, say
from tui.commands._runs import database


@click.command("estimate")
@click.argument("question")
@research_options
@json_option
def command(question: str, as_json: bool, **flags: Any) -> None:
    """The most queries, tokens and money that researching QUESTION can take. It calls nobody."""
    from engine.stages.estimate import estimate

    brief, options = request_from(question, flags)
    budget = estimate(database(), brief, options)
    if as_json:
        print_json(budget)
        return
    cost = f"a cost unknown for {options.model}" if budget.cost is None else f"${budget.cost:.2f}"
    say(f"At most {budget.rounds} rounds, {budget.queries} queries (and {budget.allowance} for scouting and retries),")
    say(f"{budget.tokens:,} tokens and {cost}. A run stops as soon as it has its answer; --max-cost sets a lower cap.")
