"""The most that a run can use, and the part of a cap that is kept for the report."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from engine.errors import BadInput
from engine.journal import Ceiling
from engine.models.caps import FIRST_REPORT_SHARE, under_caps
from engine.models.prices import price
from engine.settings.models import parse_model
from store.records.brief import Brief
from store.records.options import Effort, Options
from store.records.plan import Budget, Plan
from store.records.usage import Usage

Task = Literal[
    "scout",
    "plan",
    "translate",
    "research",
    "read",
    "reflect",
    "analyse",
    "write",
    "rewrite",
    "judge",
    "review",
    "playbook",
]


@dataclass(frozen=True, slots=True)
class Size:
    """A task's sizes: prompts are cut to `most_in` tokens, and replies get `most_out` and room to think."""

    role: Literal["lead", "reader"]
    most_in: int
    most_out: int
    usual_in: int
    usual_out: int


SIZES: dict[Task, Size] = {
    "scout": Size("reader", 10_000, 2_000, 700, 300),
    "plan": Size("lead", 20_000, 5_000, 2_000, 1_200),
    "translate": Size("lead", 14_000, 10_000, 6_000, 4_000),
    "research": Size("reader", 120_000, 8_000, 25_000, 1_200),  # A turn, with all those before it.
    "read": Size("reader", 14_000, 6_000, 6_000, 1_500),
    "reflect": Size("lead", 8_000, 4_000, 4_000, 800),
    "analyse": Size("lead", 60_000, 10_000, 6_000, 2_000),
    "write": Size("lead", 24_000, 6_000, 4_000, 1_200),
    "rewrite": Size("lead", 10_000, 4_000, 2_000, 600),
    "judge": Size("reader", 10_000, 4_000, 3_000, 1_000),
    "review": Size("lead", 30_000, 5_000, 6_000, 1_200),
    "playbook": Size("lead", 22_000, 12_000, 6_000, 2_500),
}
AUTO = {"simple": (2, 2), "moderate": (3, 3), "complex": (5, 4)}  # Rounds, and queries a round.
SCOUTING_SEARCHES = 3
MOST_INQUIRIES, QUERIES_AN_INQUIRY = 6, 2  # In a round that a playbook's step asks for.
ROUNDS_LEAST_SHARE = 0.3  # Of a cap, however many sections there are to write.
LEAST_SECONDS = {True: 10, False: 2}  # By whether there is a model.


def effort_for(plan: Plan, options: Options) -> Effort:
    method = options.method
    effort = {"standard": method.standard, "deep": method.deep}.get(plan.depth, method.quick)
    enough = plan.sufficiency
    return replace(effort, claims=enough.claims or effort.claims, sources=enough.sources or effort.sources)


def queries_a_round(plan: Plan, options: Options) -> int:
    if plan.depth == "auto":
        return max(AUTO[plan.complexity][1], len(plan.sections))
    return effort_for(plan, options).queries * len(plan.sections)


def has_review(plan: Plan, options: Options) -> bool:
    return plan.depth != "quick" if options.review is None else options.review


def model_for(task: Task, options: Options) -> str:
    return options.reader_model or options.model if SIZES[task].role == "reader" else options.model


def thinking_tokens(model: str) -> int:
    """The room to think before a reply. Claude is told to think little; OpenAI advises this much for its models."""
    return 8_000 if "claude" in model else 25_000


def worst_case(model: str, input_tokens: int, output_tokens: int, options: Options) -> Usage:
    rate = price(model, options)
    return Usage(input_tokens, output_tokens, rate.most(input_tokens, output_tokens) if rate else None)


def usage_of(calls: dict[Task, int], options: Options, *, usual: bool = False) -> Usage:
    total = Usage()
    for task, count in calls.items() if options.model != "none" else ():
        size, model = SIZES[task], model_for(task, options)
        tokens = (size.usual_in, size.usual_out) if usual else (size.most_in, size.most_out + thinking_tokens(model))
        total = sum([worst_case(model, *tokens, options)] * count, total)
    return total


def writing_calls(plan: Plan, options: Options) -> dict[Task, int]:
    parts = len(plan.written) + len(plan.exhibits) + 3  # And the summary, the overview and the conclusion.
    review = 1 + 4 * has_review(plan, options)  # The editor; then the verifier, two audits and the answer.
    return {
        "analyse": 1,
        "write": parts,
        "judge": 2 * parts,
        "rewrite": 2,
        "review": review,
        "playbook": plan.extra.calls,
    }


