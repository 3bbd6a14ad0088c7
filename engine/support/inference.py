"""A conclusion need not be in its premises, but may add no fact to them and deny none."""

import re
from collections.abc import Sequence

from engine.assets import asset_table
from engine.support.comparisons import false_comparison
from engine.support.facts import Stock, in_context, new_figures, new_names
from engine.support.figures.figure import Figure
from engine.support.lexicon import listed
from engine.support.plain_errors import plain_error
from engine.support.typography import plain
from engine.support.words import read
from engine.text.dates import FISCAL
from engine.text.evidence import Evidence, Support

GUESSES = asset_table("words/support/inference.toml")
SUBJECTIVE = re.compile("|".join(listed(GUESSES["subjective"])), re.IGNORECASE)
PROBABILITY = re.compile(r"(?:\d{1,3} ?(?:-|to|~|〜) ?)?\d{1,3}(?:\.\d)? ?(?:%|percent)(?! of)|\b0\.\d{1,2}\b")
CHANCE = re.compile("|".join(listed(GUESSES["chance"])), re.IGNORECASE)
NEAR = 60  # Characters between a probability and the word that says it is one.
SHORTEST_ALIAS = 5


def inference_verdict(statement: str, premises: Sequence[Evidence]) -> Support:
    """Whether anything speaks against it. That it follows is for a judge to find."""
    known, sentences = in_context(premises), read(without_guesses(plain(statement)))
    names = [name for each in sentences for name in new_names(each, known)]
    figures = [figure for each in sentences for figure in new_figures(each, known)]
    openers = {each.text.partition(" ")[0] for each in sentences}  # As the verb of "Watch WAL", it may be no name.
    inner = [name.partition(" ")[2] if " " in name and name.partition(" ")[0] in openers else name for name in names]
    new = [figure for figure in figures if not may_be_rounded(figure, known)]
    new += [name for name in inner if name.lower() not in known.text and not may_be_known(name, known)]
    if new := [each for each in new if not (FISCAL.match(each) and FISCAL.sub("", each) in known.text)]:
        return Support("unsupported", f"“{new[0]}” is in none of its premises")
    for sentence in sentences:
        if not sentence.cued("condition") and (error := plain_error(sentence.text, premises)):
            return Support("unsupported", f"it contradicts a premise: {error}")
        if error := false_comparison(sentence, premises):
            return Support("unsupported", error)
    if doubtful := [*figures, *names]:
        return Support("unclear", f"“{doubtful[0]}” is in none of its premises")
    return Support("supported", "it adds nothing to its premises")


def may_be_rounded(figure: str, known: Stock) -> bool:
    """Whether a premise has the number with fewer decimals, as 42.7 for 42.69, or with a sign, as -13 for a drop."""
    said = [each.value.value for each in read(figure)[0].figures if isinstance(each.value, Figure)]
    shown = [each.value.value for each in known.figures if isinstance(each.value, Figure)]
    pairs = [(a, b) for a in said for b in shown if a and b]
    return any(a == -b or (b % 1 and round(a, len(str(abs(b) % 1)) - 2) == abs(b)) for a, b in pairs)


def may_be_known(name: str, known: Stock) -> bool:
    """As a short form, or as initials either way round: Postgres for PostgreSQL, WAL for write-ahead log."""
    words = re.findall(r"[^\W_]+", name.lower())
    initials = "".join(word[0] for word in re.findall(r"[^\W_]+", known.text) if word not in ("of", "and", "the"))
    if name.isupper() and name.isalpha():
        return name.lower() in initials
    shortened = all(word.isalpha() and word[: max(SHORTEST_ALIAS, len(word) - 2)] in known.text for word in words)
    return shortened or (len(words) > 1 and "".join(word[0] for word in words) in known.keys)


def without_guesses(statement: str) -> str:
    if not SUBJECTIVE.search(statement):
        return statement
    return PROBABILITY.sub(
        lambda found: "" if CHANCE.search(statement, max(0, found.start() - NEAR), found.end() + NEAR) else found[0],
        statement,
    )
