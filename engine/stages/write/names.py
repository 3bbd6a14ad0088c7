"""A title, heading or table label stands without a quote, so it must name a topic, or else be true."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from engine.gates.grounds import written_from
from engine.gates.verdicts import asserts_nothing, evidence_of
from engine.report.citing import is_label_place, with_grounds
from engine.report.markers import LOOKALIKE
from engine.report.phrases import phrase
from engine.report.remarks import known_to
from engine.report.tree import Block, Place, Sentence, edit, walk
from engine.stages.tools import Tools
from engine.text.evidence import Case
from engine.text.keywords import search_words
from engine.text.words import fold, word_count
from store.journal import spent_in_all
from store.records.dossier import Dossier
from store.records.report import Grounds

MOST_QUOTES = 8  # That a name which asserts something is held to.
FIGURE = re.compile(r"\d+")
JOINT = re.compile(r" › |: |：")  # Between the parts of a heading that code made from a source's own.


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    kind: str
    over: tuple[Sentence, ...] = ()  # What it heads.


def names_in(body: Sequence[Block]) -> Iterator[tuple[Place, Name]]:
    for place, sentence in walk(body):
        b, row, cell, _ = place
        if sentence.citations:
            continue
        if level := body[b].level:
            end = next((n for n in range(b + 1, len(body)) if 0 < body[n].level <= level), len(body))
            over = [each for block in body[b + 1 : end] for each in block.sentences]
            yield place, Name(sentence.text, "title" if level == 1 else "heading", tuple(over))
        elif is_label_place(body, place) and any(map(str.isalnum, sentence.text)):
            cells = body[b].rows[row].cells if row else [each.cells[cell] for each in body[b].rows]
            yield place, Name(sentence.text, "table label", tuple(each for own in cells for each in own))


def planned_names(dossier: Dossier) -> list[Name]:
    """The plan's names, which Gaps, the file's name and the exports show."""
    plan = dossier.plan
    return [Name(plan.slug.replace("-", " "), "file name"), *(Name(each.heading, "heading") for each in plan.written)]


async def failing(names: Sequence[Name], dossier: Dossier, tools: Tools) -> set[str]:
    """The names that assert what their quotes do not bear out. One that nobody judged must be plainly harmless."""
    plan, brief = dossier.plan, dossier.run.brief
    if dossier.run.options.model == "none" and not spent_in_all(tools.journal.db, dossier.run.id).tokens:
        return set()
    given = {*plan.phrases.values(), *plan.exhibits, brief.question, *brief.outline}
    asked = {name.text: name for name in reversed(names) if name.text not in given}
    figures = set(FIGURE.findall(known_to(dossier)))
    failed = {
        text
        for text in asked
        if LOOKALIKE.search(text) or any(len(each) > 2 and each not in figures for each in FIGURE.findall(text))
    }
    doubted = [name for text, name in asked.items() if text not in failed]
    verdicts = await tools.analyst.judge([asserts_nothing(name.text, name.kind) for name in doubted])
    claims = []
    for name, found in zip(doubted, verdicts, strict=True):
        if found.verdict != "supported" if found else not is_harmless(name.text, dossier):
            failed.add(name.text)
            quotes = list(dict.fromkeys(quote for each in name.over for quote in written_from(each, dossier)))
            evidence = tuple(evidence_of(quote, dossier) for quote in quotes[:MOST_QUOTES])
            claims += [Case(name.text, evidence, inference=True)] if found and evidence else []
    held = zip(claims, await tools.judge(claims) if claims else [], strict=True)
    return failed - {case.statement for case, found in held if found and found.verdict == "supported"}


def is_harmless(text: str, dossier: Dossier) -> bool:
    """Whether it is made of a source's own title and headings, or of a word or two that the user or a source has."""
    pages = [source.page for source in dossier.sources.values()]
    own = [page.title for page in pages] + [
        line for page in pages for line in page.text.splitlines() if line[:1] == "#"
    ]
    headings, texts = fold("\n".join(own)), [fold(dossier.run.brief.question), *(fold(page.text) for page in pages)]
    return all(
        part in headings or (word_count(part) <= 2 and any(part in each for each in texts))
        for part in (fold(each).rstrip("…") for each in JOINT.split(text))
    )


def with_plain_names(body: Sequence[Block], failed: Collection[str], dossier: Dossier) -> tuple[list[Block], Dossier]:
    """Puts the question in place of a failed title, and a number in place of a heading or label. A subheading goes."""
    plan, analysis, names = dossier.plan, dossier.analysis, dict(names_in(body))
    headings = dict.fromkeys([each.heading for each in analysis.outline] + [each.heading for each in plan.written])
    plain = {text: phrase(plan, "plain_heading", number=n) for n, text in enumerate(headings, 1) if text in failed}
    labels: list[Grounds] = []

    def renamed(place: Place, sentence: Sentence) -> list[Sentence]:
        if place not in names or sentence.text not in failed:
            return [sentence]
        if level := body[place[0]].level:
            text = plan.question[:200] if level == 1 else plain.get(sentence.text, "") if level == 2 else ""
        else:
            text = phrase(plan, "plain_label", number=place[1] or place[2] + 1) if not place[3] else ""
            labels.append(Grounds(text, ()))
        return [Sentence.of(text)] if text else []

    body = edit(body, renamed)
    slug = "-".join(re.findall("[a-z0-9]+", fold(search_words(plan.question)))[:6])[:60] or "report"
    plan = replace(
        plan,
        title=plan.question[:200] if Sentence.of(plan.title).text in failed else plan.title,
        slug=slug if plan.slug.replace("-", " ") in failed else plan.slug,
        sections=tuple(replace(each, heading=plain.get(each.heading, each.heading)) for each in plan.sections),
    )
    outline = tuple(replace(each, heading=plain.get(each.heading, each.heading)) for each in analysis.outline)
    notes = tuple(replace(each, text=plain.get(each.text, each.text)) for each in dossier.notes)
    dossier = replace(dossier, plan=plan, analysis=replace(analysis, outline=outline), notes=notes)
    return body, with_grounds(dossier, labels)
