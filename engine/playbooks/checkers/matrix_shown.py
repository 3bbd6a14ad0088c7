"""The matrix in the report, and as a file."""

from collections.abc import Callable

from engine.playbooks.checkers.base import quotes_of
from engine.playbooks.checkers.matrix import is_users_report, numbers_of, origins, read_in, searched_in, separates
from engine.playbooks.exhibit_writer import Cell, ExhibitWriter
from engine.report.inline import one_line
from engine.report.phrases import listed
from engine.report.remarks import as_given, as_note
from engine.report.tree import Block, heading, item_list, paragraph, table
from engine.text.words import fold
from store.records.dossier import Dossier
from store.records.matrix import Channel, Matrix, MatrixRow

BEST_FIRST = ("leading", "possible", "untested", "unlikely")
MOVES = ("if_false", "if_misleading", "if_partial", "if_dependent", "if_planted")


def key_of(group: str, value: str) -> str:
    return f"{group}_{value.replace(' ', '_')}"


def standings(matrix: Matrix, writer: ExhibitWriter) -> list[Block]:
    by_number = {each.hypothesis: each for each in matrix.standings}
    rows = []
    ranks = {number: BEST_FIRST.index(each.standing) for number, each in by_number.items()}
    numbered = enumerate(writer.plan.hypotheses, 1)
    for number, hypothesis in sorted(numbered, key=lambda each: ranks.get(each[0], BEST_FIRST.index("untested"))):
        each = by_number.get(number)
        standing = writer.words(key_of("standing", each.standing if each else "untested"))
        if each and each.subjective_percent:
            standing = writer.words("subjective", standing=standing, percent=each.subjective_percent)
        why = writer.inference(each.text, each.premises) if each else []
        rows.append(
            [
                writer.fixed(f"H{number}"),
                writer.fixed(as_given(hypothesis, writer.dossier)),
                writer.fixed(standing),
                why,
            ]
        )
    field = [
        *writer.said("exclusive" if matrix.exclusive else "not_exclusive"),
        *writer.said("exhaustive" if matrix.exhaustive else "not_exhaustive"),
    ]
    return [table(["#", *map(writer.words, ("hypothesis", "standing", "why"))], rows), paragraph(field)]


def judgment(matrix: Matrix, writer: ExhibitWriter) -> list[Block]:
    confidence = writer.words(f"confidence_{matrix.confidence}")
    parts = [
        (writer.words("judgment"), writer.inference(matrix.judgment, matrix.premises)),
        (writer.words("confidence"), writer.fixed(f"{confidence} {writer.remark(matrix.confidence_because)}")),
        (writer.words("cost_of_error"), writer.note(matrix.cost_of_error)),
        (writer.words("would_separate"), writer.note(matrix.would_separate)),
    ]
    actions = [cell for each in matrix.actions if (cell := writer.inference(each.text, each.premises))]
    return [writer.card(parts), *([heading(3, writer.words("actions")), item_list(actions)] if actions else [])]


def proposition(row: MatrixRow, writer: ExhibitWriter) -> Cell:
    if not row.claims:
        return writer.note(row.proposition)
    state = writer.inference if row.kind in ("argument", "assumption") else writer.fact
    return [*state(row.proposition, row.claims), *writer.note(row.qualifiers)]


def grid(matrix: Matrix, writer: ExhibitWriter) -> list[Block]:
    numbers = numbers_of(writer.dossier)
    rows = [
        [
            writer.fixed(f"E{row.row}"),
            proposition(row, writer),
            writer.said("kind_told" if is_users_report(row, writer.dossier) else key_of("kind", row.kind)),
            *(writer.said(key_of("rating", cell.rating)) if (cell := row.cell(n)) else [] for n in numbers),
        ]
        for row in matrix.rows
    ]
    groups = (
        [row for row in matrix.rows if row.claims and fold(row.origin) == o]
        for o in sorted(origins(matrix, writer.dossier))
    )
    shared = [names(group) for group in groups if len(group) > 1]
    idle = [row for row in matrix.rows if not separates(row)]
    notes = [
        writer.said("matrix_reading"),
        writer.said("one_origin", rows=listed(writer.plan, shared)) if shared else [],
        writer.said("not_diagnostic", rows=names(idle)) if idle else [],
    ]
    headers = ["#", writer.words("evidence"), writer.words("kind"), *(f"H{number}" for number in numbers)]
    return [table(headers, rows), item_list(notes)]


