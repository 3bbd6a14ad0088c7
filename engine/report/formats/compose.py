"""Builds the document that the formats draw, from the report's tree and its check."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from engine.reading.addresses import publisher
from engine.report.formats.document import Document, Line, Part, Reference, Stretch, Tag, heading_part, plain_line
from engine.report.formats.spans import Span, flat, visible, web_link
from engine.report.formats.stretches import Joiner
from engine.report.markdown import BULLET
from engine.report.parse import parse
from engine.report.phrases import SLOT, built_in_phrases, english_phrases
from engine.report.sources import RUN_STAMP
from engine.report.tree import Block, Place, Row, cited_sources
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.report import GREEN, Check, Report, Statement

CHECK_BOX = re.compile(r"\[([ xX])\]")
SOURCE_WIDTHS = (0.06, 0.64, 0.14, 0.16)


def phrases_of(dossier: Dossier, report: Report) -> dict[str, str]:
    return english_phrases() | built_in_phrases(dossier.plan.language) | (report.frame.phrases or dossier.plan.phrases)


def filled(template: str, **values: object) -> str:
    return SLOT.sub(lambda slot: str(values[slot[1]]), template)


def cited_in(dossier: Dossier, report: Report) -> list[Source]:
    numbers = {n for statement in report.check.statements for n in statement.citations}
    numbers.update(cited_sources(parse(report.markdown)))
    return [dossier.sources[number] for number in sorted(numbers) if number in dossier.sources]


def compose(dossier: Dossier, report: Report) -> Document:
    phrases, blocks = phrases_of(dossier, report), parse(report.markdown)
    references = {source.number: reference_of(source, phrases) for source in cited_in(dossier, report)}
    joiner, checked = Joiner(dossier.sources, phrases), {s.place: s for s in report.check.statements}
    parts = [
        sources_part(references, phrases)
        if is_source_table(block, phrases)
        else part_of(block, [line_of(row, (b, r), checked, joiner) for r, row in enumerate(block.rows)], phrases)
        for b, block in enumerate(blocks)
        if block.kind != "front matter"
    ]
    title = parts.pop(0).text if parts and parts[0].level == 1 else flat(dossier.plan.title)
    dated = phrases["byline"].partition("{")[0]
    opening = [part for part in parts[:2] if part.kind == "text" and part.text.startswith(dated) and is_plain(part)]
    parts = [part for part in parts if part not in opening[:1] and (part.lines or part.kind == "rule")]
    if references and not any(part.kind == "sources" for part in parts):
        parts += [heading_part(2, phrases["sources"]), sources_part(references, phrases)]
    byline = opening[0].text if opening else str(dossier.plan.today)
    standing = standing_of(report.check, phrases)
    return Document(title, byline, standing, dossier.plan.language, tuple(parts), references, phrases)


def is_plain(part: Part) -> bool:
    return not any(stretch.cites or stretch.tags for line in part.lines for stretch in line.stretches)


def standing_of(check: Check, phrases: dict[str, str]) -> Tag:
    verdicts = [statement.verdict for statement in check.statements if statement.verdict != "context"]
    confirmed = sum(verdict in GREEN for verdict in verdicts)
    text = filled(phrases["export_checked"], confirmed=confirmed, count=len(verdicts))
    if check.red:
        return Tag(f"{phrases['needs_review']} {text}", "bad")
    return Tag(text, "good" if 0 < confirmed == len(verdicts) else "warning")


def line_of(row: Row, at: tuple[int, int], checked: dict[Place, Statement], joiner: Joiner) -> Line:
    bullets = BULLET.findall(row.prefix)
    depth = len(bullets) + (len(row.prefix.replace("> ", "")) - len(row.prefix.replace("> ", "").lstrip(" ")) + 1) // 3
    bullet = "" if not bullets else bullets[-1].strip() if bullets[-1][0].isdigit() else "•"
    if box := CHECK_BOX.search(row.prefix):
        bullet = "☐" if box[1] == " " else "☑"
    cells = tuple(
        joiner.stretches([(sentence, checked.get((*at, c, s))) for s, sentence in enumerate(cell)])
        for c, cell in enumerate(row.cells)
    )
    return Line(cells, bullet, depth, None if row.code is None else visible(row.code))


def part_of(block: Block, lines: Sequence[Line], phrases: dict[str, str]) -> Part:
    match block.kind:
        case "heading":
            return Part("heading", tuple(lines), block.level)
        case "table":
            return Part("table", tuple(lines), widths=column_widths(lines))
        case "rule":
            return Part("rule")
    # A table inside a list or a quotation keeps its text, row by row.
    bar = (Stretch((Span("|"),)),)
    lines = [replace(line, cells=(tuple(s for cell in line.cells for s in (*bar, *cell))[1:],)) for line in lines]
    part = Part("text", tuple(line for line in lines if line.stretches or line.code is not None))
    if block.kind == "quote":
        return replace(part, kind="alert" if part.text.startswith(phrases["needs_review"]) else "quote")
    small = RUN_STAMP.search(part.text) or part.text.startswith(("[VERIFIED] ", phrases["no_model"]))
    return replace(part, kind="note") if small and is_plain(part) else part


def column_widths(lines: Sequence[Line]) -> tuple[float, ...]:
    """Between equal shares and shares by length, and never narrower than a column's longest word."""

    def weight(texts: Sequence[str]) -> float:
        word = max((len(word) for text in texts for word in text.split() if word.isascii()), default=0)
        mean = sum(len(text.encode()) for text in texts) / len(texts)
        return max(min(word, 16) + 4, 3 * float(mean**0.5))

    columns = zip(*(line.cells for line in lines), strict=True)
    weights = [weight([" ".join(stretch.marked_text for stretch in cell) for cell in column]) for column in columns]
    return tuple(each / sum(weights) for each in weights)


