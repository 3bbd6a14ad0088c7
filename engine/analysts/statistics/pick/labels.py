"""What kind of claim a quote makes."""

from collections.abc import Sequence

from engine.text.cues import cue, has
from engine.text.keywords import keywords
from engine.text.synonyms import share_held
from engine.text.words import roots
from store.records.evidence import BlockType, ClaimKind, Polarity
from store.records.plan import Plan

BLOCK_CUES: tuple[tuple[str, BlockType], ...] = (
    ("figures", "data"),
    ("warning", "warning"),
    ("contrast", "comparison"),
    ("mechanism", "architecture"),
    ("gives_time", "timeline"),
)


def block_of(text: str, plan: Plan) -> BlockType:
    """A leading type of the plan where the text shows one; a plain fact otherwise."""
    if plan.category == "how-to" and has("procedure", text):
        return "procedure"
    shown = [block for name, block in BLOCK_CUES if has(name, text)]
    return next((block for block in shown if block in plan.leading_blocks), "fact")


def kind_of(text: str) -> ClaimKind:
    return "opinion" if has("opinion", text) else "fact"


def polarity_of(text: str, frame: Sequence[str], plan: Plan) -> Polarity:
    """Only a fact-check has a thesis to refute: by a denial that stands beside the thesis's own words."""
    if plan.category != "fact-check":
        return "supports"
    thesis = cue("fact-check").sub(" ", plan.sections[0].question)
    named = set(roots(" ".join(plan.constraints)))
    asked = [root for root in dict.fromkeys(roots(" ".join(keywords(thesis)))) if root not in named]
    denied = {root for found in cue("negation").finditer(text) for root in roots(text[found.end() :])[:2]}
    # A denial of the thesis's first word, which is mostly its verb, needs fewer of the others to be about it.
    enough = 0.6 if denied.intersection(asked[:1]) else 0.8
    # Of several names, each has to be in the quote or above it. A lone one is whom all the pages are about.
    unnamed = len(plan.constraints) > 1 and not named <= set(roots(" ".join((text, *frame))))
    if unnamed or share_held(set(asked), set(roots(text))) < enough:
        return "neutral"
    return "refutes" if denied.isdisjoint(asked) == has("negation", thesis) else "supports"
