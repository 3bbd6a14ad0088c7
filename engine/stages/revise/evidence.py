"""A revision's new evidence: its sources as they are today, and research in a few directions."""

from collections.abc import Collection, Sequence
from dataclasses import replace as changed
from datetime import date

from msgspec.structs import replace

from engine.analysts.base import Pick
from engine.analysts.editing import Direction, ReportLine
from engine.gates.verdicts import evidence_of
from engine.models.budget import usage_of
from engine.report.provenance import overlaps
from engine.retrieval import Ranker
from engine.stages.revise.distrust import with_sound_analysis
from engine.stages.revise.drift import drifts_of
from engine.stages.revise.rereading import pages_today, tables_of
from engine.stages.rounds.merge import add_claims, add_sources, keeping_quotes
from engine.stages.rounds.rounds import gather_evidence
from engine.stages.tools import Tools
from engine.text.passages import passages_in
from engine.text.words import share_of
from store.records.dossier import Dossier
from store.records.events import Notice, StepStarted
from store.records.evidence import Page, Quote
from store.records.plan import Query, Section

DIRECTIONS_A_ROUND, MOST_ROUNDS = 2, 2
MOST_OFFERED, STRETCHES_OFFERED = 30, 8
BEARS_ON = 0.4  # The cosine with an instruction's subject that an earlier quote must have to be offered.
SAME_MATTER = 0.6  # The cosine of two statements on one matter.


async def as_of_today(
    lines: Sequence[ReportLine], numbers: Collection[int], dossier: Dossier, tools: Tools
) -> tuple[list[ReportLine], Dossier]:
    """Reads these sources again. A page on which a quote has changed becomes a new source; the old one stays."""
    run, sources = dossier.run, dossier.sources
    wanted = [n for n in sorted(numbers) if n in sources and not sources[n].distrusted]
    pages = {} if run.brief.before else await pages_today(wanted, dossier, tools.web)
    for number, reason in pages.items():
        if isinstance(reason, str):
            tools.emit(Notice(f"[{number}] could not be read again ({reason}), so its stored text stands.", "warning"))
    updated, stale = [], set()
    for line in lines:
        successors = []
        drifts = drifts_of(line.statement, sources, pages)
        for drift in drifts:
            stale.add(drift.quote)
            if drift.span:
                old = sources[drift.quote.source]  # If it is a query, the gate will need its new tables.
                today = (
                    replace(each, page=page, accessed=date.today().isoformat(), stale=False)
                    for each in (*tables_of(old, dossier), old)
                    if isinstance(page := pages.get(each.number), Page)
                )
                dossier, (*_, source) = add_sources(dossier, today)
                successors.append(quote := Quote.cut(source, *drift.span))
                pick = Pick(0, *drift.span, evidence_of(quote, dossier).quote, weight=0.9)
                dossier = add_claims(dossier, section_of(line, dossier).id, [(source, pick)])
        if drifts:
            sound = tuple(quote for quote in line.quotes if all(quote != drift.quote for drift in drifts))
            trouble = f"source [{drifts[0].quote.source}] no longer says “{drifts[0].quote.text}”"
            line = changed(line, trouble=trouble, quotes=(*sound, *successors), successors=tuple(successors))
        updated.append(line)
    return updated, without_quotes(dossier, stale)


def without_quotes(dossier: Dossier, stale: Collection[Quote]) -> Dossier:
    return with_sound_analysis(keeping_quotes(dossier, lambda quote: not overlaps(quote, stale)))


def section_of(line: ReportLine, dossier: Dossier) -> Section:
    """The sub-question that a statement stands under or, in a summary, that its evidence was gathered for."""
    gathered = {claim.section for claim in dossier.claims.values() if set(claim.quotes) & set(line.statement.quotes)}
    return max(dossier.plan.sections, key=lambda section: (section.heading == line.section, section.id in gathered))


async def research(
    directions: Sequence[Direction], lines: Sequence[ReportLine], dossier: Dossier, tools: Tools, told: str
) -> Dossier:
    """Researches the directions under a lower ceiling, so that a cap ends the research and not the revision."""
    ceiling = tools.journal.ceiling
    tools.journal.ceiling = ceiling.keeping_back(usage_of({"write": 2, "judge": 1}, dossier.run.options, usual=True))
    for at in range(0, min(len(directions), DIRECTIONS_A_ROUND * MOST_ROUNDS), DIRECTIONS_A_ROUND):
        tools.emit(StepStarted("round", len(dossier.rounds) + 1))
        dossier = await research_round(directions[at : at + DIRECTIONS_A_ROUND], lines, dossier, tools, told)
    if cap := tools.journal.refused_for:
        tools.emit(Notice(f"The run's cap cut this research short; --max-{cap} raises it.", "warning"))
    tools.journal.ceiling = ceiling
    return dossier


