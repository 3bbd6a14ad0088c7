"""Puts the statements about the research around a report's prose, and takes them off again."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.report.gaps import bias_line, bookkeeping, gap_items, nothing_on
from engine.report.inline import one_line
from engine.report.markdown import render
from engine.report.outline import contradictions_span, required_headings
from engine.report.parse import parse
from engine.report.phrases import built_in_phrases, is_translated, listed, phrase, said
from engine.report.remarks import NOTE_MARK, as_given, as_note
from engine.report.sources import label_key, source_table, statistics_line, tier_counts
from engine.report.tree import (
    Block,
    Row,
    Sentence,
    block_quote,
    cited_sources,
    edit,
    item_list,
    paragraph,
    section_span,
    walk,
)
from engine.report.unread import unread_lines
from store.records.analysis import Answered
from store.records.dossier import Dossier
from store.records.evidence import Note, Source
from store.records.plan import Plan
from store.records.report import Check, Frame, Stats

FAILURES_LISTED, QUERIES_NAMED, GAPS_NAMED = 20, 5, 2
# In English, since it is the translation that it warns of.
TRANSLATED = f"The model translated this report's headings and fixed wording{NOTE_MARK}."


@dataclass(frozen=True, slots=True)
class Imprint:
    """What a version says of its own making."""

    version: int = 1
    stats: Stats = Stats()  # noqa: RUF009
    check: Check = Check((), ())  # noqa: RUF009


def add_frame(body: Sequence[Block], dossier: Dossier, imprint: Imprint) -> tuple[str, Frame]:
    """Puts the frame around `body`, which has the title, every required heading, and the prose."""
    if dossier.run.kind == "ask":
        return frame_answer(body, dossier, imprint)
    plan = dossier.plan
    present, overview = {block.text for block in body if block.level == 2}, phrase(plan, f"overview_{plan.category}")
    headings = tuple(
        name
        for name in required_headings(plan, dossier.analysis.outline)
        if name in present or name != one_line(overview)
    )
    sources = sources_in(body, dossier)
    bias = paragraph(bias_line(dossier, sources))
    counts = said(plan, "counts", claims=len(dossier.claims), refuting=len(dossier.refuting_claims))
    gaps = section_span(body, headings[-3])
    title = next((b + 1 for b, block in enumerate(body) if block.level == 1), 0)

    before: dict[int, list[Block]] = {title: opening(dossier, len(sources), imprint.check, answered_by(body, dossier))}
    for name in headings[:-3] + headings[-2:-1]:
        span = section_span(body, name)
        if span.start < len(body) and not render([body[b] for b in span]):
            before.setdefault(span.start, []).append(empty_section_text(dossier, name))
    summary = section_span(body, headings[0]).start
    before[summary] = [*outcome(body, dossier), *before.get(summary, ())]
    before.setdefault(section_span(body, headings[0]).stop, []).append(paragraph([counts]))
    before.setdefault(gaps.start, []).extend([bias, item_list(gap_items(dossier, sources))])
    return framed(body, before, headings, bias, dossier, imprint)


def answer_headings(plan: Plan) -> tuple[str, ...]:
    return tuple(one_line(phrase(plan, key)) for key in ("answer", "gaps", "answer_scope", "sources"))


def frame_answer(body: Sequence[Block], dossier: Dossier, imprint: Imprint) -> tuple[str, Frame]:
    """Frames an answer from stored sources with what it lacks, and what it was drawn from."""
    plan, run = dossier.plan, dossier.run
    headings = answer_headings(plan)
    answer, gaps, scope, _ = (section_span(body, title) for title in headings)
    bias = paragraph(bias_line(dossier, sources_in(body, dossier)))
    lacking = [[nothing_on(gap, dossier)] for gap in dossier.analysis.gaps]
    lacking += ([said(plan, "struck", section=note.text)] for note in dossier.notes if note.kind == "struck")
    lacking += ([line] for line in unread_lines(dossier))
    if any(note.kind == "fallback" and note.text == "answer" for note in dossier.notes):
        lacking.append([said(plan, "fallback", steps=phrase(plan, "step_answer"))])
    if Note("fallback", "rank") in dossier.notes:
        lacking.append([said(plan, "by_words")])
    asked = "asked_collection" if run.collection else "asked_run" if run.parent else "asked_all"
    drawn_from = [said(plan, asked, run=run.parent, name=run.collection)]
    if plan.question != run.brief.question:
        drawn_from.append(said(plan, "asked_as", question=as_given(plan.question, dossier)))
    before = {gaps.start: [bias, item_list(lacking)], scope.start: [paragraph([*drawn_from, *on_the_language(plan)])]}
    before[answer.start] = [] if answered_by(body, dossier) == "yes" else outcome(body, dossier)
    return framed(body, before, headings, bias, dossier, imprint)


def answered_by(body: Sequence[Block], dossier: Dossier) -> Answered | None:
    """Whether this version answers its question. One that cites nothing does not, whatever the analysis held."""
    return dossier.analysis.answered and (dossier.analysis.answered if cited_sources(body) else "no")


def outcome(body: Sequence[Block], dossier: Dossier) -> list[Block]:
    """The sentences that open a summary or an answer: whether the question is answered, and if not, what was tried."""
    plan, answered = dossier.plan, answered_by(body, dossier)
    if answered is None:
        return []
    if answered != "no":
        unread = dossier.run.options.model == "none" or Note("fallback", "analyse") in dossier.notes
        quoting = unread and not plan.reads_all
        gaps = (gap for gap in dossier.analysis.gaps if gap.hurts_purpose and gap.by_model and answered == "partly")
        decisive = [nothing_on(gap, dossier) for gap in gaps if dossier.run.kind == "research"][:GAPS_NAMED]
        return [paragraph([said(plan, f"outcome_{answered}" + "_by_ranking" * quoting), *decisive])]
    made = (search.query for search in dossier.searches if search.providers and search.query.purpose != "refute")
    queries = listed(plan, list(dict.fromkeys(f"“{as_given(query.text, dossier)}”" for query in made))[:QUERIES_NAMED])
    tried = said(plan, "outcome_searched" if queries else "looked_through", queries=queries, count=len(dossier.sources))
    instead = (Sentence.of(as_note(text)) for text in dossier.analysis.instead)
    return [
        paragraph([said(plan, "outcome_no"), tried, *instead, *[said(plan, "nearest")] * bool(cited_sources(body))])
    ]


def sources_in(body: Sequence[Block], dossier: Dossier) -> list[Source]:
    return [dossier.sources[number] for number in cited_sources(body) if number in dossier.sources]


def framed(
    body: Sequence[Block],
    before: dict[int, list[Block]],
    headings: tuple[str, ...],
    bias: Block,
    dossier: Dossier,
    imprint: Imprint,
) -> tuple[str, Frame]:
    """Adds the sources and the statistics. `before` holds what else goes before each block."""
    plan, sources = dossier.plan, sources_in(body, dossier)
    key = label_key(plan, [sentence for _, sentence in walk(body)])
    listing = section_span(body, headings[-1])
    before.setdefault(listing.start, []).extend([tier_counts(plan, sources), source_table(plan, sources), key])
    if dossier.run.kind == "research" and (kept := list(bookkeeping(dossier, sources))):
        before[listing.start].append(paragraph([said(plan, "method_notes"), *kept]))
    if any(NOTE_MARK in block.text for group in before.values() for block in group if block.kind != "table"):
        gaps = before[section_span(body, headings[-3]).start]
        at = gaps.index(bias) + 1
        gaps[at] = Block("list", (*gaps[at].rows, *item_list([[said(plan, "own_notes")]]).rows))
    before.setdefault(len(body), []).append(
        statistics_line(dossier, len(sources), imprint.stats, imprint.check, imprint.version)
    )

    blocks = [block for b in range(len(body) + 1) for block in (*before.get(b, ()), *body[b : b + 1])]
    added = [block for group in before.values() for block in group if block.kind != "table"]
    context = tuple(dict.fromkeys(text for block in added for text in texts_of(block)))
    titles = tuple(block.text for block in blocks if block.level)
    tables = parse(render([block for block in body if block.kind == "table"]))
    labels = tuple(dict.fromkeys(sentence.text for _, sentence in walk(tables) if not sentence.citations))
    admitted = admissions(blocks, added, headings, plan)
    frame = Frame(
        headings,
        context,
        texts_of(bias)[0],
        texts_of(key)[:4],
        plan.phrases,
        titles,
        labels,
        admitted,
        answered_by(body, dossier),
        strict=True,
    )
    return render(blocks), frame


def contradictions_in(blocks: Sequence[Block], plan: Plan) -> list[Block]:
    return [blocks[b] for b in contradictions_span(blocks, plan)]


def admissions(blocks: Sequence[Block], added: Sequence[Block], headings: Sequence[str], plan: Plan) -> tuple[str, ...]:
    """What a user may not take out unnoticed: the notes of a fallback, the contradictions and the gaps."""
    notes = {said(plan, key).text for key in ("no_model", "not_synthesised")}
    notes |= {block.text for block in added if block.text.startswith(phrase(plan, "outcome_no"))}
    fallbacks = [block for block in added if block.text in notes]
    contradictions = contradictions_in(blocks, plan)
    gaps = [blocks[b] for b in section_span(blocks, headings[-3]) if blocks[b] in added]
    prose = [block for block in contradictions if block not in added]
    return tuple(text for block in (*fallbacks, *prose, *gaps) for text in texts_of(block))


def remove_frame(blocks: Sequence[Block], frame: Frame) -> list[Block]:
    context, listing = set(frame.context), source_table_at(blocks, frame)
    bare = edit(blocks, lambda _, s: [] if s.text in context and not s.citations else [s])
    return [
        new if old.kind != "heading" else old
        for b, (old, new) in enumerate(zip(blocks, bare, strict=True))
        if b != listing and (old.kind == "heading" or render([new]))
    ]


def source_table_at(blocks: Sequence[Block], frame: Frame) -> int | None:
    tables = (b for b in section_span(blocks, frame.headings[-1]) if blocks[b].kind == "table")
    return next((b for b in tables if [s.text for s in blocks[b].rows[0].cells[0]] == ["#"]), None)


def texts_of(block: Block) -> tuple[str, ...]:
    """A block's sentences, as the gates will split them."""
    return tuple(sentence.text for _, sentence in walk(parse(render([block]))))


