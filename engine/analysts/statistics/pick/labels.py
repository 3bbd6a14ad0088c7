"""What kind of claim a quote makes."""

from engine.analysts.statistics.text.synonyms import related
from engine.reading.cues import cue, has
from engine.reading.words import roots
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


def polarity_of(text: str, plan: Plan) -> Polarity:
    """Only a fact-check has a thesis to refute: by a denial that stands beside the thesis's own words."""
    if plan.category != "fact-check":
        return "supports"
    thesis = cue("fact-check").sub(" ", plan.sections[0].question)
    asked = set(roots(thesis)) - set(roots(" ".join(plan.constraints)))
    said = set(roots(text))
    if sum(not related(root).isdisjoint(said) for root in asked) < 0.8 * len(asked):
        return "neutral"
    denied = any(asked & set(roots(text[found.end() :])[:2]) for found in cue("negation").finditer(text))
    return "refutes" if denied != has("negation", thesis) else "supports"
