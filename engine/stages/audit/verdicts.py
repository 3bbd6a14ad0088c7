"""The verdict on each statement of an audited report: the rules first, then the run's judge."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed

from engine.analysts.registry import Judge, local_judge
from engine.gates.statements import PlacedSentence
from engine.gates.verdicts import decide, ruling
from engine.models.local.fetching import ModelMissing
from engine.stages.audit.matching import BestPassages, best_match
from engine.stages.audit.statements import Asserted
from engine.stages.review.repair import language_of_page
from engine.stages.review.rulings import with_judgments
from engine.stages.tools import Tools
from engine.text.evidence import Case
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.events import Notice
from store.records.evidence import Source
from store.records.options import Options
from store.records.report import Judgment, Statement

TRANSLATED_AT_ONCE = 20
# "According to A, ..." and "B notes that ...".
REPORTED = re.compile(
    r"(?:According to|As \w+ (?:by|in)) (?P<a>[^,]{1,80}), *"
    r"|(?P<b>[^,]{1,80}?) "
    r"(?:says?|said|(?:state|note|write)[sd]?|(?:report|show|explain)(?:s|ed)?|finds?|found) that "
)
# "**Label:** ..." and "**Label** – ...".
LABEL = re.compile(r"\*\*[^*]{1,60}(?:[:：]\*\*|\*\* ?[:：–—-])\s*(?=\S)")
POINTING = frozenset(roots("et al documentation docs manual page article paper study report guide official"))


async def judge_statements(
    asserted: Sequence[Asserted], dossier: Dossier, titles: Mapping[int, str], unread: Mapping[int, str], tools: Tools
) -> tuple[list[Statement], Dossier]:
    """Gives each statement its verdict. `titles` names each reference, and `unread` says why it was not read."""
    languages = {number: language_of_page(source.page) for number, source in dossier.sources.items()}
    language = dossier.plan.language
    read = [[dossier.sources[n] for n in each.found.sentence.sources if n in dossier.sources] for each in asserted]
    foreign = [next((languages[s.number] for s in own if languages[s.number] != language), "") for own in read]
    translations = await translated([each.found.sentence.text for each in asserted], foreign, tools)
    matches = []
    for n, each in enumerate(asserted):
        found = without_attribution(without_label(each.found, read[n]), read[n], titles)
        matches.append(await asyncio.to_thread(best_match, found, read[n], tools.ranker, translations.get(n, "")))
    unclear = (match.case for match in matches if match and match.support.verdict == "unclear")
    dossier = await with_judgments(unclear, dossier, judge_of(dossier.run.options, tools), again=True)
    blind = [bool(other) and n not in translations for n, other in enumerate(foreign)]
    return [verdict_on(*each, dossier, unread) for each in zip(asserted, matches, blind, strict=True)], dossier


def judge_of(options: Options, tools: Tools) -> Judge:
    """The run's judge. With no chat model it is the local one, so far as its models can be had."""
    if (options.judge, options.model) != ("model", "none"):
        return tools.judge
    local = local_judge(options, lambda: tools.journal.cut_by)

    async def judge(cases: Sequence[Case]) -> list[Judgment | None]:
        judgments, reasons = [], set()
        for case in cases:
            try:
                judgments += await local([case])
            except ModelMissing as missing:
                judgments.append(None)
                reasons.add(str(missing))
        for reason in sorted(reasons):
            tools.emit(Notice(f"Paraphrases stay unclear, since the local judge is missing: {reason}"))
        return judgments

    return judge


async def translated(texts: Sequence[str], languages: Sequence[str], tools: Tools) -> dict[int, str]:
    """By position, each statement in the language of the page that it cites, where that is another."""
    asked = []
    for language in sorted(set(languages) - {""}):
        own = [(str(n), text) for n, text in enumerate(texts) if languages[n] == language]
        batches = (dict(own[at : at + TRANSLATED_AT_ONCE]) for at in range(0, len(own), TRANSLATED_AT_ONCE))
        asked += [tools.analyst.translate(batch, language) for batch in batches]
    replies = await asyncio.gather(*asked)
    return {int(key): text for reply in replies for key, text in reply.items() if key.isdecimal() and text.strip()}


def without_label(found: PlacedSentence, sources: Sequence[Source]) -> PlacedSentence:
    """Drops the bold label that opens an item, if the item or the page's title has its words."""
    sentence = found.sentence
    if not (label := LABEL.match(sentence.markup)):
        return found
    rest = changed(sentence, markup=sentence.markup[label.end() :])
    known = " ".join([rest.text, *(f"{source.page.site} {source.page.title}" for source in sources)])
    return changed(found, sentence=rest) if set(roots(label[0])) <= set(roots(known)) else found


def without_attribution(found: PlacedSentence, sources: Sequence[Source], titles: Mapping[int, str]) -> PlacedSentence:
    """Drops an opening such as "Hipp (2020) notes that", which only names the reference."""
    sentence = found.sentence
    if not (reported := REPORTED.match(sentence.markup)):
        return found
    names = (f"{titles[s.number]} {s.page.title} {s.page.site} {s.page.author}" for s in sources)
    named = set(roots(reported["a"] or reported["b"])) - POINTING
    if not named <= set(roots(" ".join(names))):
        return found
    return changed(found, sentence=changed(sentence, markup=sentence.markup[reported.end() :]))


def verdict_on(
    asserted: Asserted, match: BestPassages | None, blind: bool, dossier: Dossier, unread: Mapping[int, str]
) -> Statement:
    """One statement's verdict. `blind` means that its page is in another language, so a passage may be missed."""
    found, numbers = asserted.found, asserted.found.sentence.sources
    if not numbers:
        return ruling(found, "uncited", "it cites no source").statement
    support, judged = match and match.support, False
    if match and match.case.key in dossier.judgments:
        support, judged = decide(match.case, dossier)
    quotes = match.quotes if match else ()
    if support and support.verdict == "supported":
        return ruling(found, "supported", support.reason, quotes, judged).statement
    if missing := [f"[{number}] {unread[number]}" for number in numbers if number in unread]:
        return ruling(found, "unreachable", "; ".join(missing), quotes).statement
    if blind:
        reason = "its source is in another language, and a model is needed to find the passage"
        return ruling(found, "unclear", reason, quotes).statement
    if not asserted.firmly and (not match or not match.on_point):
        bare = changed(found, sentence=changed(found.sentence, citations=()))
        return ruling(bare, "uncited", "it has no citation of its own, and the nearest does not cover it").statement
    if not support or not (match and match.on_point):
        return ruling(found, "unclear", "no passage on this was found in the cited source", quotes).statement
    cell = f" (in the cell under {' / '.join(found.headers)})" if found.headers else ""
    return ruling(found, support.verdict, support.reason + cell, quotes, judged).statement
