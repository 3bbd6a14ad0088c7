"""What a section asks for, in the terms that passages are measured by."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from engine.analysts.statistics.facets import facet_of
from engine.analysts.statistics.headings import stripped
from engine.analysts.statistics.keywords import keywords
from engine.analysts.statistics.language import written_in
from engine.analysts.statistics.names import QUALIFIER, without
from engine.assets import asset_text
from engine.reading.cues import cue, has
from engine.reading.words import roots
from store.records.plan import Plan, Section

HIRAGANA = re.compile("[ぁ-ゖ]")
LIGHT = 0.15
BACKGROUND = 0.6


@dataclass(frozen=True, slots=True)
class Focus:
    weights: dict[str, float]  # By root. The options are not among them: each passage is about one or another.
    pairs: frozenset[tuple[str, str]]  # Roots that stand side by side in the question.
    names: tuple[str, ...]
    options: tuple[str, ...]
    one_fact: bool
    facet: str  # The cue that a passage must show, if any.
    answer: str  # The cue of the kind of answer wanted, if any.
    favoured: str  # The cue of the sentences that suit the category.
    words: tuple[str, ...]  # The keywords, less names and options.


def focus_of(plan: Plan, section: Section) -> Focus:
    facet = facet_of(section)
    asked = plan.sections[0] if facet else section
    text = without(stripped(asked.question), plan.options)
    weights = dict.fromkeys(roots(" ".join(plan.constraints)), BACKGROUND)
    if not set(roots(text)) & set(topics := roots(without(" ".join(plan.topics), plan.options))):
        weights |= dict.fromkeys(topics[:6], BACKGROUND)
    if written_in(asked.question) != "en":  # Pages in English can only be matched by the English of the queries.
        spoken = " ".join(query.text for query in plan.queries if query.section == asked.id and query.text.isascii())
        weights |= dict.fromkeys(roots(without(spoken, plan.options))[:8], 1.0)
    weights |= _weights(text)
    names = tuple(name for name in plan.constraints if not name.isdigit() and name not in plan.options)
    bare = without(text, names)
    return Focus(
        weights=weights,
        pairs=frozenset(pairwise(roots(QUALIFIER.sub("", text)))),
        names=names,
        options=plan.options,
        one_fact=plan.one_fact,
        facet=facet.cue if facet else "",
        answer=next((f"gives_{kind}" for kind in ("amount", "time") if has(f"asks_{kind}", bare)), ""),
        favoured="procedure" if plan.category == "how-to" else "defines",
        words=tuple(keywords(bare)),
    )


def _weights(text: str) -> dict[str, float]:
    text = cue("question_word").sub(" ", text)
    telling = set(roots(" ".join(keywords(text))))
    return {root: 1.0 if root in telling else _minor(root) for root in roots(text)}


def _minor(root: str) -> float:
    """A kanji with its ending is a Japanese verb or adjective; two hiragana are mostly grammar."""
    return 0.5 if len(HIRAGANA.findall(root)) == 1 and len(root) == 2 else LIGHT


@cache
def _related() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for line in asset_text("words/research/related.txt").splitlines():
        for root in (group := frozenset(roots(line))):
            found[root] = found.get(root, frozenset()) | group
    return found


def related(root: str) -> frozenset[str]:
    """The root, and those that often say the same thing."""
    return _related().get(root) or frozenset([root])
