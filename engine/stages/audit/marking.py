"""The audited text with a verdict after each statement, under a list of what is wrong with it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from urllib.parse import quote

from msgspec.structs import replace

from engine.gates.claims import shorten
from engine.report.inline import inert
from engine.report.markdown import render
from engine.report.markers import MARKS
from engine.report.parse import parse
from engine.report.phrases import phrase, said
from engine.report.sources import run_stamp
from engine.report.tree import Block, Citation, Place, Row, Sentence, edit, heading, item_list, paragraph, table, walk
from store.records.audit import Reference
from store.records.dossier import Dossier
from store.records.plan import Plan
from store.records.report import Check, Finding, GateResult, Statement

RULE = Block("rule", (Row(()),))


def marked_up(
    blocks: Sequence[Block],
    statements: Sequence[Statement],
    references: Sequence[Reference],
    unread: Mapping[int, str],
    dossier: Dossier,
    *,
    version: int,
    has_lines: bool,
) -> tuple[str, list[Statement]]:
    """The text with its verdicts, and the statements with their places in it and, if they had none, their lines."""
    plan, by_place = dossier.plan, {statement.place: statement for statement in statements}

    def mark(place: Place, sentence: Sentence) -> list[Sentence]:
        markup = inert(sentence.markup) or "…"
        if (statement := by_place.get(place)) is None:
            return [Sentence(markup, () if sentence.borrows else sentence.citations)]
        return [Sentence(markup, tuple(map(Citation, statement.citations)), mark=statement.verdict.upper())]

    text = [changed(b, raw="") if any(row.language for row in b.rows) else b for b in edit(blocks, mark)]
    closing = [paragraph([said(plan, "audit_stamp", date=plan.today, run=run_stamp(dossier.run.id, version))])]
    if references:
        closing[:0] = heading(2, phrase(plan, "sources")), reference_table(plan, references, unread, dossier)
    for _ in range(1 if has_lines else 2):  # The list at the top names lines, and moves them by its own length.
        markdown = render([*findings(statements, plan), RULE, *text, RULE, *closing])
        places = [(place, sentence.line) for place, sentence in walk(parse(markdown)) if sentence.mark]
        places += [((0, 0, 0, 0), 0)] * (len(statements) - len(places))
        statements = [
            replace(statement, place=place, line=statement.line if has_lines else line)
            for statement, (place, line) in zip(statements, places, strict=False)
        ]
    return markdown, list(statements)


def findings(statements: Sequence[Statement], plan: Plan) -> list[Block]:
    counts = Counter(statement.verdict.upper() for statement in statements)
    key = [[Sentence(f"`[{mark}]` {counts[mark]}: {said(plan, f'audit_{mark}').markup}")] for mark in MARKS]
    blocks = [heading(1, plan.title), item_list(key)]
    if faults := [statement for statement in statements if statement.verdict == "unsupported"]:
        blocks += [
            heading(2, phrase(plan, "audit_faults")),
            Block("list", tuple(row for each in faults for row in fault_rows(each, plan))),
        ]
    return blocks


def fault_rows(fault: Statement, plan: Plan) -> list[Row]:
    lines = [
        fault.reason,
        *(phrase(plan, "audit_closest", number=q.source, quote=q.text[:600]) for q in fault.quotes[:2]),
    ]
    opening = said(plan, "audit_line", line=fault.line, statement=fault.text)
    return [Row(((opening,),), "- "), *(Row(((Sentence.of(line),),), "  - ") for line in lines)]


def reference_table(plan: Plan, references: Sequence[Reference], unread: Mapping[int, str], dossier: Dossier) -> Block:
    rows = []
    for each in references:
        source = dossier.sources.get(each.number)
        link = Sentence(f"<{quote(each.url, safe=':/?#@!$&()*+,;=%~')}>") if source else Sentence.of(each.url)
        state = unread.get(each.number) or phrase(plan, "audit_not_cited")
        if source:
            state = f"{source.accessed} ({source.page.via})" if source.page.via else source.accessed
        texts = (str(each.number), source.page.title if source else each.title, state)
        number, title, accessed = ([Sentence.of(text)] for text in texts)
        rows.append([number, title, [link], accessed])
    return table(["#", phrase(plan, "title"), "URL", phrase(plan, "accessed")], rows)


def audit_check(statements: Sequence[Statement], unread: Mapping[int, str]) -> Check:
    """The audit as gate results. Only an unsupported statement fails; what could not be checked warns."""
    counts = Counter(statement.verdict for statement in statements)
    uncited = [] if any(s.citations for s in statements) else [Finding("warn", "No citation was found in the report")]
    unreachable = [Finding("warn", f"[{number}] {reason}") for number, reason in sorted(unread.items())]
    claims = [
        *(
            Finding("fail", f"“{shorten(s.text)}” is unsupported: {s.reason}", s.line)
            for s in statements
            if s.verdict == "unsupported"
        ),
        *(
            Finding("warn", f"{counts[verdict]} of {len(statements)} statements: {verdict}")
            for verdict in ("unclear", "unreachable", "uncited")
            if counts[verdict]
        ),
    ]
    results = (GateResult("structure", tuple(uncited)), GateResult("citations", tuple(unreachable)))
    return Check((*results, GateResult("claims", tuple(claims))), tuple(statements))
