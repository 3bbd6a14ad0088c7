"""The gates, on a file that the user may have edited."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from engine.analysts.judges import judge_alone
from engine.gates.check import run_gates
from engine.gates.evidence import Case
from engine.report.files import read_report_file
from engine.report.parse import parse
from engine.settings import load_options
from engine.stages.gate import judge_open_cases
from engine.stages.versions import origin_of
from store.database import Database
from store.dossiers import save_dossier
from store.records.report import Check, Judgment


def check_file(
    db: Database,
    path: Path,
    run_name: str | None,
    *,
    judge: str = "none",
    model: str | None = None,
    reader_model: str | None = None,
) -> Check:
    markdown = read_report_file(path, load_options(model="none").limits.report_bytes)
    dossier, report = origin_of(db, path, markdown, run_name)
    if judge != "none":
        used = dossier.run.options
        if model is None and used.model != "none":
            model, reader_model = used.model, reader_model or used.reader_model
        options = load_options(model=model, reader_model=reader_model, judge=judge)

        async def decide(cases: Sequence[Case]) -> list[Judgment | None]:
            return await judge_alone(cases, options)

        judged = asyncio.run(judge_open_cases(parse(markdown), dossier, decide, again=True))
        save_dossier(db, judged, dossier)
        dossier = judged
    return run_gates(markdown, dossier, report.frame)
