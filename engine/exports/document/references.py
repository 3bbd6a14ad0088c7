"""The sources of a document, and the appendix of their quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from engine.exports.document.parts import (
    CitedStretch,
    Document,
    DocumentLine,
    DocumentPart,
    ListedSource,
    heading_part,
    plain_line,
    text_of,
)
from engine.exports.document.spans import Span, flat, web_link
from engine.reading.addresses import publisher
from engine.report.parse import parse
from engine.report.tree import Block, cited_sources
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.report import Report

SOURCE_WIDTHS = (0.06, 0.64, 0.14, 0.16)


def cited_in(dossier: Dossier, report: Report) -> list[Source]:
    numbers = {n for statement in report.check.statements for n in statement.citations}
    numbers.update(quote.source for statement in report.check.statements for quote in statement.quotes)
    numbers.update(cited_sources(parse(report.markdown)))
    return [dossier.sources[number] for number in sorted(numbers) if number in dossier.sources]


def is_source_table(block: Block, phrases: dict[str, str]) -> bool:
    headers = [sentence.text for cell in block.rows[0].cells for sentence in cell] if block.kind == "table" else []
    return headers[:3] == ["#", phrases["title"], "URL"] and headers[-1] == phrases["accessed"]


def reference_of(source: Source, phrases: dict[str, str]) -> ListedSource:
    page, link = source.page, web_link(source.page.url)
    details = dict.fromkeys(filter(None, (page.author, page.site or publisher(page.url), page.published)))
    address = flat(unquote(page.url if link else page.url.removeprefix("file:")))
    title, tier = flat(page.title) or address, phrases[source.tier]
    return ListedSource(source.number, title, address, link, flat(" · ".join(details)), tier, source.accessed)


def sources_part(
    references: dict[int, ListedSource], phrases: dict[str, str], unread: Sequence[DocumentLine] = ()
) -> DocumentPart:
    """The table of sources. Of an audit's own rows in `unread`, those that it did not read or need are kept."""

    def row(*cells: Sequence[Span], anchor: int = 0) -> DocumentLine:
        return DocumentLine(tuple((CitedStretch(tuple(spans)),) for spans in cells), anchor=anchor)

    def entry(r: ListedSource) -> DocumentLine:
        address = Span(f"\n{r.address}", link=r.link, small=True, colour="muted")
        details = [Span(f"  {r.details}", small=True, colour="muted")] if r.details else []
        title = [Span(r.title, link=r.link), *details, address]
        return row([Span(str(r.number))], title, [Span(r.tier)], [Span(r.accessed)], anchor=r.number)

    lines = {str(number): entry(reference) for number, reference in references.items()}
    for line in unread:
        number, title, address, state = map(text_of, line.cells)
        why = Span(f"\n{address} ({state})", small=True, colour="warning")
        lines.setdefault(number, row([Span(number)], [Span(title), why], [Span("—")], [Span("—")]))
    entries = [lines[number] for number in sorted(lines, key=lambda number: (len(number), number))]
    head = row(*([Span(text)] for text in ("#", phrases["title"], phrases["quality"], phrases["accessed"])))
    return DocumentPart("sources", (head, *entries) if entries else (), widths=SOURCE_WIDTHS)


def with_quotes(document: Document) -> Document:
    """Appends the quotes that the text does not give word for word, since paper cannot show them on hover."""
    parts = list(quote_parts(document))
    appendix = [heading_part(2, document.phrases["export_quotes"]), *parts] if parts else []
    return replace(document, parts=(*document.parts, *appendix))


def quote_parts(document: Document) -> Iterator[DocumentPart]:
    cites = [(cite, stretch.text) for stretch in document.stretches() for cite in stretch.cites]
    for number, reference in document.references.items():
        found = (e for cite, text in cites if cite.source == number for e in cite.excerpts if e.text not in text)
        lines = [
            plain_line(Span(f"“{e.text}”"), Span(f" p. {e.page}" if e.page else " →" if e.link else "", link=e.link))
            for e in dict.fromkeys(found)
        ]
        if lines:
            title = plain_line(Span(f"[{number}] {reference.title}", bold=True, colour="text"))
            yield DocumentPart(
                "note", (replace(title, leads=True), *(replace(line, bullet="•", depth=1) for line in lines))
            )
