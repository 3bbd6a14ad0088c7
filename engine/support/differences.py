"""What a statement adds to its quotes and what it leaves out. A judge is told, and the local one is bound by it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.support.facts import MOST_FIGURES, Stock, fit_of, in_context, new_names
from engine.support.figures.fit import Fit
from engine.support.lexicon import group
from engine.support.plain_errors import MOST_SENTENCES, conflict
from engine.support.words import Token, Wording, read, read_all, spelled_out, wording_of
from engine.text.evidence import Evidence

# For each kind of cue that limits a quote, the kinds that can keep the limit in a statement.
KEPT_BY = {
    "doubt": ("doubt", "modal"),
    "share": ("share", "doubt", "modal", "negation"),
    "condition": ("condition", "contrast"),
    "denial": ("denial", "negation"),
}
# What stands between clauses, and how one begins that adds a fact of its own.
BORDER = re.compile(r"[,;] |(?<!,) (?=because |and (?:is|are|was|were|has|have|it|\w{3,}ed) )| \| ")
ASIDE = re.compile(r"; | \| |,? (?:and|so|which|who|because) |, (?:an?|the) ")
GOES_ON = re.compile(r"; |, (?:and|so) ")
MOST_NAMED, LONGEST_NAMED = 3, 60


@dataclass(frozen=True, slots=True)
class Differences:
    figures: list[str]  # Of the statement, which the quotes lack.
    reworked: bool  # One of those may be rounded, converted or worked out.
    qualifiers: list[str]  # Of the quotes, which the statement lacks.
    names: list[str]
    added: list[str]  # Phrases. Across languages there are none, as there are none left out.
    left_out: list[str]
    surplus: int  # How many more words it leaves out than it adds.
    basis: str  # The clauses that it rests on, with their figures spelled as it spells them.
    translated: bool


def noticed(statement: str, evidence: Sequence[Evidence]) -> str:
    found = differences(statement, evidence)
    notes = [
        f"{what} {', '.join(f'“{each[:LONGEST_NAMED]}”' for each in phrases[:MOST_NAMED])}"
        for what, phrases in (
            ("the quote lacks", [*found.figures, *found.names] or found.added),
            ("the statement leaves out", found.qualifiers or found.left_out),
        )
        if phrases
    ]
    notes += ["the statement and the quote are in different languages"] * found.translated
    return "; ".join(notes) or "it has the quote's words, but is not its sentence"


def differences(statement: str, evidence: Sequence[Evidence]) -> Differences:
    said, known = read(statement), in_context(evidence)
    own, quoted = Stock.of(said), read_all(*(each.quote for each in evidence))[:MOST_SENTENCES]
    translated = bool(said and quoted) and all(each.language != said[0].language for each in quoted)
    basis = quoted if translated else [without_asides(each, own) for each in covering(quoted, own)]
    kinds = {cue.kind for each in said for cue in each.cues}
    qualifiers = [cue.text for each in basis for cue in each.cued(*KEPT_BY) if kinds.isdisjoint(KEPT_BY[cue.kind])]
    added = {each: [word for word in each.words if word.key not in known.keys] for each in said}
    left_out = {each: [token for token in each.tokens if is_left_out(token, own)] for each in basis}
    if translated:
        added = left_out = {}
    figures = [figure for each in said for figure in each.figures if not is_given(figure, known)]
    return Differences(
        [figure.text.strip() for figure in figures],
        any(sum(conflict(ours, theirs) for each in basis for theirs in each.figures) != 1 for ours in figures),
        qualifiers + ["?" for each in basis if each.text.endswith("?") and "?" not in statement],
        [name for each in said for name in new_names(each, known)],
        [phrase for each, words in added.items() for phrase in spelled_out(each, words)],
        [phrase for each, words in left_out.items() for phrase in spelled_out(each, words)],
        sum(map(len, left_out.values())) - sum(map(len, added.values())),
        respelled(basis, own),
        translated,
    )


def is_given(figure: Token, known: Stock) -> bool:
    """Whether it is there, or is a fair rounding or conversion of what is. A header may give its unit."""
    found, unit = known.best_fit(figure), re.sub(r"[\d.,\s]+", " ", figure.text).strip().lower()
    headed = found == Fit.NO_UNIT and any(each in known.text for each in (f"({unit})", f" in {unit}"))
    return found >= Fit.FOLLOWS or headed or known.implies(figure)


def is_left_out(token: Token, own: Stock) -> bool:
    if token.kind == "figure":
        return all(fit_of(ours, token) < Fit.LOOSE for ours in own.figures)
    return token.kind == "word" and token.key not in own.keys and token.key not in group("light")


def covering(quoted: Sequence[Wording], own: Stock) -> list[Wording]:
    """The sentence with the most of the statement's words and figures, and those that have several of the rest."""
    held = {
        each: {*(each.keys & own.keys), *(f.text for f in each.figures[:MOST_FIGURES] if not is_left_out(f, own))}
        for each in quoted
    }
    chosen: list[Wording] = []
    while held and (len(held[best := max(held, key=lambda each: len(held[each]))]) > 1 or not chosen):
        chosen.append(best)
        held = {each: keys - held[best] for each, keys in held.items() if each is not best}
    return [each for each in quoted if each in chosen]


def without_asides(sentence: Wording, own: Stock) -> Wording:
    """Without the clauses that could stand alone, if the statement has nothing of them and they limit nothing."""
    parts = list(clauses(sentence))
    shared = [{token.key for token in tokens if token.kind == "word"} & own.keys for tokens, _, _ in parts]
    main = max(shared, key=len)
    kept = [
        text
        for (tokens, text, separable), keys in zip(parts, shared, strict=True)
        if not separable or keys is main or keys - main or any(matters(token, own) for token in tokens)
    ]
    return sentence if len(kept) == len(parts) else wording_of("".join(kept).strip(" ,;"), sentence.language)


def matters(token: Token, own: Stock) -> bool:
    limits = token.kind in ("denial", "contrast", "negation") or token.key in ("said", "alleged")
    return limits or (token.kind == "figure" and not is_left_out(token, own))


def clauses(sentence: Wording) -> Iterator[tuple[list[Token], str, bool]]:
    """The tokens and text of each clause or cell, and whether the rest holds without it."""
    text = sentence.text
    cuts = [0, *(border.start() for border in BORDER.finditer(text)), len(text)]
    conditioned = min((cue.start for cue in sentence.cued("condition")), default=len(text))
    for start, end in pairwise(cuts if len(cuts) <= MOST_SENTENCES else [0, len(text)]):
        separable = ASIDE.match(text, start) and start <= conditioned if start else GOES_ON.match(text, end)
        yield [token for token in sentence.tokens if start <= token.start < end], text[start:end], bool(separable)


def respelled(sentences: Sequence[Wording], own: Stock) -> str:
    """With the statement's spelling of each figure that follows from one here. An entailment model is bad at sums."""
    texts = []
    for sentence in sentences:
        text = sentence.text
        for theirs in reversed(sentence.figures[:MOST_FIGURES]):
            fits = [(fit_of(ours, theirs), ours.text) for ours in own.figures]
            if fits and max(fits)[0] >= Fit.FOLLOWS:
                text = text[: theirs.start] + max(fits)[1] + text[theirs.end :]
        texts.append(text)
    return " ".join(texts)
