from typing import Any

import click
from msgspec.structs import replace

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
    from engine.stages.plan.estimate import estimate

    brief, options = request_from(question, flags)
    db = database()
    budget = estimate(db, brief, options)
    if as_json:
        print_json(budget)
        return
    plain = budget if brief.playbook else estimate(db, replace(brief, playbook="none"), options)
    say(f"At most {worst_case(plain)}.")
    if plain != budget:
        say(f"If the planner takes playbooks, at most {worst_case(budget)}; --playbook none rules that out.")
    say("A run stops as soon as it has its answer, and --max-cost sets a lower cap.")


def worst_case(budget: Budget) -> str:
    cost = "an unknown cost" if budget.cost is None else f"${budget.cost:.2f}"
    searches = f"{budget.queries} queries (and {budget.allowance} spare)"
    return f"{budget.rounds} round{'s' * (budget.rounds > 1)}, {searches}, {budget.tokens:,} tokens and {cost}"
