"""Sentences, with their verdicts and quotes, as the stretches of a document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.exports.document.parts import SIGNS, TONES, Cite, CitedStretch, ShownQuote, Tag, Text
from engine.exports.document.spans import flat, spans_of, web_link
from engine.reading.addresses import quote_link
from engine.report.markers import gap_after, marker_of
from engine.report.provenance import OCR
from engine.report.remarks import as_note
from engine.report.tree import Citation, Sentence
from store.records.evidence import Quote, Source
from store.records.report import GREEN, Statement

LONGEST_STRETCH = 420  # Characters. A slide breaks only between stretches.
LONGEST_QUOTATION = 4_000
LONGEST_LINK = 2_000  # Office opens no longer one.
Checked = tuple[Sentence, Statement | None]


def excerpt_of(quote: Quote, source: Source) -> ShownQuote:
    url = web_link(source.page.url)
    # Japanese has no spaces at which to shorten a link, so failing the whole quote, it leads to the first clause.
    links = (quote_link(url, text, quote.page) for text in (quote.text, re.split("[、。，]", quote.text)[0]) if url)
    return ShownQuote(flat(quote.text), next((link for link in links if len(link) <= LONGEST_LINK), url), quote.page)


@dataclass(frozen=True, slots=True)
class Joiner:
    sources: dict[int, Source]
    phrases: dict[str, str]

    def stretches(self, sentences: Sequence[Checked]) -> Text:
        groups: list[list[Checked]] = []
        for checked in sentences:
            if groups and self.goes_on(groups[-1], checked):
                groups[-1].append(checked)
            else:
                groups.append([checked])
        return tuple(map(self.stretch, groups))

    def goes_on(self, group: Sequence[Checked], checked: Checked) -> bool:
        last, sentence = group[-1][0], checked[0]
        alike = marker_of(last) == marker_of(sentence)
        so_far = "".join(each.markup for each, _ in group)
        # Emphasis, or a quotation, may run over several sentences.
        unclosed = so_far.count("**") % 2 or so_far.count("“") > so_far.count("”")
        short = len(so_far) + len(sentence.markup) <= (LONGEST_QUOTATION if unclosed else LONGEST_STRETCH)
        return alike and short and not self.doubt(*group[-1]) and not self.doubt(*checked)

    def doubt(self, sentence: Sentence, statement: Statement | None) -> Tag | None:
        if statement and statement.verdict not in GREEN:
            colour = "bad" if statement.verdict == "unsupported" else "warning"
            reason = as_note(statement.reason) if statement.judged else statement.reason
            return Tag(self.phrases[f"export_{statement.verdict}"], colour, flat(reason))
        if sentence.unchecked:
            return Tag(self.phrases["export_unclear"], "warning", self.phrases["key_UNCHECKED"])
        return None

    def stretch(self, group: Sequence[Checked]) -> CitedStretch:
        first = group[0][0]
        markup = "".join(sentence.markup + gap_after(sentence.markup) for sentence, _ in group).strip()
        if key := re.match(r"`\[(\w+)\]`", markup):  # The key to a label also explains its sign.
            markup = f"{key[0]} {SIGNS.get(key[1], '')}".strip() + markup[key.end() :]
        quotes = list(dict.fromkeys(quote for _, statement in group if statement for quote in statement.quotes))
        cites = tuple(self.cite(citation, quotes) for citation in first.citations)
        notes = tuple(Tag(n, "warning" if n == OCR else "muted", self.phrases.get(f"key_{n}", "")) for n in first.notes)
        tags: tuple[Tag, ...] = ()
        if label := first.label:
            tags = (Tag(label, TONES[label], self.phrases[f"key_{label}"], SIGNS.get(label, "")),)
        if doubt := self.doubt(*group[0]):
            tags = (*(tags if first.label == "PROPOSED" else ()), doubt)
        elif self.passed_audit(group[0]):
            tags = (Tag(first.mark, "good"),)
        return CitedStretch(spans_of(markup), cites, (*tags, *notes), doubted=bool(doubt))

    @staticmethod
    def passed_audit(checked: Checked) -> bool:
        sentence, statement = checked
        return sentence.mark == "SUPPORTED" and statement is not None and statement.verdict == "supported"

    def cite(self, citation: Citation, quotes: Sequence[Quote]) -> Cite:
        text = f"{citation.source}, p. {citation.page}" if citation.page else str(citation.source)
        if (source := self.sources.get(citation.source)) is None:
            return Cite(citation.source, text)
        own = (quote for quote in quotes if quote.source == source.number and citation.page in (0, quote.page))
        excerpts = tuple(excerpt_of(quote, source) for quote in own)
        return Cite(source.number, text, excerpts, excerpts[0].link if excerpts else web_link(source.page.url))
