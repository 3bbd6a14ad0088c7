"""How the brief and the evidence are shown to a model."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import zip_longest

from engine.analysts.editing import numbered
from engine.assets import asset_text
from engine.gates.verdicts import evidence_of
from engine.models.tokens import as_many_as_fit, clip
from engine.reading.addresses import publisher
from engine.report.inline import one_line
from engine.report.markers import marker_of
from engine.report.tree import Block, cited_sources, walk
from engine.text.evidence import Evidence
from engine.text.standalone import refers_back
from engine.text.words import terms, word_count
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote

POINTING = re.compile(r"(?i)\b(?:this|these|those|such|former|latter|above|both|either|instead|otherwise)\b")
LONGEST_NEIGHBOUR = 1_600  # Characters.
OUR_TAGS = re.compile(
    r"<(?=/?\s*(?:brief|results|source|claims|conclusions|quotes|statements|report)\b)", re.IGNORECASE
)


def instructions(name: str) -> str:
    return asset_text(f"prompts/{name}.md").strip()


def tagged(tag: str, lines: Sequence[str]) -> str:
    """Wraps lines in a tag that marks them as data. Text from outside cannot close it."""
    return "\n".join([f"<{tag}>", *(OUR_TAGS.sub("&lt;", line) for line in lines), f"</{tag}>"]) if lines else ""


def labelled(**values: str | Sequence[str]) -> list[str]:
    texts = {name: value if isinstance(value, str) else "; ".join(value) for name, value in values.items()}
    return [f"{name.replace('_', ' ').capitalize()}: {text}" for name, text in texts.items() if text]


def show_brief(brief: Brief, today: date, room: int, language: str = "") -> str:
    lines = labelled(
        today=str(today),
        report_language=language or brief.language,
        question=clip(brief.question, room * 2 // 3),
        goal=brief.goal,
        in_scope=brief.scope_in,
        out_of_scope=brief.scope_out,
        only_sources_from=str(brief.after or ""),
        success_criteria=brief.criteria,
        the_users_outline=brief.outline,
        clarified=[f"{each.question} {each.answer}" for each in brief.clarifications],
        notes_from_the_user=brief.notes,
    )
    return tagged("brief", [clip("\n".join(lines), room)])


def brief_of(dossier: Dossier, room: int) -> str:
    return show_brief(dossier.run.brief, dossier.plan.today, room, dossier.plan.language)


def is_about(text: str, subject: str, share: float) -> bool:
    """Whether this share of its terms is in `subject`. Nonsense can be well formed, but it is about nothing."""
    own = set(terms(text))
    return len(own.intersection(terms(subject))) >= max(1, share * len(own))


def origin(page: Page) -> str:
    names = one_line(", ".join(dict.fromkeys(filter(None, (page.site, publisher(page.url))))))[:120]
    return ", ".join(filter(None, (names, page.dated or "undated")))


def neighbour(text: str) -> str:
    """A sentence or a query beside a quote. Its start names its subject, so a very long one loses its middle."""
    text, half = one_line(text), LONGEST_NEIGHBOUR // 2
    return text if len(text) <= LONGEST_NEIGHBOUR else f"{text[:half]} … {text[-half:]}"


def lead_in(evidence: Evidence) -> str:
    """The sentence before, where the quote cannot be read without it."""
    points_back = refers_back(evidence.quote) or POINTING.search(evidence.quote[:200])
    # What leads into code or a list says nothing of the sentence after it, unless that carries it on.
    needed = (evidence.adjoins or evidence.quote[:1].islower()) and (
        points_back or evidence.before.endswith((":", "："))
    )
    return f" (follows: {neighbour(evidence.before)})" if needed and word_count(evidence.before) > 1 else ""


def quoted(evidence: Evidence) -> str:
    """A quote and, if its page sets only a part of it apart, how far that label reaches."""
    parts = " and ".join(f"“{one_line(text)}”" for text in evidence.set_apart)
    return f"“{evidence.quote}”" + (f" (The page's label applies only to {parts})" if parts else "")


def show_evidence(evidence: Evidence) -> str:
    context = " > ".join(one_line(part)[:80] for part in evidence.frame)
    return f"({context}; {evidence.date or 'undated'}){lead_in(evidence)} {quoted(evidence)}"


def dated_source(quote: Quote, dossier: Dossier) -> str:
    return ", ".join(filter(None, (f"S{quote.source}", dossier.sources[quote.source].page.dated)))


def traits(claim: Claim) -> list[str]:
    return [trait for trait in (claim.kind, claim.polarity) if trait not in ("fact", "supports", "neutral")]


def claim_line(claim: Claim, dossier: Dossier) -> str:
    if claim.text.split() == claim.quotes[0].text.split() and len(claim.quotes) == 1:
        return quote_line(claim, dossier)  # Nobody has reworded it to name its subject, so it needs its context.
    sources = (dated_source(quote, dossier) for quote in claim.quotes)
    return f"{claim.id} ({', '.join([*sources, *traits(claim)])}) {one_line(claim.text)}"


def quote_line(claim: Claim, dossier: Dossier) -> str:
    """A claim's line for a writer. It shows the quote, since that is what the gates hold a sentence to."""
    quote = claim.quotes[0]
    page = dossier.sources[quote.source].page
    evidence = evidence_of(quote, dossier)
    place = [one_line(part)[:60] for part in evidence.frame[-1:] if part != page.title]
    about = ", ".join([dated_source(quote, dossier), *place, *traits(claim)])
    return f"{claim.id} ({about}){lead_in(evidence)} {quoted(evidence)}"


