from pathlib import Path
from typing import Any

import click

from store.records.report import Report
from tui.commands._after import work_to_statements
from tui.commands._options import allow_net_option, cap_options, judge_option, model_options, out_option, request_from
from tui.commands._runs import check_lines, database
from tui.commands._working import Mode, follow_run, mode_options


@click.command("audit")
@click.argument("file", type=click.Path(path_type=Path))
@model_options
@judge_option
@allow_net_option
@cap_options
@out_option
@mode_options
def command(file: Path, as_json: bool, plain: bool, detach: bool, **flags: Any) -> int:
    """Check anyone's report against the pages that it cites. Exits 1 if a statement is unsupported."""
    from engine.api.auditing import start_audit

    mode, db = Mode(as_json, plain, detach), database()
    brief, options = request_from("", flags)
    run = start_audit(db, file, options, max_cost=brief.max_cost, max_tokens=brief.max_tokens)

    def lines(report: Report) -> list[str]:
        return [
            *check_lines(report.check),
            f"Marked up: {report.path}",
            f"See it in the lens: `footnote open {run.id}`",
        ]

    return follow_run(db, run, mode) if mode.in_app or detach else work_to_statements(db, run, mode, lines)
