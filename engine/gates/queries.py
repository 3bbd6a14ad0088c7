"""Runs each cited query again, on the stored tables that it names."""

from collections.abc import Iterator, Sequence

from engine.derived.queried import gives_the_same, is_query
from engine.gates.verdicts import Ruling
from store.records.dossier import Dossier
from store.records.report import Finding


def wrong_results(rulings: Sequence[Ruling], dossier: Dossier) -> Iterator[Finding]:
    cited = {quote.source for ruling in rulings for quote in ruling.statement.quotes}
    pages = [source.page for source in dossier.sources.values()]
    for number, source in dossier.sources.items():
        if number in cited and is_query(source.page):
            if (same := gives_the_same(source.page, pages)) is None:  # As in a bundle, which holds only what is cited.
                yield Finding("warn", f"The query of source {number} was not run again, as its tables are not here")
            elif not same:
                yield Finding("fail", f"The query of source {number} does not give the result that is stored")
