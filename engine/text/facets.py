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
    """None in a language whose headings are not built in."""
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
    """A section that the user or a model asked for under the same heading is no facet."""
    for language in LANGUAGES if section.weight == FACET_WEIGHT else ():
        for name, facet in word_lists(language)["facets"].items():
            if facet["heading"] == section.heading:
                return Facet(name, **facet)
    return None


def shows(facet_cue: str, quote: str, headings: Sequence[str] = ()) -> bool:
    """By the heading that it stands under, or by its words. Of the loose cues, one word in a long quote is chance."""
    if headings and has(f"{facet_cue}_heading", headings[-1]):
        return True
    found = len(cue(facet_cue).findall(quote))
    return found * WORDS_A_CUE >= max(1, word_count(quote)) if facet_cue in LOOSE_CUES else found > 0


def sharing_with(plan: Plan, section: Section) -> list[Section]:
    """The first section and its facets have one subject, so a page that one of them reads serves them all."""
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
    """Those that bear on the section, whichever of its group found them."""
    group, facet = {other.id for other in sharing_with(dossier.plan, section)}, facet_of(section)
    claims = [claim for claim in dossier.claims.values() if claim.section in group and claim.quotes]
    return [c for c in claims if facet is None or c.section == section.id or shows(facet.cue, c.quotes[0].text)]


def home_of(quote: str, headings: Sequence[str], group: Sequence[Section]) -> str:
    """The facet that a quote's heading promises, the first that its words show, or else the subject's own section."""
    facets = {section.id: facet.cue for section in group if (facet := facet_of(section))}
    promised = (id for id, name in facets.items() if shows(name, "", headings))
    shown = (id for id, name in facets.items() if shows(name, quote))
    return next(chain(promised, shown), group[0].id)
