"""Checking claims against the evidence that comes with them, and listing what a report cites."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from engine.gates.pairs import read_pairs
from engine.report.files import read_report_file
from engine.report.parse import parse
from engine.report.tree import Block, cited_sources
from engine.settings.options import load_options
from engine.support import check_support
from engine.text.evidence import Case, Evidence, Support
from store.records.options import Options

__all__ = ["Case", "Evidence", "read_pairs"]


def check_claims(cases: Sequence[Case], judging: Options | None = None) -> list[Support]:
    """The rules' verdicts. With `judging`, its judge decides those that are unclear."""
    results = {case: check_support(case) for case in cases}
    if judging:
        from engine.analysts.registry import judge_alone

        unclear = [case for case, result in results.items() if result.verdict == "unclear"]
        for case, judgment in zip(unclear, asyncio.run(judge_alone(unclear, judging)), strict=True):
            if judgment:
                results[case] = Support(judgment.verdict, f"{judgment.judge}: {judgment.reason}")
    return [results[case] for case in cases]


def blocks_citing(path: Path) -> dict[int, list[Block]]:
    """By source number, the blocks of a report file that cite it."""
    blocks = parse(read_report_file(path, load_options(model="none").limits.report_bytes))
    by_source: dict[int, list[Block]] = {number: [] for number in cited_sources(blocks)}
    for block in blocks:
        for number in cited_sources([block]):
            by_source[number].append(block)
    return by_source
