from typing import Any

import click
from msgspec.structs import asdict

from store.records.plan import Budget
from tui.commands._options import request_from, research_options
from tui.commands._output import json_option, print_json, say
from tui.commands._runs import database


@click.command("estimate")
@click.argument("question")
@research_options
@json_option
def command(question: str, as_json: bool, **flags: Any) -> None:
    """The most queries, tokens and money that researching QUESTION can take. It calls nobody."""
    from engine.api.estimates import estimate

    found = estimate(database(), *request_from(question, flags))
    if as_json:
        print_json(asdict(found.most) | {"without_playbooks": found.without_playbooks})
        return
    say(f"At most {worst_case(found.most)}.")
    if found.without_playbooks != found.most:
        say("That allows for the playbooks that the planner may take; --playbook none rules them out.")
        say(f"Without them, at most {worst_case(found.without_playbooks)}.")
    say("A run stops as soon as it has its answer, and --max-cost sets a lower cap.")


def worst_case(budget: Budget) -> str:
    cost = "an unknown cost" if budget.cost is None else f"${budget.cost:.2f}"
    searches = f"{budget.queries} queries (and {budget.allowance} spare)"
    return f"{budget.rounds} round{'s' * (budget.rounds > 1)}, {searches}, {budget.tokens:,} tokens and {cost}"