def quotes_with_sources(claims: Sequence[Claim], dossier: Dossier) -> str:
    return tagged("quotes", [*source_lines(claims, dossier), *(quote_line(claim, dossier) for claim in claims)])


def source_lines(claims: Iterable[Claim], dossier: Dossier) -> list[str]:
    sources = (dossier.sources[n] for n in sorted({quote.source for claim in claims for quote in claim.quotes}))
    return [f"S{s.number}: {one_line(s.page.title)[:80]} ({origin(s.page)}; {s.tier})" for s in sources]


def researchers_notes(dossier: Dossier, room: int) -> list[str]:
    """What is still missing, and the readers' notes. Each note names its section, which is all its reader saw."""
    notes = (f"{note.section}: {note.text}" for note in dossier.notes if note.kind == "context")
    missing = (text for cover in dossier.coverage.values() for text in cover.missing)
    return labelled(
        still_missing=as_many_as_fit(missing, room // 3),
        the_researchers_say=as_many_as_fit(researchers_verdicts(dossier), room // 3),
        readers_notes=as_many_as_fit(notes, room // 3),
    )


def researchers_verdicts(dossier: Dossier) -> list[str]:
    """For each section, whether its latest researcher holds it to be answered, and what it did not find."""
    answered = {section: verdict for round in dossier.rounds for section, verdict in round.answered.items()}
    missing = {section: f", not found: {' / '.join(texts)}" for section, texts in dossier.still_missing.items()}
    ids = (section.id for section in dossier.plan.sections if section.id in answered)
    return [f"{id} answered: {answered[id]}{missing.get(id, '')}" for id in ids]


def strongest_first(dossier: Dossier) -> list[Claim]:
    """The claims by weight. Sections and options take turns, so that a short prompt holds something of each."""
    groups: dict[tuple[str, str], list[Claim]] = {}
    for claim in sorted(dossier.claims.values(), key=lambda claim: -claim.weight):
        groups.setdefault((claim.section, claim.option), []).append(claim)
    return [claim for turn in zip_longest(*groups.values()) for claim in turn if claim]


def claims_with_sources(dossier: Dossier, room: int, line: Callable[[Claim, Dossier], str] = claim_line) -> str:
    """The strongest claims that fit in `room`, followed by their sources."""
    lines, shown = claims_by_section(dossier, room, line)
    return tagged("claims", [*lines, "## Sources", *source_lines(shown, dossier)])


def claims_by_section(
    dossier: Dossier, room: int, line: Callable[[Claim, Dossier], str] = claim_line
) -> tuple[list[str], list[Claim]]:
    shown = as_many_as_fit(strongest_first(dossier), room, lambda claim: line(claim, dossier))
    ids = {claim.id for claim in shown}
    lines = []
    for section in dossier.plan.sections:
        claims = dossier.claims_in(section.id)
        kept = [line(claim, dossier) for claim in claims if claim.id in ids]
        left_out = f" ({len(claims) - len(kept)} lesser claims not shown)" if len(kept) < len(claims) else ""
        lines += [f"## {section.id}: {section.question}{left_out}", *kept]
    return lines, shown


def report_lines(body: Sequence[Block], wants: Callable[[int | None], bool] = lambda _: True) -> list[str]:
    """A line for each paragraph, item and table row that holds a wanted sentence, and for the headings above them.

    A heading with nothing under it, as Gaps is in a draft, would be taken for a fault.
    """
    numbers = {place: number for number, (place, _) in numbered(body).items()}
    rows: dict[tuple[int, int], list[str]] = {}
    wanted = set()
    headings: list[int] = []  # Those in force, by their index.
    for place, sentence in walk(body):
        if level := body[place[0]].level:
            headings = [*(b for b in headings if body[b].level < level), place[0]]
        text = f"({numbers[place]}) {sentence.markup} {marker_of(sentence)}" if place in numbers else sentence.text
        bar = "| " if body[place[0]].kind == "table" and not place[3] else ""
        rows.setdefault(place[:2], []).append(bar + text.removesuffix(" [SOURCED]"))
        block = body[place[0]]
        has_own_code = block.is_proposal and any(row.code for row in block.rows)  # Any objection may be about it.
        is_empty = block.kind == "table" and len(block.rows) < 2
        if (wants(numbers.get(place)) or has_own_code) and (place in numbers or not level) and not is_empty:
            wanted |= {place[:2], *((b, 0) for b in (*headings, place[0]))}  # A table's first row has its headers.
    lines = {(b, r): body[b].rows[r].prefix + " ".join(texts) for (b, r), texts in rows.items() if (b, r) in wanted}
    for b, block in enumerate(body):
        if (wants(None) or block.is_proposal) and block.kind != "front matter":
            lines |= {(b, r): f"```\n{row.code}\n```" for r, row in enumerate(block.rows) if row.code}
    return [lines[at] for at in sorted(lines)]


def show_report(body: Sequence[Block], dossier: Dossier, room: int) -> str:
    """The report as its reader will see it, with nothing of how it was made."""
    sources = (dossier.sources[number] for number in cited_sources(body))
    listing = [f"[{s.number}] {one_line(s.page.title)[:60]} ({origin(s.page)}; {s.tier})" for s in sources]
    gaps = labelled(listed_gaps=[gap.topic for gap in dossier.analysis.gaps])
    return tagged("report", as_many_as_fit([*report_lines(body), "## Sources", *listing, *gaps], room - 50))
