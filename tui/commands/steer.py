from typing import Any

import click

from store.records.orders import CorrectBrief, Order, Reframe, Steer, WriteNow
from store.runs import find_run
from tui.commands._options import given, source_option, steerable_options
from tui.commands._runs import database, run_argument
from tui.commands._working import Mode, follow_run, mode_options


@click.command("steer")
@run_argument
@click.argument("text", default="")
@source_option
@steerable_options
@click.option("--reframe", is_flag=True, help="TEXT is the question as it should have been read. The sources stay.")
@click.option("--write-now", is_flag=True, help="Stop researching and write up what there is.")
@mode_options
def command(
    name: str,
    text: str,
    sources: tuple[str, ...],
    reframe: bool,
    write_now: bool,
    as_json: bool,
    plain: bool,
    detach: bool,
    **fields: Any,
) -> int:
    """Give a run a note or a source, or change its brief."""
    from msgspec.structs import replace

    from engine.api.runs import send

    db = database()
    run = find_run(db, name)
    fields = given(fields)
    orders: list[Order] = [CorrectBrief(replace(run.brief, **fields), tuple(fields))] if fields else []
    if reframe:
        orders += [Reframe(text), *([Steer("", sources)] if sources else [])]
    elif text or sources or not (orders or write_now):
        orders.append(Steer(text, sources))
    if write_now:
        orders.append(WriteNow())
    mode = Mode(as_json, plain, detach)
    return follow_run(db, send(db, run.id, *orders, attended=mode.attendance), mode)
