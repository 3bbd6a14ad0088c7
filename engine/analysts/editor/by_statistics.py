"""Revising and answering with no model: by shared words, and in the sources' own sentences."""

import asyncio
import re
from collections.abc import Sequence
from functools import cache

from engine.analysts.editor.answering import answering_quotes
from engine.analysts.editor.base import Answer, Direction, Edit, Line, Redraft, Restated, Scope, Turn, Wording
from engine.analysts.statistics.text.keywords import keywords, query_of
from engine.analysts.statistics.text.names import mentions
from engine.analysts.statistics.text.synonyms import share_held
from engine.assets import asset_table
from engine.errors import BadInput
from engine.gates.verdicts import evidence_of
from engine.reading.passages import passages_in
from engine.reading.words import roots
from engine.report.inline import escape
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote
from store.records.plan import Plan

MOST_ADDED = 5
ON_TOPIC = 0.6  # The share of an instruction's words that a quote must have.


@cache
def cue(name: str) -> re.Pattern[str]:
    """From the word lists for instructions and follow-up questions."""
    return re.compile(asset_table("words/revising.toml")[name], re.IGNORECASE)


def topic_of(instruction: str) -> str:
    return " ".join(keywords(cue("orders").sub(" ", re.sub(r"\[[\d\s,-]+\]", " ", instruction))))


def share_of(words: str, text: str) -> float:
    return share_held(set(roots(words)), set(roots(text)))


def in_context(quote: Quote, dossier: Dossier) -> str:
    evidence = evidence_of(quote, dossier)
    return " ".join([evidence.quote, evidence.before, *evidence.frame])


def as_quotation(quote: Quote, dossier: Dossier) -> Wording:
    return Wording(escape(f"“{evidence_of(quote, dossier).quote}”"), (quote,))


def is_no_code(quote: Quote, dossier: Dossier) -> bool:
    inside = passages_in(dossier.sources[quote.source].page.text, quote.start, quote.end)
    return all(passage.kind != "code" for passage in inside)


def section_about(topic: str, lines: Sequence[Line], plan: Plan) -> str:
    """The heading that the topic names, or else that of the sub-question which says most about it."""
    headings = list(dict.fromkeys(line.section for line in lines))
    named = max(headings, key=lambda heading: share_of(heading, topic) + share_of(topic, heading))
    if max(share_of(named, topic), share_of(topic, named)) == 1:
        return named

    def said_under(heading: str) -> float:
        return sum(share_of(topic, line.statement.text) ** 2 for line in lines if line.section == heading)

    return max([each.heading for each in plan.sections if each.heading in headings] or headings, key=said_under)


class TextEditor:
    async def scope(self, dossier: Dossier, instruction: str, lines: Sequence[Line], *, fixed: bool) -> Scope:
        if cue("restyling").search(instruction):
            raise BadInput("Rewording a report takes a model. Name one with --model, or edit the file and check it.")
        topic, plan = topic_of(instruction), dossier.plan
        if fixed:
            facts = (line.statement for line in lines if line.statement.label not in INFERRED)
            texts = dict.fromkeys(statement.text.strip("“”") for statement in facts)
            directions = (Direction(text, (query_of(topic, *keywords(text), most=8),)) for text in texts)
            return Scope(frozenset(line.statement.place[0] for line in lines), tuple(directions))
        if not topic:
            raise BadInput("Say what to revise: a section, a subject, or a citation such as [4].")
        named = section_about(topic, lines, plan)
        asked = next((section.question for section in plan.sections if section.heading == named), plan.question)
        question = asked if share_of(topic, named) == 1 else topic
        subjects = [name for name in plan.options if not any(mentions(topic, other) for other in plan.options)]
        subjects = subjects or ["" if plan.options else " ".join(plan.constraints[:2] or plan.topics[:1])]
        queries = tuple(query_of(subject, *keywords(question)) for subject in subjects[:2])
        blocks = frozenset(line.statement.place[0] for line in lines if line.section == named)
        return Scope(blocks, (Direction(question, queries),))

    async def redraft(
        self, dossier: Dossier, instruction: str, lines: Sequence[Line], offered: Sequence[Quote]
    ) -> Redraft:
        """It adds the best quotes on the instruction's subject, each after the statement that is closest to it."""
        topic = topic_of(instruction)
        if not topic or not lines:
            return Redraft()
        fitting = [q for q in offered if is_no_code(q, dossier) and share_of(topic, in_context(q, dossier)) >= ON_TOPIC]
        fitting.sort(key=lambda quote: -round(share_of(topic, quote.text), 1))
        anchors = [line for line in lines if not line.layout.startswith("cell")] or lines
        ends = {line.statement.place[0]: line.statement.place for line in anchors}
        edits = []
        for quote in fitting[:MOST_ADDED]:
            about = in_context(quote, dossier)
            near = max(
                anchors, key=lambda x: (quote.source in x.statement.citations, share_of(about, x.statement.text))
            )
            edits.append(Edit(ends[near.statement.place[0]], "add", as_quotation(quote, dossier)))
        added = " ".join(in_context(quote, dossier) for quote in fitting[:MOST_ADDED])
        closed = (gap.topic for gap in dossier.analysis.gaps if added and share_of(gap.topic, added) == 1)
        return Redraft(tuple(edits), tuple(closed))

    async def restate(self, dossier: Dossier, turns: Sequence[Turn], titles: Sequence[str]) -> Restated:
        """A follow-up keeps the subject of the question before. One that only names a thing keeps what was asked."""
        question = dossier.run.brief.question
        if turns and cue("follow_up").search(question):
            own, last = keywords(cue("asking").sub(" ", question)), turns[-1].question
            names = [word for word in keywords(last) if word != word.lower() and not last.startswith(word)]
            if own and names and all(word != word.lower() for word in own):
                question = last.replace(names[0], " ".join(own))
            else:
                question = f"{question} ({' '.join(names if own and names else keywords(last))})"
        return Restated(question, " ".join(keywords(cue("asking").sub(" ", question))))

    async def answer(self, dossier: Dossier, words: str) -> Answer:
        quotes = await asyncio.to_thread(answering_quotes, dossier, words)
        return Answer(tuple(as_quotation(quote, dossier) for quote in quotes), quoted=True)
