"""The fixed wording of a report, in its language."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from engine.assets import ASSETS, asset_table
from engine.report.markers import LOOKALIKE
from engine.report.tree import Sentence
from engine.text.language import base_language
from engine.text.sentences import sentence_spans
from store.records.plan import Plan

SLOT = re.compile(r"\{(\w+)\}")
NEW_FIGURE = re.compile(r"\d\d|[3-9]")  # Some languages write "one" and "two" as digits.
MOST_ALIKE = 4
# The wording that a draft is written with. The frame's is translated once it is known what the frame says.
IN_THE_BODY = (
    "summary", "contradictions", "gaps", "conclusion", "sources", "answer", "answer_scope", "overview_comparison",
    "overview_product", "overview_how-to", "overview_fact-check", "overview_explainer", "overview_factual", "aspect",
    "evidence_for", "evidence_against", "one_side", "other_side", "proposal", "plain_heading", "plain_label",
    "objection_unsourced",
)  # fmt: skip


@cache
def built_in_phrases(language: str) -> dict[str, str]:
    """The fixed wording in a language, or nothing if the language is not built in."""
    code = base_language(language)
    files = sorted((ASSETS / "locales" / code).glob("*.toml")) if code.isalpha() else []
    return {key: text for file in files for key, text in asset_table(f"locales/{code}/{file.name}").items()}


def english_phrases() -> dict[str, str]:
    return built_in_phrases("en")


def untranslated_phrases(language: str) -> dict[str, str]:
    """The wording that needs no model: English, under headings in the language where there are any."""
    headings: dict[str, str] = asset_table("locales/headings.toml").get(base_language(language), {})
    return english_phrases() | headings


def is_translated(plan: Plan) -> bool:
    """Whether a model has translated the plan's wording."""
    own = untranslated_phrases(plan.language)
    return not built_in_phrases(plan.language) and any(
        plan.phrases.get(key, own[key]) != own[key] for key in IN_THE_BODY
    )


def with_translations(translated: dict[str, str], language: str) -> dict[str, str]:
    """All phrases in translation. English stands in for one that is missing, unfaithful, or given for many others."""
    english = english_phrases()
    uses = Counter(SLOT.sub("", text) for text in translated.values())
    sound = {
        key: text
        for key, text in translated.items()
        if key in english and uses[SLOT.sub("", text)] <= MOST_ALIKE and is_faithful(english[key], text)
    }
    return untranslated_phrases(language) | sound


def is_faithful(english: str, translated: str) -> bool:
    """Whether a translation has the slots of its original, and no room for a figure, a label or a sentence more."""
    return (
        0 < len(translated.strip()) <= 2 * len(english) + 20
        and set(SLOT.findall(translated)) == set(SLOT.findall(english))
        and not (NEW_FIGURE.search(translated) and not NEW_FIGURE.search(english))
        and not LOOKALIKE.search(translated)
        and len(sentence_spans(translated)) <= len(sentence_spans(english)) + (len(english) > 40)
    )


def filled(template: str, /, **values: object) -> str:
    return SLOT.sub(lambda slot: str(values[slot[1]]), template)


def phrase(plan: Plan, key: str, **values: object) -> str:
    return filled(plan.phrases.get(key) or built_in_phrases(plan.language).get(key) or english_phrases()[key], **values)


def said(plan: Plan, key: str, **values: object) -> Sentence:
    return Sentence.of(phrase(plan, key, **values))


def listed(plan: Plan, items: Iterable[str]) -> str:
    return phrase(plan, "separator").join(items)
