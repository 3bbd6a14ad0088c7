"""What a section asks for, in the terms that passages are measured by."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.analysts.statistics.plan.headings import stripped
from engine.text.cues import cue, has
from engine.text.facets import facet_of, sharing_with
from engine.text.keywords import keywords, with_implied
from engine.text.language import written_in
from engine.text.names import BRACKETS, mentions, subject_of, without
from engine.text.synonyms import commonplace, related
from engine.text.words import root, roots, terms
from store.records.evidence import Page
from store.records.plan import Plan, Section

HIRAGANA = re.compile("[ぁ-ゖ]")
FAVOURED = {"how-to": "procedure", "product": "advice"}
# What a word weighs beside a keyword: a light one such as "handle", and one from elsewhere in the plan.
LIGHT, BACKGROUND = 0.05, 0.6


@dataclass(frozen=True, slots=True)
class Focus:
    weights: dict[str, float]  # By root. The options are not among them: each passage is about one or another.
    doers: dict[str, str]  # By root, the doer ("writer") where the question has that and not the deed.
    pairs: frozenset[tuple[str, str]]  # Roots that stand side by side in the question.
    names: tuple[str, ...]
    options: tuple[str, ...]
    one_fact: bool
    thesis: bool  # It is a statement to check, so a passage has to hold all of its words.
    facets: tuple[str, ...]  # The cues of the facets that share the subject.
    answer: str  # The cue of the kind of answer wanted, if any.
    favoured: str  # The cue of the sentences that suit the category.
    filler: frozenset[str]  # Roots that do not say what the subject is, as "support" in "JSON support".
    words: tuple[str, ...]  # The keywords, less names and options.

    @property
    def broad(self) -> bool:
        return not (self.one_fact or self.thesis)

    @property
    def asked(self) -> frozenset[str]:
        """Every root of the question and its options, with their kin."""
        return frozenset(kin for word in (*self.weights, *roots(" ".join(self.options))) for kin in related(word))

    @property
    def roles(self) -> list[str]:
        """Words for a second person or body that the question turns on, such as "founder"."""
        return [word for word in self.words if cue("role").fullmatch(word)] if self.names or self.options else []


def focus_of(plan: Plan, section: Section, pages: Sequence[Page]) -> Focus:
    group = sharing_with(plan, section)
    asked = group[0]
    text = with_implied(without(stripped(asked.question), plan.options))
    if plan.category == "product":  # No source calls a thing "best" in order to be found.
        text = cue("choosing").sub(" ", text)
    weights = _weights(text, asked, plan)
    names = tuple(name for name in plan.constraints if not name.isdigit() and name not in plan.options)
    if plan.one_fact:
        names = _with_titles(names, plan, pages)
    elif plan.category != "fact-check":
        names = _owners(names, plan, pages)
    bare = without(text, names)
    telling = (word for word in roots(BRACKETS.sub("", bare or text)) if weights.get(word, 1) > LIGHT)
    return Focus(
        weights=weights,
        doers={root(term): term for term in terms(text) if root(term) != term},
        pairs=frozenset(pairwise(telling)),
        names=names,
        options=plan.options,
        one_fact=plan.one_fact,
        thesis=plan.category == "fact-check",
        facets=tuple(facet.cue for other in group if (facet := facet_of(other))),
        answer=next((f"gives_{kind}" for kind in ("version", "amount", "time") if has(f"asks_{kind}", bare)), ""),
        favoured=FAVOURED.get(plan.category, "defines"),
        filler=commonplace() if asked == plan.sections[0] else frozenset(),
        words=tuple(keywords(bare)),
    )


def _owners(names: tuple[str, ...], plan: Plan, pages: Sequence[Page]) -> tuple[str, ...]:
    """Whom a question is about, as against what: of "JSON in Larkbase", a page may leave only Larkbase unsaid."""
    if plan.options:
        return ()
    publishing = tuple(name for name in names if any(mentions(page.site, name) for page in pages))
    return publishing or names


def _with_titles(names: tuple[str, ...], plan: Plan, pages: Sequence[Page]) -> tuple[str, ...]:
    """Capitals do not show where a name like "War and Peace" ends, but a page of that title does."""
    known = (*names, *plan.options)
    titles = [
        title
        for title in dict.fromkeys(subject_of(page.title) for page in pages)
        if " " in title and title in plan.question and not any(mentions(name, title) for name in known)
    ]
    return (*titles, *(name for name in names if not any(mentions(title, name) for title in titles)))


def _weights(text: str, section: Section, plan: Plan) -> dict[str, float]:
    """The words of a section's question, and behind them those of the plan that it leaves unsaid."""
    weights = dict.fromkeys(roots(" ".join(plan.constraints)), BACKGROUND)
    topics = roots(without(" ".join(plan.topics), plan.options))
    if set(roots(text)).isdisjoint(topics):
        weights |= dict.fromkeys(topics[:6], BACKGROUND)
    if written_in(section.question) != "en":  # Pages in English can only be matched by the English of the queries.
        spoken = " ".join(query.text for query in plan.queries if query.section == section.id and query.text.isascii())
        weights |= dict.fromkeys(roots(without(spoken, plan.options))[:8], 1.0)
    text = cue("question_word").sub(" ", text)
    telling = set(roots(" ".join(keywords(text))))
    weights |= {word: 1.0 if word in telling else _minor(word) for word in roots(text)}
    if section is not plan.sections[0] and section.question.lower().rstrip(".?").endswith(section.heading.lower()):
        aspect = set(roots(section.heading))  # Of "subject: aspect", the aspect is what sets this section apart.
        weights = {word: weight * (1 if word in aspect else 0.45) for word, weight in weights.items()}
    return weights


def _minor(word: str) -> float:
    """A kanji with its ending is a Japanese verb or adjective; two hiragana are mostly grammar."""
    return 0.5 if len(HIRAGANA.findall(word)) == 1 and len(word) == 2 else LIGHT
