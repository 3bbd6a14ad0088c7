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
    from engine.api.estimates import default_cap_line, estimate

    brief, options = request_from(question, flags)
    found = estimate(database(), brief, options)
    if as_json:
        print_json(asdict(found.most) | {"without_playbooks": found.without_playbooks})
        return
    if 0 < (usual := found.usual).tokens < found.most.tokens and (usual.cost or 0) <= (found.most.cost or 0):
        say(f"Usually about {round(usual.tokens, -4):,} tokens" + (f" and ${usual.cost:.2f}." if usual.cost else "."))
    say(f"At most {worst_case(found.most)}.")
    if found.without_playbooks != found.most:
        say("That allows for the playbooks that the planner may take; --playbook none rules them out.")
        say(f"Without them, at most {worst_case(found.without_playbooks)}.")
    say(f"A run stops as soon as it has its answer. {default_cap_line(brief, options)}".strip())


def worst_case(budget: Budget) -> str:
    cost = "an unknown cost" if budget.cost is None else f"${budget.cost:.2f}"
    searches = f"{budget.queries} queries (and {budget.allowance} spare)"
    return f"{budget.rounds} round{'s' * (budget.rounds > 1)}, {searches}, {budget.tokens:,} tokens and {cost}"
