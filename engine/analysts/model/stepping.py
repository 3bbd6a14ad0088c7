"""The model takes a playbook's step. It is shown what the step's `sees` lists, and nothing else."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec

from engine.analysts.editing import StepResponse
from engine.analysts.model.showing import (
    brief_of,
    claims_with_sources,
    instructions,
    labelled,
    quote_line,
    quotes_with_sources,
    researchers_notes,
    show_report,
    tagged,
)
from engine.analysts.model.showing_sources import show_sources
from engine.assets import asset_table
from engine.models.calls import Caller, Several
from engine.models.tokens import as_many_as_fit, clip, tokens_in
from engine.playbooks.conclusions import conclusions_by_step
from engine.playbooks.shapes import has_type
from engine.playbooks.workings import Task, handed_to
from engine.report.inline import one_line
from engine.report.tree import Block
from engine.text.words import terms
from store.records.base import Record, to_json
from store.records.dossier import Dossier
from store.records.matrix import Hypothesis

CLAIMS_TOKENS, SOURCES_TOKENS = 8_000, 6_000
MOST_OBJECTIONS = 5
LEAST_VIEW = 2_500  # Tokens that the user's sources leave for each other view.


class Objections(Record, frozen=True):
    objections: Several[str]


def show(task: Task, dossier: Dossier, room: int, body: Sequence[Block] = (), earlier: object = None) -> str:
    """The prompt for a step. Earlier steps' results come whole, then the user's sources; the rest share the room."""
    sees, plan = task.step.sees, dossier.plan
    results = result_lines(task, dossier)
    own = [f"Your earlier reply: {to_json(earlier)}"] if earlier else []
    hypotheses = [f"H{number}: {text}" for number, text in enumerate(plan.hypotheses, 1)]
    dated = "\n".join(labelled(today=str(plan.today), report_language=plan.language))
    pieces = [
        brief_of(dossier, room // 4) if "brief" in sees else dated,
        tagged("statements", hypotheses) if "hypotheses" in sees else "",
        tagged("results", [*results, *own]),
    ]
    cited = dict.fromkeys(re.findall(r'"(c\d+)"', "".join(results)))
    views: dict[str, Callable[[int], str]] = {
        "searches": lambda room: show_searches(dossier, min(room, 1_200)),
        "notes": lambda room: tagged("results", researchers_notes(dossier, min(room, 800))),
        "quotes": lambda room: show_quotes(list(cited), dossier, room),
        "report": lambda room: show_report(body, dossier, room),
        "claims": lambda room: claims_with_sources(dossier, min(room, CLAIMS_TOKENS) * 3 // 4),
        "sources": lambda room: show_sources(dossier, min(room, SOURCES_TOKENS), own=False),
    }
    seen = [view for name, view in views.items() if name in sees]
    if task.step.reads_own:
        left = room - tokens_in("".join(pieces)) - 50
        pieces.append(show_sources(dossier, left - min(left // 2, LEAST_VIEW * len(seen)), own=True))
    for done, view in enumerate(seen):
        pieces.append(view((room - tokens_in("".join(pieces)) - 50) // (len(seen) - done)))
    return "\n\n".join(filter(None, pieces))


def result_lines(task: Task, dossier: Dossier) -> list[str]:
    playbook, lines = task.playbook, []
    seen = [Task(playbook, step) for step in (*playbook.steps, *playbook.review) if step.name in task.step.sees]
    seen += handed_to(playbook, dossier) if "handed-over" in task.step.sees else []
    computed = conclusions_by_step(dossier) if seen else {}
    for each in seen:
        if (result := each.result(dossier)) is not None:
            lines.append(f"{each.step.name}: {to_json(without_hypotheses(result, task))}")
            lines += (f"{value.id} {value.text}" for value in computed.get(each.key, ()) if value.id[0] == "d")
    return lines


def without_hypotheses(result: Any, task: Task) -> Any:
    """A step that sees the hypotheses as they stand is not shown them as they were first given."""
    if "hypotheses" not in task.step.sees or not isinstance(result, msgspec.Struct):
        return result
    fields = msgspec.structs.asdict(result).items()
    return {
        name: value
        for name, value in fields
        if not (isinstance(value, tuple) and value and all(isinstance(each, Hypothesis) for each in value))
    }


def show_searches(dossier: Dossier, room: int) -> str:
    made = (f"{s.query.text} (in {', '.join(s.providers)}: {s.summary})" for s in reversed(dossier.searches) if s.made)
    return tagged("results", labelled(searches_made=as_many_as_fit(made, room) or "none"))


def show_quotes(ids: Sequence[str], dossier: Dossier, room: int) -> str:
    claims = (dossier.claims[id] for id in ids if id in dossier.claims)
    shown = as_many_as_fit(claims, room * 3 // 4, lambda claim: quote_line(claim, dossier))
    return quotes_with_sources(shown, dossier)


def system_for(task: Task) -> str:
    added, step = asset_table("prompts/step.toml"), task.step
    reviews = step in task.playbook.review
    pieces = (
        instructions("step"),
        added["calculation"] if has_type(step.gives, "calculation") else "",
        added["passages"] if step.reads_own and step.when != "plan" and not reviews else "",
        added["hypothesis"] if has_type(step.gives, "hypothesis") or step.checker == "matrix" else "",
        task.playbook.preface,
        f"## This step: {task.key}",
        added["objections" if step.objects_to else "verifier"] if reviews else "",
        task.playbook.instructions[step.name],
    )
    return "\n\n".join(filter(None, pieces))


async def take(caller: Caller, task: Task, dossier: Dossier, earlier: object, faults: Sequence[str]) -> Any:
    compose = with_list(task, dossier, earlier, "rejected", faults) if faults else partial(show, task, dossier)
    return await caller.value("playbook", system_for(task), compose, task.step.shape)


async def object_to(caller: Caller, task: Task, dossier: Dossier) -> list[str]:
    reply = await caller.value("playbook", system_for(task), lambda room: show(task, dossier, room), Objections)
    return [text for text in map(one_line, reply.objections) if len(terms(text)) > 1][:MOST_OBJECTIONS]


async def reconsider(
    caller: Caller, task: Task, dossier: Dossier, objections: Sequence[str]
) -> tuple[Any, dict[int, StepResponse]]:
    """The step's result anew, and by the objection's index its response."""
    fields = [("responses", tuple[StepResponse, ...]), ("result", task.step.shape)]
    compose = with_list(task, dossier, task.result(dossier), "objected", objections)
    reply: Any = await caller.value("playbook", system_for(task), compose, msgspec.defstruct("Reconsidered", fields))
    return reply.result, {each.number - 1: each for each in reply.responses}


def with_list(task: Task, dossier: Dossier, earlier: object, why: str, items: Sequence[str]) -> Callable[[int], str]:
    def compose(room: int) -> str:
        listed = tagged("statements", [f"{number}. {item}" for number, item in enumerate(items, 1)])
        end = clip(f"{asset_table('prompts/step.toml')[why]}\n{listed}", room // 5)
        return (
            f"{clip(show(task, dossier, room - tokens_in(end), earlier=earlier), room - tokens_in(end) - 2)}\n\n{end}"
        )

    return compose
