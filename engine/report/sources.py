"""The Sources section and the line of statistics."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from msgspec.structs import asdict

from engine.report.markers import LABELS
from engine.report.phrases import phrase, said
from engine.report.provenance import OCR
from engine.report.tree import Block, Cell, Sentence, item_list, paragraph, table
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.plan import Plan
from store.records.report import Check, Stats

RUN_STAMP = re.compile(r"\b([0-9a-f]{12})-v(\d{1,6})\b")


def tier_counts(plan: Plan, sources: Sequence[Source]) -> Block:
    tiers = Counter(source.tier for source in sources)
    rating = "weak" if not tiers["primary"] else "healthy" if 2 * tiers["primary"] >= len(sources) else "acceptable"
    counts = {tier: tiers[tier] for tier in ("primary", "secondary", "tertiary")}
    return paragraph([said(plan, "tiers", rating=phrase(plan, rating), **counts)])


def source_row(plan: Plan, source: Source) -> list[Cell]:
    link = Sentence(f"<{quote(source.page.url, safe=':/?#@!$&()*+,;=%~')}>")
    texts = (str(source.number), source.page.title, phrase(plan, source.tier), source.accessed)
    number, title, tier, accessed = ((Sentence.of(text),) for text in texts)
    return [number, title, (link,), tier, accessed]


def source_table(plan: Plan, sources: Sequence[Source]) -> Block:
    headers = ["#", phrase(plan, "title"), "URL", phrase(plan, "quality"), phrase(plan, "accessed")]
    return table(headers, [source_row(plan, source) for source in sources])


def label_key(plan: Plan, sentences: Sequence[Sentence]) -> Block:
    """The key to the four labels, and to each other mark that the sentences use."""
    used = {mark for s in sentences for mark in (s.label, "UNCHECKED" * s.unchecked, *s.notes)}
    labels = [*LABELS[:4], *(mark for mark in ("PROPOSED", "UNCHECKED", OCR) if mark in used)]
    return item_list([[Sentence(f"`[{label}]` {said(plan, f'key_{label}').markup}")] for label in labels])


def run_stamp(run_id: str, version: int) -> str:
    """The stamp of a run and version, by which `check` finds the evidence of a moved or renamed file."""
    return f"{run_id}-v{version}"


def statistics_line(dossier: Dossier, cited: int, stats: Stats, check: Check, version: int) -> Block:
    plan = dossier.plan
    tally = check.tally
    counts = phrase(plan, "statement_counts", **asdict(tally) | {"open": tally.unconfirmed})
    notes, proposed = (
        phrase(plan, "count_notes", count=tally.notes),
        phrase(plan, "count_proposed", count=tally.proposed),
    )
    providers = sorted({provider for search in dossier.searches for provider in search.providers})
    line = said(
        plan,
        "statistics",
        duration=f"{int(stats.seconds) // 60}:{int(stats.seconds) % 60:02}",
        rounds=stats.rounds,
        queries=stats.queries,
        reads=stats.reads,
        sources=cited,
        providers=", ".join(providers) or "—",
        tokens=f"{stats.input_tokens + stats.output_tokens:,}",
        cost=phrase(plan, "unknown") if stats.cost is None else f"${stats.cost:.2f}",
        gates=", ".join(f"{gate} {status}" for gate, status in check.statuses.items()),
        statements=counts + notes * bool(tally.notes) + proposed * bool(tally.proposed),
        run=run_stamp(dossier.run.id, version),
    )
    return paragraph([line])
