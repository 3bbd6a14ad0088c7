"""The model writes a part of the report, and rewords sentences that the gates rejected."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.analysts.model.showing import (
    brief_of,
    instructions,
    is_about,
    labelled,
    quote_line,
    quotes_with_sources,
    show_evidence,
    strongest_first,
    tagged,
)
from engine.assets import asset_table
from engine.gates.claims import is_quoted_code
from engine.gates.verdicts import evidence_of
from engine.models.calls import Caller
from engine.models.tokens import as_many_as_fit, tokens_in
from engine.report.inline import inert
from engine.report.markers import bare
from engine.report.outline import Part
from engine.report.parse import parse
from engine.report.phrases import phrase
from engine.report.tree import Block, edit, walk
from store.records.analysis import Conclusion
from store.records.base import Record
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Claim
from store.records.report import Statement

# The report's length by depth, and each kind of part's share of it. The sections divide theirs.
WORDS = {"auto": 1000, "quick": 1000, "standard": 1400, "deep": 2400}
SHARES = {"summary": 0.13, "overview": 0.13, "section": 0.68, "conclusion": 0.06}
EVIDENCE_TOKENS = {"summary": 2_500, "overview": 3_000, "section": 4_000, "conclusion": 0}
# A call-out's kind is shown as a word.
CAPTION = re.compile(r"(?i)\[!(?!(?:note|tip|warning)\])\w+\][+-]?(?:\n[> ]*| )?")


class Rewording(Record, frozen=True):
    number: int
    text: str


class Rewordings(Record, frozen=True):
    sentences: tuple[Rewording, ...]


async def write(caller: Caller, dossier: Dossier, part: Part, on_text: Callable[[str], None]) -> list[Block]:
    claims, conclusions = material_for(dossier, part)
    if not (conclusions if part.kind == "conclusion" else claims):
        return []

    def compose(room: int) -> str:
        head = "\n".join([brief_of(dossier, room // 4), *assignment(dossier, part)])
        drawn = as_many_as_fit(map(conclusion_line, conclusions), room // 4)
        left = (room - tokens_in(head + "".join(drawn))) * 3 // 4
        shown = as_many_as_fit(claims, min(left, EVIDENCE_TOKENS[part.kind]), lambda c: quote_line(c, dossier))
        shown.sort(key=lambda claim: (claim.quotes[0].source, claim.quotes[0].start))
        pieces = (head, quotes_with_sources(shown, dossier), tagged("conclusions", drawn))
        return "\n\n".join(filter(None, pieces))

    return await caller.ask(
        "write", instructions("write"), compose, lambda text: read_draft(text, dossier, part), on_text=on_text
    )


def material_for(dossier: Dossier, part: Part) -> tuple[list[Claim], list[Conclusion]]:
    claims, conclusions = strongest_first(dossier), list(dossier.analysis.conclusions)
    if part.section is None:
        premises = {premise for conclusion in conclusions for premise in conclusion.premises}
        return sorted(claims, key=lambda claim: claim.id not in premises), conclusions
    claims = [claim for claim in claims if claim.section == part.section.id]
    ids = {claim.id for claim in claims}
    return claims, [c for c in conclusions if 2 * len(ids.intersection(c.premises)) > len(c.premises)]


def assignment(dossier: Dossier, part: Part) -> list[str]:
    plan = dossier.plan
    total = dossier.run.brief.words or (300 if plan.one_fact else WORDS[plan.depth])
    words = max(20, round(total * SHARES[part.kind] / (len(plan.sections) if part.section else 1), -1))
    unspaced = plan.language.split("-")[0].lower() in ("ja", "zh")
    tasks = asset_table("prompts/parts.toml")
    task = tasks["overview"][plan.category] if part.kind == "overview" else tasks[part.kind]
    return labelled(
        part=part.heading,
        sub_question=part.section.question if part.section else "",
        task=task.format(pro=phrase(plan, "evidence_for"), con=phrase(plan, "evidence_against")),
        options=plan.options,
        other_sections=[section.heading for section in plan.sections if part.section not in (None, section)],
        length=f"about {words * 2:.0f} characters" if unspaced else f"about {words:.0f} words",
    )


def conclusion_line(conclusion: Conclusion) -> str:
    readings = "".join(f" Other reading: {reading}" for reading in conclusion.other_readings)
    basis = f"{conclusion.confidence} confidence; from {', '.join(conclusion.premises)}"
    return f"{conclusion.id} ({basis}) {conclusion.text}{readings}"


def read_draft(text: str, dossier: Dossier, part: Part) -> list[Block]:
    """Parses a written part. Headings that are code's to set are dropped, and so is code that no source has."""
    known = {claim.id: f"{claim.text} {claim.quotes[0].text}" for claim in dossier.claims.values()}
    known |= {conclusion.id: conclusion.text for conclusion in dossier.analysis.conclusions}
    blocks = []
    for block in parse(text):
        if block.kind in ("rule", "front matter") or (block.level and block.text == part.heading):
            continue
        rows = tuple(row for row in block.rows if row.code is None or is_quoted_code(row.code, dossier))
        rows = tuple(replace(row, prefix=CAPTION.sub("", row.prefix)) for row in rows)
        if block.level in (1, 2):
            rows = (replace(rows[0], prefix="### "),)
        if rows:
            blocks.append(Block(block.kind, rows))
    blocks = edit(blocks, lambda _, s: [replace(s, markup=markup)] if (markup := inert(s.markup)) else [])
    cited = [sentence for _, sentence in walk(blocks) if known.keys() & sentence.refs]
    if not cited:
        raise ValueError("no sentence ends with the id of a quote or conclusion, such as [c1]")
    # Prose in another language than its quotes still shares words with the plan.
    planned = (f"{section.heading} {section.question}" for section in dossier.plan.sections)
    subject = [dossier.plan.question, *planned, *(known.get(ref, "") for sentence in cited for ref in sentence.refs)]
    if not is_about(" ".join(sentence.text for sentence in cited), " ".join(subject), 0.03):
        raise ValueError("the sentences do not say what their quotes say")
    return blocks


async def rewrite(caller: Caller, dossier: Dossier, faults: Sequence[Statement]) -> dict[str, str]:
    def show(number: int) -> str:
        fault = faults[number - 1]
        kind = "Conclusion" if fault.label in INFERRED else "Sentence"
        quotes = (f"  Quote {show_evidence(evidence_of(quote, dossier))}" for quote in fault.quotes)
        return "\n".join([f"{number}. {kind}: {fault.text}", f"  Rejected: {fault.reason}", *quotes])

    def compose(room: int) -> str:
        shown = as_many_as_fit(map(show, range(1, len(faults) + 1)), room - 50)
        return f"Today: {dossier.plan.today}\nLanguage: {dossier.plan.language}\n\n{tagged('statements', shown)}"

    reply = await caller.value("rewrite", instructions("rewrite"), compose, Rewordings)
    return {faults[s.number - 1].text: bare(s.text) for s in reply.sentences if 0 < s.number <= len(faults)}
