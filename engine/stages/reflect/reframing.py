"""When reflection finds that the frame is wrong.

The new frame is a model's words, written after it has read pages. So it never takes the place of the user's
brief, whose sources, rules and budget stay as they are; it only tells the planner how to read that brief.
"""

import re
from typing import Literal

from msgspec.structs import replace

from engine.assets import asset_table
from engine.report.inline import one_line
from engine.stages.brief.asking import NeedsUser, is_yes
from engine.stages.plan.redirect import reframe
from engine.stages.plan.steering import rounds_and_queries_left
from engine.stages.rounds.queries import gist
from engine.stages.tools import Tools
from store.records.brief import Question
from store.records.dossier import Dossier
from store.records.events import Notice, PlanMade
from store.records.run import Waiting
from store.records.state import Reframed, Reframing, Rejected

# URLs, mail addresses, site: operators and paths. A page must not be able to point the planner at one.
ADDRESS = re.compile(r"\S*(?:://|www\.|@|\bsite:)\S*|(?<!\S)[~.]*[/\\]\S+|\S+\.[a-z]{2,}/\S*", re.IGNORECASE)
KEPT_SHARE = 0.5  # Of the question's terms. A frame that keeps fewer is another question.


def doubted_frame(dossier: Dossier) -> Reframing | None:
    wrong = next((each.reframing for each in dossier.state.frames if each.outcome == "proposed"), None)
    if wrong is None:
        return None
    reason, frame = (one_line(ADDRESS.sub("", text))[:400] for text in (wrong.reason, wrong.frame))
    return Reframing(reason, frame, wrong.widens or leaves_scope(frame, dossier))


def leaves_scope(frame: str, dossier: Dossier) -> bool:
    """Whether a new frame leaves the user's question or scope. The model's word that it does not is not enough."""
    brief, terms = dossier.run.brief, gist(frame)
    asked = gist(brief.question)
    shared = len(asked & terms)
    return (
        shared < KEPT_SHARE * min(len(asked), 12)
        or shared < len(terms - asked) / 2
        or not all(gist(fixed) <= terms for fixed in (*dossier.plan.constraints, brief.scope_in))
        or bool(terms & (gist(brief.scope_out) - asked))
    )


async def reconsider_frame(dossier: Dossier, tools: Tools) -> Dossier:
    wrong, run = doubted_frame(dossier), dossier.run
    assert wrong is not None
    if run.stop_reason or not all(rounds_and_queries_left(dossier)):
        tools.emit(Notice(f"The frame may be wrong, but no research is left to change it: {wrong.reason}", "warning"))
        return with_outcome(dossier, wrong, "too late")
    if wrong.widens:
        question = f"{wrong.reason} Widen the research to: {wrong.frame}"
        answer = next((each.answer for each in run.brief.clarifications if each.question == question), None)
        if answer is None and not run.options.yes:
            raise NeedsUser(Waiting("consent", (Question(question, "no"),)))
        if not is_yes(answer or ""):
            others = tuple(each for each in run.brief.clarifications if each.question != question)
            dossier = replace(dossier, run=replace(run, brief=replace(run.brief, clarifications=others)))
            return with_outcome(dossier, wrong, "declined")
    note = asset_table("prompts/step.toml")["reframed"].format(reason=wrong.reason, frame=wrong.frame)
    dossier = await reframe(with_outcome(dossier, wrong, "taken"), run.brief.question, note, tools, dossier.plan.budget)
    tools.emit(Notice(f"New frame: {wrong.frame}"))
    tools.emit(PlanMade(dossier.plan))
    return dossier


def with_outcome(dossier: Dossier, wrong: Reframing, outcome: Literal["taken", "declined", "too late"]) -> Dossier:
    state = dossier.state
    frames = tuple(Reframed(wrong, outcome) if each.outcome == "proposed" else each for each in state.frames)
    dropped = {
        "taken": Rejected(dossier.plan.title, wrong.reason),
        "declined": Rejected(wrong.frame, "it would widen the scope, and the user has not said yes"),
        "too late": Rejected(wrong.frame, "no research was left for it"),
    }
    return replace(dossier, state=replace(state, frames=frames, rejected=(*state.rejected, dropped[outcome])))
