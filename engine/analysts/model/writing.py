"""The model writes a part of the report, edits the whole, and rewords sentences that the gates rejected."""

from collections.abc import Callable, Sequence

from engine.analysts.editing import Cut, is_no_code
from engine.analysts.model.drafts import blocks_in, with_citing_rules
from engine.analysts.model.showing import (
    brief_of,
    instructions,
    is_about,
    labelled,
    quote_line,
    quotes_with_sources,
    report_lines,
    show_evidence,
    strongest_first,
    tagged,
)
from engine.assets import asset_table
from engine.gates.verdicts import evidence_of
from engine.models.budget import model_for
from engine.models.calls import Caller, Many
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.report.markers import bare
from engine.report.outline import Part
from engine.report.phrases import phrase
from engine.report.tree import Block, Row, Sentence, walk
from engine.text.language import base_language
from engine.text.words import word_count
from store.records.analysis import Conclusion
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Claim
from store.records.report import Statement

# The report's length by depth, and each kind of part's share of it. The sections divide theirs.
WORDS = {"auto": 1200, "quick": 1200, "standard": 2500, "deep": 5500}
WORDS_FOR_A_FACT = 80
SHARES = {"summary": 0.1, "overview": 0.12, "section": 0.74, "conclusion": 0.04}
LONGEST_SUMMARY, WORDS_TO_ARGUE, WORDS_A_QUOTED_WORD = 400, 200, 2
MOST_SHOWN, LONGEST_SHOWN = 5, 600  # The quotes under a single fact, and the characters of each.
EVIDENCE_TOKENS = {"summary": 6_000, "overview": 12_000, "section": 16_000, "conclusion": 6_000}


class Cuts(Record, frozen=True):
    edits: Many[Cut]


class Rewording(Record, frozen=True):
    number: int
    text: str


class Rewordings(Record, frozen=True):
    sentences: tuple[Rewording, ...]


