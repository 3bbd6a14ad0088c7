"""The claims and their quotes, one quote to a row."""

import csv
import io

from engine.exports.document.spans import flat, visible
from engine.exports.document.stretches import excerpt_of
from engine.exports.formats import Output
from engine.gates.paraphrases import claim_text
from engine.report.parse import parse
from store.records.dossier import Dossier
from store.records.evidence import Quote
from store.records.report import Report

COLUMNS = (
    "id", "section", "claim", "basis", "polarity", "verdict", "quote",
    "source", "page", "title", "url", "published", "tier", "link",
)  # fmt: skip
FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def export(dossier: Dossier, report: Report) -> Output:
    """Lists what the report states, with its verdict, then the claims gathered that it does not state."""
    sections, section = [], ""  # By block.
    for block in parse(report.markdown):
        section = block.text if block.level == 2 else section
        sections.append(section)
    rows = []
    statements = [
        statement for statement in report.check.statements if statement.verdict != "context" or statement.unchecked
    ]
    polarities = {quote: claim.polarity for claim in dossier.claims.values() for quote in claim.quotes}
    for n, said in enumerate(statements, 1):
        section = sections[said.place[0]]
        for quote in said.quotes or (None,):
            polarity = polarities.get(quote, "") if quote else ""
            basis = "UNCHECKED" if said.unchecked else said.label
            rows.append([f"s{n}", section, said.text, basis, polarity, said.verdict, *about(quote, dossier)])
    headings = {section.id: section.heading for section in dossier.plan.written}
    stated = {(said.text, quote) for said in statements for quote in said.quotes}
    for claim in dossier.claims.values():
        opening = [
            claim.id,
            headings.get(claim.section, ""),
            claim_text(claim, dossier),
            claim.basis,
            claim.polarity,
            "",
        ]
        rows += ([*opening, *about(quote, dossier)] for quote in claim.quotes if (claim.text, quote) not in stated)
    sheet = io.StringIO()
    csv.writer(sheet).writerows([COLUMNS, *(map(as_text, row) for row in rows)])
    return Output(sheet.getvalue().encode("utf-8-sig"))  # Without the mark, Excel guesses another encoding.


def about(quote: Quote | None, dossier: Dossier) -> list[object]:
    if quote is None:
        return [""] * len(COLUMNS[COLUMNS.index("quote") :])
    source = dossier.sources[quote.source]
    page, link = source.page, excerpt_of(quote, source).link
    return [quote.text, source.number, quote.page, flat(page.title), page.url, page.published, source.tier, link]


def as_text(value: object) -> str:
    """A cell's text, with an apostrophe before one that a spreadsheet would run as a formula."""
    text = visible("" if value is None else str(value))
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text
