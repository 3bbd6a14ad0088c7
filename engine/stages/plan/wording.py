"""The report's fixed wording in its language."""

from collections.abc import Container

from msgspec.structs import replace

from engine.report.outline import OWN_WORDS
from engine.report.phrases import IN_THE_BODY, built_in_phrases, english_phrases, is_translated, with_translations
from engine.stages.tools import Tools
from engine.text.evidence import Case, Evidence
from engine.text.language import base_language
from store.records.events import Notice
from store.records.plan import Plan

JUDGED_TOGETHER = 12  # Phrases. If one of them says more than its original, all stay in English.


async def with_phrases(plan: Plan, tools: Tools) -> Plan:
    """Adds the report's fixed wording in its language: built in, or else translated, as a playbook's always is."""
    built_in = built_in_phrases(plan.language)
    own = {key: key.removeprefix(OWN_WORDS) for key in plan.phrases if key.startswith(OWN_WORDS)}
    # A playbook's phrases are keyed by their whole text, so they go to the model under short keys.
    keys = {f"own_{n}": key for n, key in enumerate(own) if base_language(plan.language) != "en"}
    # A playbook's steps and files use much of the wording before there is a frame.
    fixed = {key: text for key, text in english_phrases().items() if plan.playbooks or key in IN_THE_BODY}
    wanted = ({} if built_in else fixed) | {short: own[key] for short, key in keys.items()}
    translated = await faithful_translation(wanted, plan.language, tools) if wanted else {}
    own |= {key: translated[short] for short, key in keys.items() if translated.get(short, "").strip()}
    if not (phrases := built_in or translated):
        tools.emit(
            Notice(f"With no model to translate it into '{plan.language}', the fixed wording is in English.", "warning")
        )
    return replace(plan, phrases=with_translations(phrases, plan.language) | own)


async def with_more_phrases(plan: Plan, keys: Container[str], tools: Tools) -> Plan:
    """Translates these phrases too, where the report's wording is a model's translation and still lacks them."""
    wanted = {
        key: text
        for key, text in english_phrases().items()
        if key in keys and key not in IN_THE_BODY and plan.phrases.get(key, text) == text
    }
    if not wanted or not is_translated(plan) or plan.playbooks:
        return plan
    translated = with_translations(await faithful_translation(wanted, plan.language, tools), plan.language)
    return replace(plan, phrases=plan.phrases | {key: translated[key] for key in wanted})


async def faithful_translation(wanted: dict[str, str], language: str, tools: Tools) -> dict[str, str]:
    """A translation without what a judge rejects. It will stand as code's own words, which no gate checks."""
    translated = await tools.analyst.translate(wanted, language)
    keys = [key for key in wanted if key in translated]
    groups = [keys[at : at + JUDGED_TOGETHER] for at in range(0, len(keys), JUDGED_TOGETHER)]
    cases = [
        Case(" / ".join(translated[key] for key in own), (Evidence(" / ".join(wanted[key] for key in own)),))
        for own in groups
    ]
    judged = zip(groups, await tools.analyst.judge(cases) if cases else [], strict=True)
    return {key: translated[key] for own, found in judged if not found or found.verdict == "supported" for key in own}
