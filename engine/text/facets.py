"""The sides of a subject that a report covers when the question names only one thing to find out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.text.cues import LANGUAGES, cue, has, word_lists
from engine.text.keywords import keywords
from engine.text.language import built_in
from engine.text.synonyms import commonplace
from engine.text.words import roots, word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.plan import Category, Plan, Profile, Section

FACET_WEIGHT = 0.45  # Also what marks a section as a facet.
LOOSE_CUES = ("warning", "mechanism", "outlook")
WORDS_A_CUE = 38
BY_CATEGORY: dict[Category, tuple[str, ...]] = {
    "comparison": ("warning", "advice"),
    "product": ("figures", "warning"),
    "how-to": ("prerequisite", "warning"),
    "fact-check": ("warning",),
}
BY_PROFILE: dict[Profile, tuple[str, ...]] = {
    "tool": ("mechanism", "warning"),
    "market": ("figures", "outlook", "warning"),
    "trend": ("outlook", "warning"),
    "strategy": ("advice", "warning"),
    "policy": ("figures", "warning"),
}


@dataclass(frozen=True, slots=True)
class Facet:
    cue: str
    heading: str
    query: str


def facets_for(question: str, category: Category, profile: Profile, language: str) -> list[Facet]:
    """The facets to cover for a question; none in a language whose headings are not built in."""
    base = built_in(language)
    names = BY_CATEGORY.get(category) or BY_PROFILE[profile]
    if category == "product" and profile == "tool" and has("asks_choice", question):  # Nothing with a price.
        names = ("advice", "warning")
    if has("asks_reason", question):
        names = names[-1:]
    if has("asks_mechanism", question):  # That is the main section, then.
        names = tuple("illustration" if name == "mechanism" else name for name in names)
    return [Facet(name, **word_lists(base)["facets"][name]) for name in names] if base else []


def facet_of(section: Section) -> Facet | None:
    """The facet that a section is, if any. One that the user or a model asked for under that heading is none."""
    for language in LANGUAGES if section.weight == FACET_WEIGHT else ():
        for name, facet in word_lists(language)["facets"].items():
            if facet["heading"] == section.heading:
                return Facet(name, **facet)
    return None


def shows_facet(facet_cue: str, quote: str, headings: Sequence[str] = ()) -> bool:
    """Whether a quote shows a facet, by its heading or its words. One loose cue in a long quote is chance."""
    if headings and has(f"{facet_cue}_heading", headings[-1]):
        return True
    found = len(cue(facet_cue).findall(quote))
    return found * WORDS_A_CUE >= max(1, word_count(quote)) if facet_cue in LOOSE_CUES else found > 0


def sharing_with(plan: Plan, section: Section) -> list[Section]:
    """The sections that share their pages with this one. The first section and its facets have one subject."""
    group = [other for n, other in enumerate(plan.sections) if n == 0 or facet_of(other)]
    return group if section in group else [section]


def subject_roots(plan: Plan, section: Section) -> set[str]:
    """What a section is about, in a few telling roots: less the options and, if others are left, the names."""
    if sharing_with(plan, section)[0] == plan.sections[0]:
        telling = set(roots(" ".join(plan.topics))) - commonplace()
    else:  # Each word of an aspect counts, as in "the try statement".
        telling = set(roots(" ".join(keywords(section.heading))))
    telling -= set(roots(" ".join(plan.options)))
    return telling - set(roots(" ".join(plan.constraints))) or telling


def claims_for(dossier: Dossier, section: Section) -> list[Claim]:
    """The claims that bear on the section, whichever of its group found them."""
    group, facet = {other.id for other in sharing_with(dossier.plan, section)}, facet_of(section)
    claims = [claim for claim in dossier.claims.values() if claim.section in group and claim.quotes]
    return [c for c in claims if facet is None or c.section == section.id or shows_facet(facet.cue, c.quotes[0].text)]


def section_for(quote: str, headings: Sequence[str], group: Sequence[Section]) -> str:
    """The section for a quote: the facet that its heading promises or its words show, or else the subject's own."""
    facets = {section.id: facet.cue for section in group if (facet := facet_of(section))}
    promised = (id for id, name in facets.items() if shows_facet(name, "", headings))
    shown = (id for id, name in facets.items() if shows_facet(name, quote))
    return next(chain(promised, shown), group[0].id)