async def write(caller: Caller, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
    claims, conclusions = material_for(dossier, part)
    if is_brief(dossier) and part.kind != "summary":
        return own_words(claims, dossier) if part.section else []
    claims, disputed = with_other_sides(claims, dossier)
    if not (conclusions if part.kind == "conclusion" else claims):
        return []

    def compose(room: int) -> str:
        told = labelled(length=length_of(part, claims, dossier), quotes_that_disagree=disputed)
        head = "\n".join([brief_of(dossier, room // 4), *assignment(dossier, part), *told])
        drawn = as_many_as_fit(map(conclusion_line, conclusions), room // 4)
        left = (room - tokens_in(head + "".join(drawn))) * 3 // 4
        shown = as_many_as_fit(claims, min(left, EVIDENCE_TOKENS[part.kind]), lambda c: quote_line(c, dossier))
        shown.sort(key=lambda claim: (claim.quotes[0].source, claim.quotes[0].start))
        pieces = (head, quotes_with_sources(shown, dossier), tagged("conclusions", drawn))
        return "\n\n".join(filter(None, pieces))

    return await caller.ask(
        "write", with_citing_rules("write"), compose, lambda text: read_draft(text, dossier, part), on_text=on_text
    )


def is_brief(dossier: Dossier) -> bool:
    """One fact is said once, in the summary."""
    return dossier.plan.one_fact and not dossier.run.brief.words


def own_words(claims: Sequence[Claim], dossier: Dossier) -> list[Block]:
    """The short quotes that the answer rests on."""
    premises = {premise for conclusion in dossier.analysis.conclusions for premise in conclusion.premises}
    used = (claim for claim in claims if claim.id in premises and is_no_code(claim.quotes[0], dossier))
    said = {evidence_of(claim.quotes[0], dossier).quote: claim.id for claim in used}
    whole = [text for text in said if len(text) <= LONGEST_SHOWN and not text.endswith(":") and word_count(text) > 3]
    return [quoted_lines(text, said[text]) for text in whole[:MOST_SHOWN]]


def quoted_lines(text: str, id: str) -> Block:
    """A block quote. The rows of a table stay apart, as a list."""
    lines = text.splitlines() if all(" | " in line for line in text.splitlines()) else [text]
    return Block("quote", tuple(Row(((Sentence.of(line, id),),), "> - " if lines[1:] else "> ") for line in lines))


def material_for(dossier: Dossier, part: Part) -> tuple[list[Claim], list[Conclusion]]:
    """A part's claims, those that it can least do without first, and its conclusions."""
    claims, conclusions = strongest_first(dossier), list(dossier.analysis.conclusions)
    if part.section is None:
        premises = {premise for conclusion in conclusions for premise in conclusion.premises}
        decisive = {premise for answer in conclusions[:1] for premise in answer.premises}
        outlined = {id for chapter in dossier.analysis.outline for id in chapter.claims}
        claims.sort(key=lambda claim: [claim.id not in ids for ids in (decisive, premises, outlined)])
        return claims, conclusions
    if part.chapter:
        own = [dossier.claims[id] for id in dossier.analysis.outline[part.chapter - 1].claims]
    else:
        own = [claim for claim in claims if claim.section == part.section.id]
    # Several researchers take the same passage, and a conclusion may name any of their claims.
    held = {claim.id for claim in claims if any(claim.quotes[0].overlaps(each.quotes[0]) for each in own)}
    if part.chapter:
        return own, [c for c in conclusions if c.chapter == part.chapter or (c.derived and set(c.premises) <= held)]
    argued = [c for c in conclusions if 2 * len(held.intersection(c.premises)) > len(c.premises)]
    premises = {premise for conclusion in argued for premise in conclusion.premises}
    return [*own, *(claim for claim in claims if claim.id in premises and claim not in own)], argued


def with_other_sides(claims: list[Claim], dossier: Dossier) -> tuple[list[Claim], list[str]]:
    """No writer gets one side of a contradiction alone. Also gives the pairs of ids."""
    held = {claim.id for claim in claims}
    pairs = [(each.one, each.other) for each in dossier.analysis.contradictions if held & {each.one, each.other}]
    ids = dict.fromkeys((*(id for pair in pairs for id in pair if id in dossier.claims), *(c.id for c in claims)))
    return [dossier.claims[id] for id in ids], [" and ".join(pair) for pair in pairs]


def length_of(part: Part, claims: Sequence[Claim], dossier: Dossier) -> str:
    plan, outline = dossier.plan, dossier.analysis.outline
    words = (
        WORDS_FOR_A_FACT if is_brief(dossier) else (dossier.run.brief.words or WORDS[plan.depth]) * SHARES[part.kind]
    )
    if part.chapter:
        words *= outline[part.chapter - 1].weight / sum(chapter.weight for chapter in outline)
    elif part.section:
        words /= len(plan.sections)
    if part.section and not dossier.run.brief.words:  # More room than the evidence can fill invites padding.
        words = min(words, WORDS_TO_ARGUE + WORDS_A_QUOTED_WORD * sum(word_count(c.quotes[0].text) for c in claims))
    words = max(20, round(words if part.section else min(words, LONGEST_SUMMARY), -1))
    unspaced = base_language(plan.language) in ("ja", "zh")
    return f"about {words * 2:.0f} characters" if unspaced else f"about {words:.0f} words"


def assignment(dossier: Dossier, part: Part) -> list[str]:
    plan, analysis, tasks = dossier.plan, dossier.analysis, asset_table("prompts/parts.toml")
    task = (
        tasks["overview"][plan.category]
        if part.kind == "overview"
        else tasks["fact" if is_brief(dossier) else part.kind]
    )
    chapters = [f"\n- {each.heading}: {each.task}" for n, each in enumerate(analysis.outline, 1) if n != part.chapter]
    planned = [section.heading for section in plan.sections if section != part.section]
    return labelled(
        part=part.heading,
        sub_question=part.section.question if part.section else "",
        task=task.format(pro=phrase(plan, "evidence_for"), con=phrase(plan, "evidence_against")),
        the_reader_needs=tasks["needs"][plan.category] if part.section else "",
        options=plan.options,
        criteria=analysis.criteria if part.kind == "overview" and plan.category in ("comparison", "product") else (),
        not_found_so_not_to_be_assumed=[gap.topic for gap in analysis.gaps],
        proposals="" if part.section or plan.one_fact else "leave them to the sections",
        the_summary_will_say=[each.text for each in analysis.conclusions[:1] if part.chapter],
        other_sections=("".join(chapters) if part.chapter else planned) if part.section else "",
    )


def conclusion_line(conclusion: Conclusion) -> str:
    readings = "".join(f" Other reading: {reading}" for reading in conclusion.other_readings)
    basis = f"{conclusion.confidence} confidence; from {', '.join(conclusion.premises) or 'the brief'}"
    return f"{conclusion.id} ({basis}) {conclusion.text}{readings}"


def read_draft(text: str, dossier: Dossier, part: Part) -> list[Block]:
    """Parses a written part, and rejects one that is not written from its evidence."""
    known = {claim.id: f"{claim.text} {claim.quotes[0].text}" for claim in dossier.claims.values()}
    known |= {conclusion.id: conclusion.text for conclusion in dossier.analysis.conclusions}
    blocks = blocks_in(text, dossier, part.heading)
    cited = [sentence for _, sentence in walk(blocks) if known.keys() & sentence.refs]
    if not cited:
        raise ValueError("no sentence ends with the id of a quote or conclusion, such as [c1]")
    # Prose in another language than its quotes still shares words with the plan.
    planned = (f"{section.heading} {section.question}" for section in dossier.plan.sections)
    subject = [dossier.plan.question, *planned, *(known.get(ref, "") for sentence in cited for ref in sentence.refs)]
    if not is_about(" ".join(sentence.text for sentence in cited), " ".join(subject), 0.03):
        raise ValueError("the sentences do not say what their quotes say")
    return blocks


async def edit(caller: Caller, dossier: Dossier, body: Sequence[Block]) -> Sequence[Cut]:
    def compose(room: int) -> str:
        head = brief_of(dossier, room // 8)
        return f"{head}\n\n{tagged('report', as_many_as_fit(report_lines(body), room - tokens_in(head) - 50))}"

    return (await caller.value("review", instructions("edit"), compose, Cuts)).edits


async def rewrite(caller: Caller, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
    signature = f"{model_for('judge', caller.options)}: "

    def show(number: int) -> str:
        fault = faults[number - 1]
        kind = "Conclusion" if fault.label in INFERRED else "Proposal" if fault.label == "PROPOSED" else "Sentence"
        quotes = [f"  Quote {show_evidence(evidence_of(quote, dossier))}" for quote in fault.quotes]
        quotes += (f"  Computed: {each.name}: {each.shown}" for each in dossier.calculated.get(fault.text, ()))
        return "\n".join(
            [f"{number}. {kind}: {fault.text}", f"  Rejected: {fault.reason.removeprefix(signature)}", *quotes]
        )

    def compose(room: int) -> str:
        shown = as_many_as_fit(map(show, range(1, len(faults) + 1)), room - 50)
        return f"Today: {dossier.plan.today}\nLanguage: {dossier.plan.language}\n\n{tagged('statements', shown)}"

    reply = await caller.value("rewrite", instructions("rewrite"), compose, Rewordings, sentences=len(faults))
    return {faults[s.number - 1].text: bare(s.text) for s in reply.sentences if 0 < s.number <= len(faults)}
