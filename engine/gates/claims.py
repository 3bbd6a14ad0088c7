"""The claims gate: every quote is real, and every statement rests on one."""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from engine.gates.queries import wrong_results
from engine.gates.verdicts import Ruling
from engine.report.proposals import opens_proposal
from engine.report.tree import Block
from engine.text.words import word_count
from store.records.dossier import Dossier
from store.records.report import GREEN, Finding, Frame, GateResult
from store.records.rounds import CUT_SHORT

BROAD_ENOUGH = 5  # With fewer sources, a shortfall of breadth only warns.


def claims_gate(blocks: Sequence[Block], rulings: Sequence[Ruling], dossier: Dossier, frame: Frame) -> GateResult:
    # The first release passed, unmarked, some statements that now need a judge.
    excused = () if frame.strict else dossier.grounds
    findings = (
        *misquotes(rulings, dossier),
        *wrong_results(rulings, dossier),
        *(finding for ruling in rulings for finding in faults(ruling, excused)),
        *foreign_code(blocks, dossier),
        *shortfalls(rulings, dossier),
    )
    return GateResult("claims", findings)


def misquotes(rulings: Sequence[Ruling], dossier: Dossier) -> Iterator[Finding]:
    held = [claim.quotes for claim in dossier.claims.values()] + [ruling.statement.quotes for ruling in rulings]
    for quote in dict.fromkeys(quote for quotes in held for quote in quotes):
        source = dossier.sources.get(quote.source)
        if source is None or source.page.text[quote.start : quote.end] != quote.text:
            yield Finding("fail", f"The quote “{shorten(quote.text)}” is not in source {quote.source}")


def faults(ruling: Ruling, excused: Container[str]) -> Iterator[Finding]:
    statement = ruling.statement
    named = f"“{shorten(statement.text)}”"
    if statement.verdict not in GREEN:
        admitted = statement.verdict == "unclear" and (statement.unchecked or statement.text in excused)
        text = f"{named} is {'unchecked' if admitted else statement.verdict}: {statement.reason}"
        yield Finding("warn" if admitted else "fail", text, statement.line)
    elif statement.label == "VERIFIED" and not ruling.corroborated:
        text = f"{named} is labelled VERIFIED without two independent, dated sources"
        yield Finding("warn" if statement.text in excused and ruling.cases else "fail", text, statement.line)
    elif statement.citations and not statement.label:
        yield Finding("warn", f"{named} has no basis label", statement.line)
    elif statement.verdict == "supported" and (idle := set(statement.citations) - {q.source for q in statement.quotes}):
        yield Finding("warn", f"{named} also cites [{min(idle)}], which was not found to say it", statement.line)


def is_quoted_code(code: str, dossier: Dossier) -> bool:
    wanted = " ".join(code.split())
    return any(wanted in evenly_spaced(source.page.text) for source in dossier.sources.values())


@lru_cache(maxsize=256)
def evenly_spaced(text: str) -> str:
    return " ".join(text.split())


def foreign_code(blocks: Sequence[Block], dossier: Dossier) -> Iterator[Finding]:
    for block in blocks:
        proposed = any(opens_proposal(sentence, dossier.plan) for sentence in block.sentences[:1])
        for row in block.rows if block.kind != "front matter" and not proposed else ():
            if row.code and not is_quoted_code(row.code, dossier):
                yield Finding("warn", f"The code “{shorten(row.code)}” is in no stored source", block.lines[0] + 1)


def shortfalls(rulings: Sequence[Ruling], dossier: Dossier) -> Iterator[Finding]:
    run = dossier.run
    if run.kind != "research":
        return
    if not dossier.refuting_claims and not dossier.refuting_searches:
        tried = any(search.query.purpose == "refute" for search in dossier.searches)
        excused = tried or len(dossier.sources) < BROAD_ENOUGH or run.stop_reason in CUT_SHORT
        yield Finding("warn" if excused else "fail", "No evidence against the findings was sought")
    words = sum(word_count(ruling.statement.text) for ruling in rulings)
    least = run.options.method.least_words
    if words < least and not dossier.plan.one_fact and not run.brief.words:
        yield Finding("warn", f"The report has {words} words, fewer than {least}")


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 70 else text[:69] + "…"
