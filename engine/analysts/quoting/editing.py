"""Revising and answering in the sources' own sentences."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.analysts.asserted import as_asserted
from engine.analysts.base import FoundAt, Opened
from engine.analysts.editing import (
    Direction,
    Edit,
    Redraft,
    ReportLine,
    Restated,
    Scope,
    SourcedAnswer,
    Turn,
    as_quotation,
    is_no_code,
)
from engine.analysts.quoting.analysis import analyse
from engine.analysts.quoting.layout import lay_out
from engine.analysts.quoting.picking import pick_evidence
from engine.analysts.quoting.plan.planning import make_plan
from engine.errors import BadInput
from engine.gates.verdicts import evidence_of
from engine.retrieval import Ranker
from engine.text.keywords import asks_for_all, keywords, query_of, revising_cue, topic_of
from engine.text.names import mentions
from engine.text.words import share_of
from store.records.brief import Brief
from store.records.collection import GridCell
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Claim, Quote
from store.records.plan import Plan, Section

MOST_ADDED = 5
ON_TOPIC = 0.4  # The cosine of a quote with an instruction's subject.
MOST_QUOTED = 4


def in_context(quote: Quote, dossier: Dossier) -> str:
    evidence = evidence_of(quote, dossier)
    return " ".join([evidence.quote, evidence.before, *evidence.frame])


def section_about(ranker: Ranker, topic: str, lines: Sequence[ReportLine], plan: Plan) -> str:
    """The heading that the topic names, or else that of the statement which is closest to it."""
    headings = list(dict.fromkeys(line.section for line in lines))
    named = max(headings, key=lambda heading: share_of(heading, topic) + share_of(topic, heading))
    if max(share_of(named, topic), share_of(topic, named)) == 1:
        return named
    own = [line for line in lines if any(line.section == each.heading for each in plan.sections)] or lines
    near = ranker.closeness(topic, [line.statement.text for line in own])
    return own[near.index(max(near))].section


def scope(ranker: Ranker, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], *, fixed: bool) -> Scope:
    if revising_cue("restyling").search(instruction):
        raise BadInput("Rewording a report takes a model. Name one with --model, or edit the file and check it.")
    topic, plan = topic_of(instruction), dossier.plan
    if fixed:
        facts = (line.statement for line in lines if line.statement.label not in INFERRED)
        texts = dict.fromkeys(statement.text.strip("“”") for statement in facts)
        directions = (Direction(text, (query_of(topic, *keywords(text), most=8),)) for text in texts)
        return Scope(frozenset(line.statement.place[0] for line in lines), tuple(directions))
    if not topic:
        raise BadInput("Say what to revise: a section, a subject, or a citation such as [4].")
    named = section_about(ranker, topic, lines, plan)
    asked = next((section.question for section in plan.sections if section.heading == named), plan.question)
    question = asked if share_of(topic, named) == 1 else topic
    subjects = [name for name in plan.options if not any(mentions(topic, other) for other in plan.options)]
    subjects = subjects or ["" if plan.options else " ".join(plan.constraints[:2] or plan.topics[:1])]
    queries = tuple(query_of(subject, *keywords(question)) for subject in subjects[:2])
    blocks = frozenset(line.statement.place[0] for line in lines if line.section == named)
    return Scope(blocks, (Direction(question, queries),))


def redraft(
    ranker: Ranker, dossier: Dossier, instruction: str, lines: Sequence[ReportLine], offered: Sequence[Quote]
) -> Redraft:
    """It adds the best quotes on the instruction's subject, each after the statement that is closest to it."""
    topic = topic_of(instruction)
    if not topic or not lines:
        return Redraft()
    prose = [quote for quote in offered if is_no_code(quote, dossier)]
    near = dict(zip(prose, ranker.closeness(topic, [in_context(quote, dossier) for quote in prose]), strict=True))
    fitting = sorted((quote for quote in prose if near[quote] >= ON_TOPIC), key=lambda quote: -near[quote])
    anchors = [line for line in lines if not line.layout.startswith("cell")] or lines
    ends = {line.statement.place[0]: line.statement.place for line in anchors}
    edits = []
    for quote in fitting[:MOST_ADDED]:
        about = in_context(quote, dossier)
        beside = max(anchors, key=lambda x: (quote.source in x.statement.citations, share_of(about, x.statement.text)))
        edits.append(Edit(ends[beside.statement.place[0]], "add", as_quotation(quote, dossier)))
    added = " ".join(in_context(quote, dossier) for quote in fitting[:MOST_ADDED])
    closed = (gap.topic for gap in dossier.analysis.gaps if added and share_of(gap.topic, added) == 1)
    return Redraft(tuple(edits), tuple(closed))


def restate(dossier: Dossier, turns: Sequence[Turn]) -> Restated:
    """A follow-up keeps the subject of the question before. One that only names a thing keeps what was asked."""
    question = dossier.run.brief.question
    if turns and revising_cue("follow_up").search(question):
        own, last = keywords(revising_cue("asking").sub(" ", question)), turns[-1].question
        names = [word for word in keywords(last) if word != word.lower() and not last.startswith(word)]
        if own and names and all(word != word.lower() for word in own):
            question = last.replace(names[0], " ".join(own))
        else:
            question = f"{question} ({' '.join(names if own and names else keywords(last))})"
    return Restated(question, question)


def answer(ranker: Ranker, dossier: Dossier, question: str, found_at: FoundAt) -> SourcedAnswer:
    """The quotes that a report on the question would open with."""
    plan, sources = make_plan(Brief(question), dossier.plan.today), list(dossier.sources.values())
    section = Section("s1", plan.sections[0].heading, question)
    plan = replace(plan, sections=(section,), reads_all=asks_for_all(question))
    dossier = replace(dossier, plan=plan, claims={})
    claims = {}
    picks = pick_evidence(ranker, dossier, section, Opened([source.page for source in sources], found_at)).picks
    asserted = (kept for pick in picks for kept in as_asserted(pick, sources[pick.page].page, question))
    for n, pick in enumerate(asserted, 1):
        quote = Quote.cut(sources[pick.page], pick.start, pick.end)
        claims[f"c{n}"] = Claim(f"c{n}", section.id, pick.text, (quote,), option=pick.option, weight=pick.weight)
    dossier = replace(dossier, claims=claims)
    items = lay_out(ranker, dossier).summary[: None if plan.reads_all else MOST_QUOTED]
    quotes = tuple(as_quotation(item.quote, dossier) for item in items)
    return SourcedAnswer(quotes, analyse(dossier).answered or "no", quoted=True)


def as_cell(found: SourcedAnswer, dossier: Dossier) -> GridCell:
    """An answer's best quote, as the cell of a grid."""
    quotes = tuple(quote for each in found.sentences for quote in each.quotes)
    if found.answered == "no" or not quotes:
        return GridCell("", "not found", "no passage comes close to the column; no model has read the document")
    text = " ".join(evidence_of(quotes[0], dossier).quote.split())
    return GridCell(text, "quoted", "the closest passage; no model has checked that it answers", quotes[:1])
