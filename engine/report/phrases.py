"""The fixed wording of a report, in its language."""

import re
from collections.abc import Iterable
from functools import cache

from engine.assets import ASSETS, asset_table
from engine.report.tree import Sentence
from store.records.plan import Plan

SLOT = re.compile(r"\{(\w+)\}")


def built_in_phrases(language: str) -> dict[str, str]:
    """The fixed wording in a language, or nothing if the language is not built in."""
    code = language.split("-")[0].lower()
    files = sorted((ASSETS / "locales" / code).glob("*.toml")) if code.isalpha() else []
    return {key: text for file in files for key, text in asset_table(f"locales/{code}/{file.name}").items()}


@cache
def english_phrases() -> dict[str, str]:
    return built_in_phrases("en")


def with_translations(translated: dict[str, str]) -> dict[str, str]:
    """All phrases in translation. English stands in where one is missing or has lost a slot."""
    return {
        key: translated[key]
        if translated.get(key, "").strip() and set(SLOT.findall(translated[key])) == set(SLOT.findall(english))
        else english
        for key, english in english_phrases().items()
    }


def filled(template: str, /, **values: object) -> str:
    return SLOT.sub(lambda slot: str(values[slot[1]]), template)


def phrase(plan: Plan, key: str, **values: object) -> str:
    return filled(plan.phrases.get(key) or english_phrases()[key], **values)


def said(plan: Plan, key: str, **values: object) -> Sentence:
    return Sentence.of(phrase(plan, key, **values))


def listed(plan: Plan, items: Iterable[str]) -> str:
    return phrase(plan, "separator").join(items)
