"""A folder for Obsidian: the report, and a note for each source."""

import re
from collections.abc import Sequence
from urllib.parse import quote as quote_url

import yaml
from msgspec.structs import replace

from engine.exports.document.compose import phrases_of
from engine.exports.document.references import cited_in
from engine.exports.document.spans import flat, visible
from engine.exports.document.stretches import excerpt_of
from engine.exports.folders import file_stem
from engine.exports.formats import Output
from engine.report.inline import escape
from engine.report.parse import FRONT_MATTER
from engine.report.remarks import as_given
from store.records.dossier import Dossier
from store.records.evidence import Quote, Source
from store.records.report import Report


def export(dossier: Dossier, report: Report) -> Output:
    name = f"{file_stem(dossier.plan.slug) or 'report'}.md"
    quotes = {quote for statement in report.check.statements for quote in statement.quotes}
    quotes.update(quote for claim in dossier.claims.values() for quote in claim.quotes)
    opening = phrases_of(dossier, report)["export_open"]
    files = {name: report_note(dossier, report)}
    for source in dossier.sources.values():
        own = [quote for quote in quotes if quote.source == source.number]
        back = f"[{escape(dossier.plan.title)}](../{quote_url(name)})"
        files[f"sources/{note_name(source)}"] = source_note(
            replace(source, note=as_given(source.note, dossier)), own, back, opening
        )
    return Output({path: text.encode() for path, text in files.items()})


def note_name(source: Source) -> str:
    return f"{source.number:02}-{file_stem(source.page.title) or 'source'}.md"


def front_matter(**values: object) -> str:
    return f"---\n{yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=2**30)}---\n\n"


def report_note(dossier: Dossier, report: Report) -> str:
    """The report with links to its sources' notes. Only the front matter changes, so `check` still reads it."""
    text = report.markdown.removeprefix("\ufeff")
    links = [f"[[sources/{note_name(source).removesuffix('.md')}]]" for source in cited_in(dossier, report)]
    if not (own := FRONT_MATTER.match(text)):
        return front_matter(date=dossier.plan.today, tags=["research", "deep-research"], sources=links) + text
    if re.search("^sources:", own[0], re.MULTILINE):
        return text
    return front_matter(sources=links).removesuffix("---\n\n") + text.partition("\n")[2]


def source_note(source: Source, quotes: Sequence[Quote], back: str, opening: str) -> str:
    page = source.page
    text = front_matter(
        source=flat(page.title),
        published=page.published or None,
        author=flat(page.author) or None,
        confidence=flat(" · ".join(filter(None, ("distrusted" if source.distrusted else source.tier, source.note)))),
        link=page.url,
        accessed=source.accessed,
    )
    text += f"# {source.number}. {escape(page.title)}\n\n{back}\n"
    for quote in joined(quotes, source):
        lines = "\\\n> ".join(escape(line) for line in visible(quote.text).splitlines() if line.strip())
        link = excerpt_of(quote, source).link
        marks = (f"p. {quote.page}" if quote.page else "", f"[{escape(opening)}](<{link}>)" if link else "")
        text += f"\n> {lines}\n" + (f"\n{' · '.join(filter(None, marks))}\n" if any(marks) else "")
    return text


def joined(quotes: Sequence[Quote], source: Source) -> list[Quote]:
    """Joins into one excerpt the quotes that overlap, or follow one another in a line."""
    excerpts: list[Quote] = []
    for quote in sorted(quotes, key=lambda quote: quote.start):
        if excerpts and source.page.text[excerpts[-1].end : quote.start] in ("", " "):
            excerpts[-1] = Quote.cut(source, excerpts[-1].start, max(excerpts[-1].end, quote.end))
        else:
            excerpts.append(quote)
    return excerpts