async def research_round(
    directions: Sequence[Direction], lines: Sequence[ReportLine], dossier: Dossier, tools: Tools, told: str
) -> Dossier:
    """Runs one round with the directions as its sub-questions. Stored pages may be read anew for them."""
    questions: dict[str, list[str]] = {}
    queries: list[Query] = []
    for direction in directions:
        nearest = max(lines, key=lambda line: share_of(direction.question, f"{line.section} {line.statement.text}"))
        section = section_of(nearest, dossier).id
        questions.setdefault(section, []).append(direction.question)
        queries += (Query(section, text, "gap") for text in direction.queries)
    sections = tuple(Section(id, own[0][:120], " ".join(own)) for id, own in questions.items())
    plan = replace(dossier.plan, sections=sections, one_fact=False, queries=tuple(queries))
    narrowed = replace(dossier, plan=plan, agenda=replace(dossier.agenda, first_round=len(dossier.rounds) + 1))
    found = await gather_evidence(narrowed, queries, tools, told)
    *earlier, round = found.rounds
    if earlier:  # How far the whole plan is covered is not judged again.
        round = replace(
            round, coverage=earlier[-1].coverage, unread=earlier[-1].unread, sections=earlier[-1].sections, leads=()
        )
    agenda = replace(dossier.agenda, named=found.agenda.named)
    return replace(found, plan=dossier.plan, agenda=agenda, rounds=(*earlier, round))


def new_quotes(dossier: Dossier, before: Dossier) -> list[Quote]:
    known = {quote for claim in before.claims.values() for quote in claim.quotes}
    claims = sorted(dossier.claims.values(), key=lambda claim: -claim.weight)
    return list(dict.fromkeys(quote for claim in claims for quote in claim.quotes if quote not in known))


def passages_on(ranker: Ranker, lines: Sequence[ReportLine], dossier: Dossier, before: Dossier) -> list[Quote]:
    """The passage nearest to each statement, picked or not, on each page that was read at a new address."""
    known = {source.page.url for source in before.sources.values()}
    return [
        Quote.cut(source, passage.start, passage.end)
        for source in dossier.sources.values()
        if source.page.url not in known and not source.distrusted
        for line in lines
        for passage, cosine in ranker.closest(line.statement.text, source.page, 1)
        if cosine >= SAME_MATTER
    ]


def found_for(ranker: Ranker, lines: Sequence[ReportLine], dossier: Dossier, before: Dossier) -> list[Quote]:
    kept: list[Quote] = []
    for quote in (*passages_on(ranker, lines, dossier, before), *new_quotes(dossier, before)):
        if not overlaps(quote, kept):
            kept.append(quote)
    return kept


def unused_quotes(
    ranker: Ranker,
    dossier: Dossier,
    before: Dossier,
    lines: Sequence[ReportLine],
    own: Sequence[ReportLine],
    words: str,
) -> list[Quote]:
    """The quotes that the report does not use yet: the new finds, then earlier ones that bear on the matter."""
    used = [quote for line in lines for quote in (*line.quotes, *line.statement.quotes)]
    said = {" ".join(quote.text.split()) for quote in used}
    quotes = [quote for claim in dossier.claims.values() for quote in claim.quotes]
    earlier = dict(zip(quotes, ranker.closeness(words, [quote.text for quote in quotes]), strict=True))
    bearing = sorted((quote for quote in earlier if earlier[quote] >= BEARS_ON), key=lambda quote: -earlier[quote])
    kept: list[Quote] = []
    for quote in (*found_for(ranker, own, dossier, before), *bearing):
        if not overlaps(quote, (*used, *kept)) and " ".join(quote.text.split()) not in said:
            kept.append(quote)
    return kept[:MOST_OFFERED]


def passages_for(ranker: Ranker, instruction: str, dossier: Dossier, shown: Sequence[Quote]) -> list[Quote]:
    """For a model to choose from, the stored passages that are nearest in meaning to an instruction, picked or not."""
    if dossier.run.options.model == "none" or not instruction.strip():
        return []
    sources = [source for source in dossier.sources.values() if not source.distrusted]
    newest = list({source.page.url: source for source in sources}.values())  # A changed page is there twice.
    quotes = (
        Quote.cut(newest[each.page], passage.start, passage.end)
        for each in ranker.rank(instruction, [source.page for source in newest])[:STRETCHES_OFFERED]
        for passage in passages_in(newest[each.page].page.text, each.stretch.start, each.stretch.end)
    )
    return [quote for quote in dict.fromkeys(quotes) if not overlaps(quote, shown)]
