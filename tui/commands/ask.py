from typing import Any

import click

from store.collections import run_or_collection
from store.records.report import Report
from store.records.run import Run
from tui.commands._after import options_for, work_to_statements
from tui.commands._options import cap_options, judge_option, model_options, out_option, request_from
from tui.commands._output import json_option
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode


@click.command("ask")
@run_argument
@click.argument("text")
@model_options
@judge_option
@cap_options
@out_option
@json_option
def command(name: str, text: str, as_json: bool, **flags: Any) -> int:
    """Answer from stored sources alone. RUN may be a collection, or `all`. A further question follows up the last."""
    from msgspec.structs import replace

    from engine.api.asking import start_ask
    from engine.api.views import first_section, gap_topic, render
    from store.dossiers import load_dossier

    db = database()
    about = None if name == "all" else run_or_collection(db, name)
    options = options_for(about, flags) if isinstance(about, Run) else request_from(text, flags)[1]
    caps = {name: flags[name] for name in ("max_cost", "max_tokens")}
    run = start_ask(db, text, about, replace(options, out=flags["out"] or ""), **caps)

    def answer(report: Report) -> str:
        return render(first_section(report)).strip()

    def lines(report: Report) -> list[str]:
        dossier = load_dossier(db, run)
        assert dossier is not None
        cited = sorted({number for statement in report.check.statements for number in statement.citations})
        pages = [f"[{n}] {dossier.sources[n].page.title} <{dossier.sources[n].page.url}>" for n in cited]
        gaps = [f"Not in these sources: {gap_topic(gap)}" for gap in dossier.analysis.gaps]
        unread = sum(survey.unread_count for survey in dossier.folders)
        gaps += [f"Not read in full: {unread}. `footnote collection show {run.collection}` lists them."] * bool(unread)
        return [answer(report), "", *gaps, *pages, f"See it in the lens: `footnote open {run.id}`"]

    return work_to_statements(
        db, run, Mode(as_json), lines, lambda report: {"parent": run.parent, "answer": answer(report)}
    )
