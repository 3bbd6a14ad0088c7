"""The structural checker of a matrix of competing hypotheses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec.structs import replace

from engine.derived.inputs import users_words
from engine.playbooks.checkers.base import copies, is_tally, quotes_of, with_copies_as_one
from engine.playbooks.checkers.transfers import Transfers
from engine.text.words import fold, terms
from store.records.analysis import Conclusion
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.matrix import Action, Channel, Matrix, MatrixRow, Standing

QUOTED = ("observation", "reported claim", "base rate", "analogy")
TOLD_SHARE = 0.7  # Of a row's terms that must be the user's own, for it to count as their report.
FOR = ("expected", "compatible")
TALLIES = (FOR, FOR[:1], (*FOR, "unknown", "not applicable"))  # The ways to count the rows that a hypothesis survives.


def numbers_of(dossier: Dossier) -> list[int]:
    return list(range(1, len(dossier.plan.hypotheses) + 1))


def faults(matrix: Matrix, dossier: Dossier) -> Iterator[str]:
    hypotheses, rows = numbers_of(dossier), [row.row for row in matrix.rows]
    if len(hypotheses) < 2:
        yield "there must be two hypotheses or more"
    if not rows or len(set(rows)) < len(rows):
        yield "it needs rows, each with a number of its own"
    for row in matrix.rows:
        yield from (f"E{row.row} {fault}" for fault in row_faults(row, matrix, dossier))
    for one, other in copies(matrix.rows, dossier):
        yield f"E{one.row} and E{other.row} rest on copies of one text, so they must have one origin"
    if not matrix.linchpins:
        yield "it names no linchpin"
    for pin in matrix.linchpins:
        moves = (pin.if_false, pin.if_misleading, pin.if_partial, pin.if_dependent, pin.if_planted)
        if pin.row not in rows or not all(map(str.strip, moves)):
            yield f"the linchpin E{pin.row} must be a row, and say how the judgment moves in each of the five ways"
    for number in hypotheses:
        standings = [each for each in matrix.standings if each.hypothesis == number]
        if len(standings) != 1 or not standings[0].channels:
            yield f"H{number} needs one standing, with the channels where it would show"
    if not matrix.judgment.strip() or not quotes_of(matrix.premises, dossier):
        yield "the judgment needs its text, and claim ids as premises"
    if matrix.confidence == "high" and len(origins(matrix, dossier)) < 2:
        yield "confidence cannot be high on evidence of one origin"
    if is_counted(matrix):
        yield "a probability is made from a count of rows; judge it afresh, or give none"
    elif fault := incoherent(matrix):
        yield fault


def row_faults(row: MatrixRow, matrix: Matrix, dossier: Dossier) -> Iterator[str]:
    if not row.proposition.strip():
        yield "has no proposition"
    for number in numbers_of(dossier):
        cells = [cell for cell in row.cells if cell.hypothesis == number]
        if len(cells) != 1:
            yield f"needs one cell for H{number}"
        elif not cells[0].reason.strip():
            yield f"has no reason for H{number}"
    unsourced = row.kind in QUOTED and not row.claims and not is_users_report(row, dossier)
    if unsourced or any(id not in dossier.claims for id in row.claims):
        yield "has no source: it needs the ids of claims that were shown"
    if row.claims and not row.origin.strip():
        yield "names no origin"
    if row.kind not in QUOTED and not row.reasoning.strip():
        yield "has no reasoning"
    for number in dict.fromkeys(quote.source for quote in quotes_of(row.claims, dossier)):
        if not is_safe_link(dossier.sources[number].page.url, dossier.run.brief.sources):
            yield f"rests on S{number}, whose path is missing or unsafe"
    channels = (channel for each in matrix.standings for channel in each.channels if channel.query == row.query)
    if row.kind == "absent signal" and not any(searched_in(channel, dossier) for channel in channels):
        yield "counts an absence, but names no search that was made and could have found the signal"
    if not is_transferred(row, dossier):
        yield "brings in a historical case: that takes the kind analogy, and the claims of a transfer claim's mechanism"


def is_users_report(row: MatrixRow, dossier: Dossier) -> bool:
    """Whether a row is what the user reports, and so has the brief as its source."""
    said, told = set(terms(row.proposition)), terms(" ".join(users_words(dossier.run.brief)))
    return row.kind == "reported claim" and not row.claims and len(said.intersection(told)) >= TOLD_SHARE * len(said)


def is_safe_link(url: str, named: Sequence[str]) -> bool:
    """Whether a link is safe for a reader to follow: a plain address, or a file among those that the user named."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    steps = re.split(r"[/\\]", unquote(parts.path))
    if not url.isprintable() or ".." in steps or "@" in parts.netloc:
        return False
    if parts.scheme == "file":
        roots = (Path(name).as_uri() for name in named if Path(name).is_absolute())
        return any(url == root or url.startswith(root.rstrip("/") + "/") for root in roots)
    return bool(parts.netloc) if parts.scheme in ("http", "https") else parts.scheme in ("mcp", "pydoc")


