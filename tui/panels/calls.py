"""The Calls panel, which lists a run's calls to models."""

import contextlib
from collections.abc import Hashable

import msgspec
from textual.content import Content

from engine.api.views import Prompt, Reply
from store.journal import Call, model_calls
from store.records.base import Record, to_json
from store.records.report import Stats
from tui.dialogs.text import TextDialog
from tui.formatting import BAD, BUSY, MUTED, dotted, line, money, thousands
from tui.panels.base import Panel
from tui.text import count
from tui.watcher import RunWatcher
from tui.widgets.table import Column, Table


class ModelRequest(Record, frozen=True):
    model: str
    prompt: Prompt


class CallsPanel(Table[Call], Panel):
    """Every call to a model. Enter shows the prompt as it was sent and the reply as it came. Until a call is
    settled, its tokens and cost are those reserved for it."""

    NAME = "Calls"
    FOLLOWS_END = True
    COLUMNS = (
        Column("Step", 12, order=lambda call: call.id),
        Column("Task", order=lambda call: call.label),
        Column("In", 6, right=True, order=lambda call: -call.input_tokens),
        Column("Out", 6, right=True, order=lambda call: -call.output_tokens),
        Column("Cost", 8, right=True, order=lambda call: -(call.cost or 0)),
        Column("Time", 9, right=True, order=lambda call: -call.seconds),
    )

    def __init__(self) -> None:
        super().__init__("No model has been called.")
        self.loaded_for: Stats | None = None
        self.live = False

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        return bool(watcher.stats.model_calls)

    def show(self, watcher: RunWatcher) -> None:
        self.live = watcher.run.status == "running"
        if (stats := msgspec.structs.replace(watcher.stats, seconds=0)) != self.loaded_for:
            self.loaded_for = stats
            self.fill(model_calls(watcher.db, watcher.run.id))
            self.set_footer(line(dotted(count(stats.model_calls, "call"), money(stats.cost))))

    def key(self, item: Call) -> Hashable:
        return item.id

    def cells(self, item: Call) -> list[Content]:
        if not item.settled:
            time = line("in flight", BUSY) if self.live else line("cut off", MUTED)
        else:
            time = line("failed", BAD) if item.error else line(f"{item.seconds:.1f} s")
        figures = (
            thousands(item.input_tokens),
            thousands(item.output_tokens),
            "?" if item.cost is None else money(item.cost),
        )
        return [
            line(item.step.removeprefix("1: "), MUTED),
            line(item.label),
            *(line(n, "" if item.settled else MUTED) for n in figures),
            time,
        ]

    def on_table_chosen(self, message: Table.Chosen) -> None:
        message.stop()
        self.app.push_screen(TextDialog(f"Model call: {message.item.label}", call_parts(message.item)))


def call_parts(call: Call) -> dict[str, str]:
    request = msgspec.json.decode(call.request, type=ModelRequest)
    prompt = request.prompt
    tokens = f"{call.input_tokens:,} tokens in, {call.output_tokens:,} out"
    return {
        "Call": dotted(request.model, f"{prompt.effort} effort", tokens, money(call.cost), f"{call.seconds:.1f} s"),
        "Error": call.error or "",
        "Reply": indented(msgspec.json.decode(call.result, type=Reply).text) if call.result else "",
        "System prompt": prompt.system,
        "Earlier turns": "\n\n".join(prompt.earlier or ()),
        "Prompt": prompt.user,
        "Schema": indented(to_json(prompt.schema)) if prompt.schema else "",
    }


def indented(text: str) -> str:
    with contextlib.suppress(msgspec.DecodeError):
        return msgspec.json.format(text)
    return text