def opening(dossier: Dossier, cited: int, check: Check, answered: Answered | None) -> list[Block]:
    plan, brief = dossier.plan, dossier.run.brief
    byline = phrase(
        plan,
        "byline",
        date=plan.today,
        rounds=len(dossier.rounds),
        sources=cited,
        category=phrase(plan, f"category_{plan.category}"),
        depth=phrase(plan, f"depth_{plan.depth}"),
        coverage=dossier.rounds[-1].coverage if dossier.rounds else 0,
    )
    scopes = [
        phrase(plan, key, scope=text)
        for key, text in (("scope", brief.scope_in), ("scope_out", brief.scope_out))
        if text
    ]
    verdict = [phrase(plan, "byline_answered", answered=phrase(plan, f"answered_{answered}"))] if answered else []
    blocks = [paragraph([Sentence.of(" · ".join([byline, *verdict, *scopes]))])]
    if check.red:
        failures = [finding for gate in check.gates for finding in gate.findings if finding.status == "fail"]
        items = (Row(((Sentence.of(finding.text),),), "> - ") for finding in failures[:FAILURES_LISTED])
        blocks.append(Block("quote", (*block_quote([said(plan, "needs_review")]).rows, *items)))
    if dossier.run.options.model == "none":
        blocks.append(paragraph([said(plan, "no_model")]))
    elif any(note.kind == "fallback" and note.text == "write" for note in dossier.notes):
        blocks.append(paragraph([said(plan, "not_synthesised")]))
    return blocks + [paragraph([sentence]) for sentence in on_the_language(plan)]


