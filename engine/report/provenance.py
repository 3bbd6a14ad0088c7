"""What a reader must know of a quote's source at the place where it is cited: its date, and that it is a scan."""

from collections.abc import Iterable, Iterator

from store.records.analysis import Contradiction
from store.records.dossier import Dossier
from store.records.evidence import Page, Quote

OCR = "OCR"


def date_of(page: Page) -> str:
    return page.published or page.modified


def date_note(page: Page) -> str:
    return f"dated {date_of(page)[:10]}" if date_of(page) else "undated"


def overlaps(quote: Quote, others: Iterable[Quote]) -> bool:
    return any(map(quote.overlaps, others))


def later_first(one: Quote, other: Quote, dossier: Dossier) -> tuple[Quote, Quote]:
    first, second = (date_of(dossier.sources[quote.source].page) for quote in (one, other))
    return (other, one) if first and second > first else (one, other)


def sides_of(pair: Contradiction, dossier: Dossier) -> tuple[Quote, Quote]:
    return later_first(dossier.claims[pair.one].quotes[0], dossier.claims[pair.other].quotes[0], dossier)


def disputes(dossier: Dossier) -> Iterator[tuple[Quote, Quote]]:
    held = dossier.claims.keys()
    return (sides_of(pair, dossier) for pair in dossier.analysis.contradictions if held >= {pair.one, pair.other})


def notes_on(quotes: Iterable[Quote], dossier: Dossier, *, dated: bool) -> tuple[str, ...]:
    """The notes for a statement on these quotes. It is `dated` anyway if a source of another date differs."""
    disputed = [
        side
        for sides in disputes(dossier)
        if len({date_of(dossier.sources[side.source].page) for side in sides}) > 1
        for side in sides
    ]
    notes = []
    for quote in quotes:
        page = dossier.sources[quote.source].page
        notes += [date_note(page)] * (dated or overlaps(quote, disputed))
        notes += [OCR] * bool(page.ocr and (quote.page or 1) in page.ocr)
    return tuple(dict.fromkeys(notes))
