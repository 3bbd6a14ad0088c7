"""The sides of a subject that a report covers when the question names only one thing to find out."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.text.language import built_in
from engine.reading.cues import LANGUAGES, cue, word_lists
from engine.reading.words import word_count
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.plan import Category, Plan, Profile, Section

FACET_WEIGHT = 0.45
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
    names = names[-1:] if cue("asks_reason").search(question) else names
    if cue("asks_mechanism").search(question):  # That is the main section, then.
        names = tuple("illustration" if name == "mechanism" else name for name in names)
    return [Facet(name, **word_lists(base)["facets"][name]) for name in names] if base else []


def facet_of(section: Section) -> Facet | None:
    """A section that the user or a model asked for under the same heading is no facet."""
    for language in LANGUAGES if section.weight == FACET_WEIGHT else ():
        for name, facet in word_lists(language)["facets"].items():
            if facet["heading"] == section.heading:
                return Facet(name, **facet)
    return None


def shows(facet_cue: str, quote: str) -> bool:
    """Of the loose cues, one word in a long quote is chance."""
    found = len(cue(facet_cue).findall(quote))
    return found * WORDS_A_CUE >= max(1, word_count(quote)) if facet_cue in LOOSE_CUES else found > 0


def sharing_with(plan: Plan, section: Section) -> list[Section]:
    """The first section and its facets have one subject, so a page that one of them reads serves them all."""
    group = [other for n, other in enumerate(plan.sections) if n == 0 or facet_of(other)]
    return group if section in group else [section]


def claims_for(dossier: Dossier, section: Section) -> list[Claim]:
    """Those that bear on the section, whichever of its group found them."""
    group, facet = {other.id for other in sharing_with(dossier.plan, section)}, facet_of(section)
    claims = [claim for claim in dossier.claims.values() if claim.section in group and claim.quotes]
    return [c for c in claims if facet is None or c.section == section.id or shows(facet.cue, c.quotes[0].text)]


def home_of(quote: str, group: Sequence[Section]) -> str:
    """The first facet that a quote shows, or else the subject's own section."""
    return next((other.id for other in group if (facet := facet_of(other)) and shows(facet.cue, quote)), group[0].id)