def budget_for(plan: Plan, brief: Brief, options: Options, search: Usage = Usage()) -> Budget:  # noqa: B008
    """A plan's rounds and queries, and its worst case in tokens and money. `search` is one search's worst case."""
    rounds = AUTO[plan.complexity][0] if plan.depth == "auto" else effort_for(plan, options).rounds
    queries = rounds * queries_a_round(plan, options)
    inquiries = plan.extra.rounds * MOST_INQUIRIES
    researchers, effort = rounds * len(plan.sections) + inquiries, effort_for(plan, options)
    further = 1 if options.model == "none" else 1 + effort.queries  # A retry, and the researcher's own searches.
    allowance = SCOUTING_SEARCHES + researchers * further + inquiries * QUERIES_AN_INQUIRY
    research: dict[Task, int] = {
        "scout": 2,  # And the interview.
        "plan": 2,
        "translate": 2,
        "research": researchers * effort.turns,
        "read": researchers,
        "reflect": rounds,
    }
    most = usage_of(research, options) + usage_of(writing_calls(plan, options), options)
    most = sum([search] * (queries + allowance), most)
    brief = under_caps(replace(brief, depth=plan.depth), options, share=FIRST_REPORT_SHARE)
    cost = most.cost and round(min(most.cost, brief.max_cost or most.cost), 4)
    return Budget(rounds, queries, allowance, min(most.tokens, brief.max_tokens or most.tokens), cost)


def usual_rounds(plan: Plan, options: Options) -> int:
    return (effort_for(plan, options).rounds + 1) // 2


def usual_writing(plan: Plan, options: Options) -> Usage:
    """The usual sizes are those after one round. The evidence and the report grow with each."""
    return sum([usage_of(writing_calls(plan, options), options, usual=True)] * usual_rounds(plan, options), Usage())


def usual_for(plan: Plan, options: Options) -> Usage:
    """What a plan is likely to use: half its rounds, rounded up, and all but one turn. Caching makes it cheaper."""
    rounds = usual_rounds(plan, options)
    turns = rounds * len(plan.sections) * max(1, effort_for(plan, options).turns - 1)
    research = usage_of({"scout": 1, "plan": 1, "research": turns, "reflect": rounds}, options, usual=True)
    return research + usual_writing(plan, options)


def ceiling_for(plan: Plan, brief: Brief, options: Options, *, rounds: bool) -> Ceiling:
    """The limit on a step's spending. For the rounds it is lower, so that a cap ends them and not the report."""
    brief = under_caps(brief, options)
    tokens = plan.budget.tokens or brief.max_tokens
    cost = plan.budget.cost or brief.max_cost
    if not rounds:
        return Ceiling(tokens, cost)
    usual, largest = usual_writing(plan, options), usage_of({"analyse": 1}, options)

    def left(cap: float, writing: float, worst: float) -> float:
        """The rounds' part of a cap: all but what writing usually takes, and its largest call's worst case."""
        return max(cap - writing - min(worst, cap / 4), cap * ROUNDS_LEAST_SHARE)

    return Ceiling(
        tokens and int(left(tokens, usual.tokens, largest.tokens)),
        cost and left(cost, usual.cost or 0, largest.cost or 0),
    )


def seconds_for(brief: Brief, options: Options, *, rounds: bool) -> float | None:
    """When a step's calls are cut off. The last of the time is for the gates, which call nobody."""
    if brief.deadline is None:
        return None
    # Kept back: a share of the deadline, up to so many seconds. Writing needs more than the gates alone.
    share, most = (0.4, 180) if rounds and options.model != "none" else (0.15, 10)
    return brief.deadline - min(brief.deadline * share, most)


def unknown_price(model: str) -> str:
    return (
        f"The price of {model} is unknown, so --max-cost cannot be kept. Use --max-tokens, or state the price: "
        f"`footnote config set prices {parse_model(model).id}=IN/OUT`, in dollars per million tokens (0/0 if free)."
    )


def ceiling_after(brief: Brief, used: Usage, options: Options) -> Ceiling:
    """The caps for a revision or an answer, on top of all that its run has used. Refuses if too little is left."""
    brief, least = under_caps(brief, options), usage_of({"write": 1, "judge": 1}, options, usual=True)
    if brief.max_cost is not None and least.cost is None:
        raise BadInput(unknown_price(options.model))
    ceiling = Ceiling(brief.max_tokens, brief.max_cost, used)
    if least.tokens and (cap := ceiling.passed_by(used + least)):
        spent = (
            f"${used.cost:.2f} of its cap of ${brief.max_cost:.2f}"
            if cap == "cost"
            else (f"{used.tokens:,} of its cap of {brief.max_tokens:,} tokens")
        )
        raise BadInput(f"The run has used {spent}, which covers its whole life. Raise the cap with --max-{cap}.")
    return ceiling


def refuse_small_budget(brief: Brief, options: Options) -> None:
    brief = under_caps(brief, options)
    least = usage_of({"plan": 1, "read": 1, "analyse": 1, "write": 1}, options, usual=True)
    if brief.max_cost is not None and least.cost is None:
        raise BadInput(unknown_price(options.model))
    if brief.max_cost is not None and brief.max_cost < (least.cost or 0):
        raise BadInput(
            f"The budget is too small to write and check a report. "
            f"Set --max-cost to {(least.cost or 0) + 0.005:.2f} or more."
        )
    if brief.max_tokens is not None and brief.max_tokens < least.tokens:
        raise BadInput(
            f"The budget is too small to write and check a report. Set --max-tokens to {least.tokens} or more."
        )
    seconds = LEAST_SECONDS[options.model != "none"]
    if brief.deadline is not None and brief.deadline < seconds:
        raise BadInput(f"The deadline is too near to write and check a report. Allow {seconds}s or more.")
