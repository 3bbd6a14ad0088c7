"""What the rules make of a statement that the editor has left alone."""

from collections.abc import Sequence

from engine.analysts.editing import Edit, NewWording, ReportLine, as_quotation, is_no_code
from engine.gates.independence import independent
from engine.gates.statements import headers_of
from engine.gates.verdicts import by_rules, evidence_of
from engine.report.tree import Block, walk
from engine.support import clash
from engine.text.evidence import Case
from engine.text.words import share_of
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote

SAME_WORDS = 0.6  # The share of a statement's words that a quote must have to take its place.
MAINLY_ABOUT = 0.3  # The share of a quote's words that a statement on the same matter has.


def is_close(statement: str, quote: str) -> bool:
    """Whether a quote is on the statement's matter. A long one may have its words and be about something else."""
    return share_of(statement, quote) >= SAME_WORDS and share_of(quote, statement) >= MAINLY_ABOUT


class Defaults:
    def __init__(self, blocks: Sequence[Block], dossier: Dossier, found: Sequence[Quote]) -> None:
        self.blocks, self.dossier, self.found = blocks, dossier, found
        self.sentences = dict(walk(blocks))

    def edit_for(self, line: ReportLine) -> Edit | None:
        statement, place = line.statement, line.statement.place
        if not statement.citations:
            return None
        if statement.label in INFERRED:
            return Edit(place, "correct", None) if line.trouble else None
        confirming = [quote for quote in self.found if quote not in line.quotes and self.supports(line, [quote])]
        if not line.trouble:
            others = [quote for quote in confirming if self.is_independent(quote, line.quotes)]
            return self.recited(line, (*line.quotes, others[0])) if others else None
        if line.quotes and self.supports(line, line.quotes):
            return self.recited(line, line.quotes)
        if confirming:
            return self.recited(line, confirming[:2])
        close = (quote for quote in (*line.quotes, *self.found) if is_close(statement.text, quote.text))
        instead = next((quote for quote in (*line.successors, *close) if is_no_code(quote, self.dossier)), None)
        return Edit(place, "correct", as_quotation(instead, self.dossier) if instead else None)

    def recited(self, line: ReportLine, quotes: Sequence[Quote]) -> Edit:
        """The edit that cites a statement to new quotes. A quotation that none of them has is replaced by one."""
        place = line.statement.place
        markup, words = self.sentences[place].markup, line.statement.text.strip("“”")
        is_quotation = words != line.statement.text or self.blocks[place[0]].kind == "quote"
        if is_quotation and not any(
            words in " ".join(evidence_of(quote, self.dossier).quote.split()) for quote in quotes
        ):
            return Edit(place, "reword", as_quotation(quotes[-1], self.dossier))
        return Edit(place, "reword", NewWording(markup, tuple(quotes)))

    def supports(self, line: ReportLine, quotes: Sequence[Quote]) -> bool:
        block, evidence = self.blocks[line.statement.place[0]], tuple(evidence_of(q, self.dossier) for q in quotes)
        fixed = self.dossier.plan.phrases.values()
        headers = headers_of(block, line.statement.place) if block.kind == "table" else []
        named = tuple(header for header in headers if header and header not in fixed)
        return any(by_rules(Case(line.statement.text, evidence, each)).verdict == "supported" for each in {named, ()})

    def is_independent(self, quote: Quote, others: Sequence[Quote]) -> bool:
        sources = self.dossier.sources
        return all(independent(sources[quote.source], sources[o.source], (quote.text, o.text)) for o in others)

    def clashes(self, lines: Sequence[ReportLine]) -> list[tuple[Quote, Quote]]:
        """Pairs each quote that the report keeps with any new one, from another source, that contradicts it."""
        kept = dict.fromkeys(quote for line in lines if not line.trouble for quote in line.quotes)
        return [
            (old, new)
            for old in kept
            for new in self.found
            if old.source != new.source and clash(evidence_of(old, self.dossier), evidence_of(new, self.dossier))
        ]