def searched_in(channel: Channel, dossier: Dossier) -> list[str]:
    """The providers that answered a channel's search. A search of the web says nothing of an unpublished record."""
    made = (s for s in dossier.searches if s.made and fold(s.query.text) == fold(channel.query.strip()))
    providers = dict.fromkeys(name for search in made for name in search.providers)
    return [name for name in providers if (name != "files" if channel.published else name.startswith("mcp:"))]


def read_in(channel: Channel, dossier: Dossier) -> Source | None:
    source = dossier.sources.get(channel.source)
    return source if source and source.own and not source.distrusted else None


def is_transferred(row: MatrixRow, dossier: Dossier) -> bool:
    done = {}  # By playbook, the result of its step with transfer claims.
    for step, result in dossier.workings.results.items():
        with suppress(msgspec.ValidationError):
            done[step.partition("/")[0]] = msgspec.convert(result, Transfers)
    if row.kind == "analogy":
        return any(set(row.claims) <= set(claim.mechanism.claims) for each in done.values() for claim in each.claims)
    cases = {section.id for section in dossier.plan.sections if section.opened_by in done}
    return not any(dossier.claims[id].section in cases for id in row.claims if id in dossier.claims)


def origins(matrix: Matrix, dossier: Dossier) -> set[str]:
    return {fold(row.origin) for row in matrix.rows if quotes_of(row.claims, dossier)}


def separates(row: MatrixRow) -> bool:
    return len({cell.rating for cell in row.cells} - {"unknown"}) > 1


def is_counted(matrix: Matrix) -> bool:
    """Whether the probabilities come from counting rows: the text says so, or they are the counted shares."""
    texts = (matrix.judgment, matrix.confidence_because, *(each.text for each in matrix.standings))
    given = {each.hypothesis: each.subjective_percent for each in matrix.standings}
    if any(is_tally(text + (" probability" if any(given.values()) else "")) for text in texts):
        return True
    for ratings in TALLIES if len(set(given.values())) > 1 else ():
        counts = {n: sum(bool((c := row.cell(n)) and c.rating in ratings) for row in matrix.rows) for n in given}
        for whole in filter(None, (sum(counts.values()), len(matrix.rows))):
            if all(abs(100 * counts[n] / whole - percent) < 1 for n, percent in given.items()):
                return True
    return False


def incoherent(matrix: Matrix) -> str:
    given = [each.subjective_percent for each in matrix.standings]
    if not all(0 <= percent < 100 for percent in given):
        return "a subjective percentage is from 1 to 99, or 0 for none"
    if matrix.exclusive and sum(given) > 101:  # One point for rounding.
        return "hypotheses that exclude each other cannot have over 100% in all"
    return ""


def salvage(matrix: Matrix, dossier: Dossier) -> Matrix | None:
    rows = [row for row in {row.row: row for row in matrix.rows}.values() if not any(row_faults(row, matrix, dossier))]
    rows = with_copies_as_one(rows, dossier)
    lost = {id for row in matrix.rows for id in row.claims} - {id for row in rows for id in row.claims}
    if not rows or len(numbers_of(dossier)) < 2 or lost.intersection(matrix.premises) or is_tally(matrix.judgment):
        return None
    guessed = not (is_counted(matrix) or incoherent(matrix))
    standings = {
        each.hypothesis: replace(
            each,
            subjective_percent=each.subjective_percent * guessed,
            text="" if is_tally(each.text) or lost.intersection(each.premises) else each.text,
        )
        for each in matrix.standings
        if each.hypothesis in numbers_of(dossier)
    }
    matrix = replace(
        matrix,
        rows=tuple(rows),
        linchpins=tuple(pin for pin in matrix.linchpins if any(row.row == pin.row for row in rows)),
        standings=tuple(standings.values()),
        confidence_because="" if is_tally(matrix.confidence_because) else matrix.confidence_because,
    )
    lone = matrix.confidence == "high" and len(origins(matrix, dossier)) < 2
    return replace(matrix, confidence="moderate") if lone else matrix


def conclusions(matrix: Matrix, dossier: Dossier) -> Iterator[Conclusion]:
    yield Conclusion("a", matrix.judgment, matrix.premises, matrix.confidence)
    drawn: list[Action | Standing] = [*matrix.actions, *matrix.standings]
    yield from (Conclusion("a", each.text, each.premises, matrix.confidence) for each in drawn)