def is_source_table(block: Block, phrases: dict[str, str]) -> bool:
    headers = [sentence.text for cell in block.rows[0].cells for sentence in cell] if block.kind == "table" else []
    return headers == ["#", phrases["title"], "URL", phrases["quality"], phrases["accessed"]]


def reference_of(source: Source, phrases: dict[str, str]) -> Reference:
    page, link = source.page, web_link(source.page.url)
    details = dict.fromkeys(filter(None, (page.author, page.site or publisher(page.url), page.published)))
    address = flat(unquote(page.url if link else page.url.removeprefix("file:")))
    title, tier = flat(page.title) or address, phrases[source.tier]
    return Reference(source.number, title, address, link, flat(" · ".join(details)), tier, source.accessed)


def sources_part(references: dict[int, Reference], phrases: dict[str, str]) -> Part:
    def row(*cells: Sequence[Span], anchor: int = 0) -> Line:
        return Line(tuple((Stretch(tuple(spans)),) for spans in cells), anchor=anchor)

    def entry(r: Reference) -> Line:
        address = Span(f"\n{r.address}", link=r.link, small=True, colour="muted")
        details = [Span(f"  {r.details}", small=True, colour="muted")] if r.details else []
        title = [Span(r.title, link=r.link), *details, address]
        return row([Span(str(r.number))], title, [Span(r.tier)], [Span(r.accessed)], anchor=r.number)

    head = row(*([Span(text)] for text in ("#", phrases["title"], phrases["quality"], phrases["accessed"])))
    return Part("sources", (head, *map(entry, references.values())) if references else (), widths=SOURCE_WIDTHS)


def with_quotes(document: Document) -> Document:
    """Paper cannot show a quote on hover, so it lists those that the text does not give word for word."""
    parts = list(quote_parts(document))
    appendix = [heading_part(2, document.phrases["export_quotes"]), *parts] if parts else []
    return replace(document, parts=(*document.parts, *appendix))


def quote_parts(document: Document) -> Iterator[Part]:
    cites = [(cite, stretch.text) for stretch in document.stretches() for cite in stretch.cites]
    for number, reference in document.references.items():
        found = (e for cite, text in cites if cite.source == number for e in cite.excerpts if e.text not in text)
        lines = [
            plain_line(Span(f"“{e.text}”"), Span(f" p. {e.page}" if e.page else " →" if e.link else "", link=e.link))
            for e in dict.fromkeys(found)
        ]
        if lines:
            title = plain_line(Span(f"[{number}] {reference.title}", bold=True, colour="text"))
            yield Part("note", (title, *(replace(line, bullet="•", depth=1) for line in lines)))
