"""Finds the claims that speak of one matter and cannot both be true."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from engine.gates.independence import publishers
from engine.gates.local_judge import LocalJudge
from engine.models.local.fetching import ModelMissing
from engine.retrieval import Ranker
from engine.support import clash
from engine.support.figures.finding import find_figures
from engine.support.figures.fit import Fit, comparable, fit
from engine.text.evidence import Evidence
from engine.text.keywords import keywords
from engine.text.language import written_in
from engine.text.names import OFTEN, YEAR, mentions, names_in, subject_of, subjects_of
from engine.text.passages import evidence_at, framed_in
from store.records.analysis import Compared, Contradiction
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page

MOST_SENTENCES, MOST_PAIRS = 200, 40
ON_TOPIC, ANSWERING = 0.4, 0.6  # Cosines of a sentence with its question.
ONE_MATTER = 0.6  # The cosine of two sentences.
SURE, LIKELY = 0.9, 0.5  # Probabilities of a contradiction: enough alone, and enough with figures that differ.
OPENING_CHARS, SAMPLE_CHARS = 600, 8_000
EXACT_NAME = re.compile(r"\w+_\w+|\w+\(\)|(?<!\w)--?[a-z][\w-]*")  # A setting, a function or an option.


@dataclass(frozen=True, slots=True)
class Said:
    """A sentence of a claim's quote."""

    claim: Claim
    page: Page
    evidence: Evidence
    near: float = 0  # Its cosine with its section's question.

    @property
    def text(self) -> str:
        return self.evidence.quote

    def speaks_of(self, name: str) -> bool:
        return bool(mentions(" ".join((*self.evidence.frame, self.evidence.before, self.text)), name))


def with_disagreements(dossier: Dossier, ranker: Ranker) -> Dossier:
    """Adds to the analysis the contradictions that it lacks. It blocks, so use a thread."""
    pairs = on_one_matter(sentences_of(dossier, ranker), dossier, ranker)
    chances = chances_of_contradiction(pairs, dossier)
    known = {frozenset((each.one, each.other)): each for each in dossier.analysis.contradictions}
    for (one, other), chance in zip(pairs, chances, strict=True):
        if disagree(one, other, chance):
            known.setdefault(frozenset((one.claim.id, other.claim.id)), Contradiction(one.claim.id, other.claim.id))
    how: Compared = "model" if dossier.analysis.conclusions else "words" if ranker.by_words else "meaning"
    return replace(dossier, analysis=replace(dossier.analysis, contradictions=tuple(known.values()), compared=how))


def sentences_of(dossier: Dossier, ranker: Ranker) -> list[Said]:
    """The quoted sentences that their pages assert and that bear on their section's question, closest first."""
    scored: list[Said] = []
    for section in dossier.plan.sections:
        quoted = [(c, q, dossier.sources[q.source].page) for c in dossier.bearing_on(section.id) for q in c.quotes[:1]]
        said = [
            Said(claim, page, evidence_at(page, passage.start, passage.end))
            for claim, quote, page in quoted
            for passage, apart in framed_in(page, quote.start, quote.end)
            if not apart and passage.kind != "code"
        ]
        near = ranker.closeness(section.question, [each.text for each in said])
        scored += (Said(each.claim, each.page, each.evidence, cosine) for each, cosine in zip(said, near, strict=True))
    return [each for each in sorted(scored, key=lambda each: -each.near)[:MOST_SENTENCES] if each.near >= ON_TOPIC]


def on_one_matter(said: Sequence[Said], dossier: Dossier, ranker: Ranker) -> list[tuple[Said, Said]]:
    def scored() -> Iterator[tuple[float, Said, Said]]:
        for n, one in enumerate(said):
            others = [other for other in said[n + 1 :] if other.page is not one.page and other.text != one.text]
            for other, near in zip(others, ranker.closeness(one.text, [each.text for each in others]), strict=True):
                # Two answers to a plain question are on one matter, however their names and words set them apart.
                rivals = dossier.plan.one_fact and min(one.near, other.near) >= ANSWERING
                if (near >= ONE_MATTER or rivals) and have_one_subject(one, other, dossier):
                    yield near, one, other

    return [(one, other) for _, one, other in sorted(scored(), key=lambda each: -each[0])[:MOST_PAIRS]]