def names(rows: list[MatrixRow]) -> str:
    return ", ".join(f"E{row.row}" for row in rows)


def linchpins(matrix: Matrix, writer: ExhibitWriter) -> list[Block]:
    rows = [[writer.said(move), *(writer.note(getattr(pin, move)) for pin in matrix.linchpins)] for move in MOVES]
    return [table([writer.words("linchpin"), *(f"E{pin.row}" for pin in matrix.linchpins)], rows)]


def channels(matrix: Matrix, writer: ExhibitWriter) -> list[Block]:
    def looked(channel: Channel) -> Cell:
        if source := read_in(channel, writer.dossier):
            return writer.said("channel_read", title=one_line(source.page.title)[:80])
        if providers := searched_in(channel, writer.dossier):
            return writer.said("channel_searched", query=as_note(channel.query), providers=", ".join(providers))
        return writer.said("not_searched" if channel.published else "channel_closed")

    rows = [
        [writer.fixed(f"H{each.hypothesis}"), writer.note(channel.where), looked(channel)]
        for each in matrix.standings
        for channel in each.channels
    ]
    return [
        heading(3, writer.words("channels")),
        table(["#", writer.words("would_show"), writer.words("searched")], rows),
    ]


PARTS: dict[str, Callable[[Matrix, ExhibitWriter], list[Block]]] = {
    "judgment": judgment,
    "standings": standings,
    "rows": grid,
    "linchpins": linchpins,
    "channels": channels,
}


def as_yaml(matrix: Matrix, dossier: Dossier, stamp: str) -> bytes:
    import yaml

    def row_entry(row: MatrixRow) -> dict[str, object]:
        sources = [
            {"number": q.source, "path": dossier.sources[q.source].page.url, "quote": q.text}
            for q in quotes_of(row.claims, dossier)
        ]
        sources = [{"path": "the brief"}] if is_users_report(row, dossier) else sources
        given = {"qualifiers": row.qualifiers, "reasoning": row.reasoning, "search": row.query, "origin": row.origin}
        return {
            "id": f"E{row.row}",
            "kind": row.kind,
            "proposition": row.proposition,
            **{key: text for key, text in given.items() if text},
            "sources": sources,
            "cells": {f"H{cell.hypothesis}": {"rating": cell.rating, "reason": cell.reason} for cell in row.cells},
        }

    def channel_entry(channel: Channel) -> dict[str, object]:
        providers, source = searched_in(channel, dossier), read_in(channel, dossier)
        search = {"search": channel.query, "providers": providers} if providers else {"search": None}
        return {"where": channel.where, **search, **({"source": source.number} if source else {})}

    def hypothesis_entry(number: int, text: str) -> dict[str, object]:
        entry: dict[str, object] = {"id": f"H{number}", "text": text}
        for each in (each for each in matrix.standings if each.hypothesis == number):
            looked = [channel_entry(channel) for channel in each.channels]
            entry |= {"standing": each.standing, "subjective_percent": each.subjective_percent or None}
            entry |= {"why": each.text, "channels": looked}
        return entry

    document = {
        "run": stamp,
        "question": dossier.plan.question,
        "cut_off": str(dossier.plan.today),
        "exclusive": matrix.exclusive,
        "exhaustive": matrix.exhaustive,
        "hypotheses": [hypothesis_entry(n, text) for n, text in enumerate(dossier.plan.hypotheses, 1)],
        "rows": [row_entry(row) for row in matrix.rows],
        "linchpins": [{"row": f"E{pin.row}"} | {m: getattr(pin, m) for m in MOVES} for pin in matrix.linchpins],
        "judgment": matrix.judgment,
        "confidence": {"level": matrix.confidence, "because": matrix.confidence_because},
        "cost_of_error": matrix.cost_of_error,
        "would_separate": matrix.would_separate,
        "actions": [each.text for each in matrix.actions],
    }
    note = (
        "# The analysis's workings. Quotes are verbatim; the rest is a model's judgment, which no gate has checked.\n"
    )
    return (note + yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=110)).encode()
