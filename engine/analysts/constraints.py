"""The names, versions, periods and places that the user fixed, which a query written by code must keep."""

from msgspec.structs import replace

from engine.text.words import terms
from store.records.plan import Plan, Query


def with_constraints(query: Query, plan: Plan) -> Query:
    """Adds the plan's constraints that a query lacks. A first query and a lead stay as they are."""
    if query.purpose in ("first", "lead"):
        return query
    fixed = [text for text in plan.constraints if text not in plan.options]
    lost = [text for text in fixed if not set(terms(text)) <= set(terms(query.text))]
    return replace(query, text=" ".join([query.text, *lost]))