def have_one_subject(one: Said, other: Said, dossier: Dossier) -> bool:
    """Figures for different things, places or years are no contradiction."""
    if one.claim.option != other.claim.option or not may_share_a_subject(one.page, other.page):
        return False
    asked = subjects_of(dossier.plan.question)
    if any(one.speaks_of(name) != other.speaks_of(name) for name in asked):
        return False
    years = [set(YEAR.findall(each.text)) for each in (one, other)]
    if all(years) and years[0].isdisjoint(years[1]) and not dossier.plan.one_fact:
        return False
    if set(EXACT_NAME.findall(one.text)) != set(EXACT_NAME.findall(other.text)):
        return False
    own = [
        [name for name in subjects_of(a.text) if not b.speaks_of(name) and not mentions(b.page.text, name)]
        for a, b in ((one, other), (other, one))
    ]
    # Where both name what a plain question names, another name is another answer.
    return not all(own) or (dossier.plan.one_fact and bool(asked) and all(map(one.speaks_of, asked)))


def may_share_a_subject(one: Page, other: Page) -> bool:
    """Two pages of one manual, or two files of one folder, seldom do, unless one takes the other up."""
    ours, theirs = publishers(one), publishers(other)
    dated = bool(one.published and other.published) and one.published[:4] != other.published[:4]
    if ours and theirs and (dated or ours.isdisjoint(theirs)):
        return not (is_on_something_else(one, other) and is_on_something_else(other, one))
    return takes_up(one, other) or takes_up(other, one)


def is_on_something_else(page: Page, other: Page) -> bool:
    name = main_name(page.text[:SAMPLE_CHARS])
    return bool(name) and not mentions(other.text[:SAMPLE_CHARS], name)


@lru_cache(maxsize=256)
def main_name(text: str) -> str:
    return next((name for name, times in Counter(subjects_of(text)).most_common(1) if times >= OFTEN), "")


def takes_up(later: Page, earlier: Page) -> bool:
    """Whether a document opens with the other's title and most of its names, as an amendment does."""
    opening, words = f"{later.title}\n{later.text[:OPENING_CHARS]}", keywords(subject_of(earlier.title))
    names = [name for name in names_in(later.text[:OPENING_CHARS]) if " " in name]
    shared = sum(bool(mentions(f"{earlier.title}\n{earlier.text}", name)) for name in names)
    return len(words) > 1 and all(mentions(opening, word) for word in words) and 2 * shared >= len(names)


def chances_of_contradiction(pairs: Sequence[tuple[Said, Said]], dossier: Dossier) -> list[float | None]:
    """None for a pair that the model cannot read, or where there is no model."""
    texts = [(one.text, other.text) for one, other in pairs]
    english = [pair for pair in texts if written_in(" ".join(pair)) == "en"]
    try:
        found = LocalJudge(options=dossier.run.options).contradictions(english) if english else []
    except ModelMissing:
        found = []
    return list(map(dict(zip(english, found, strict=False)).get, texts))


def disagree(one: Said, other: Said, chance: float | None) -> bool:
    if figures_differ(one.text, other.text):
        return chance is None or chance >= LIKELY
    return (chance or 0) >= SURE or clash(one.evidence, other.evidence) is not None


def figures_differ(one: str, other: str) -> bool:
    """Whether both give figures of one kind, and none of one's fits one of the other's."""
    ours, theirs = (
        [f for _, _, f in find_figures(text) if not (f.label or f.year or f.casual)] for text in (one, other)
    )
    fits = [max(fit(a, b), fit(b, a)) for a in ours for b in theirs if comparable(a, b)]
    return bool(fits) and max(fits) <= Fit.OTHER_UNIT