def on_the_language(plan: Plan) -> list[Sentence]:
    """Says where the fixed wording comes from, in a language that is not built in."""
    if built_in_phrases(plan.language):
        return []
    return [Sentence.of(TRANSLATED) if is_translated(plan) else said(plan, "in_english")]


def empty_section_text(dossier: Dossier, title: str) -> Block:
    """What a section with no prose says."""
    plan = dossier.plan
    if title == one_line(phrase(plan, "contradictions")):
        return paragraph([said(plan, "no_contradictions"), *how_compared(dossier)])
    if title != one_line(phrase(plan, "conclusion")):
        quoted = any(dossier.bearing_on(each.id) for each in plan.sections if one_line(each.heading) == title)
        return paragraph([said(plan, "all_above" if quoted else "nothing_found")])
    settled = {cover.section for cover in dossier.coverage.values() if cover.answered}
    if plan.one_fact and dossier.analysis.answered == "yes":
        settled = {section.id for section in plan.sections}
    answered = [section.heading for section in plan.sections if section.id in settled]
    still_open = [section.heading for section in plan.sections if section.id not in settled]
    if not answered:
        return paragraph([said(plan, "none_answered")])
    groups = (("matched" if dossier.run.options.model == "none" else "answered", answered), ("unanswered", still_open))
    return paragraph([said(plan, key, sections=listed(plan, names)) for key, names in groups if names])


def how_compared(dossier: Dossier) -> list[Sentence]:
    """How far it was possible to look for contradictions."""
    sources = {quote.source for claim in dossier.claims.values() for quote in claim.quotes}
    how = dossier.analysis.compared or ("model" if dossier.analysis.conclusions else "words")
    return [said(dossier.plan, f"compared_{how}"), *[said(dossier.plan, "compared_one")] * (len(sources) == 1)]
