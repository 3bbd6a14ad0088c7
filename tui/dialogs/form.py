"""A dialog of labelled fields. It stays open, with all that was typed, until its values are accepted."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Label, Static

from tui.dialogs.base import Dialog
from tui.formatting import BAD, MUTED, dotted, line
from tui.text import printable
from tui.threads import EXPECTED_ERRORS, background
from tui.widgets.bars import KeyBar
from tui.widgets.choice import ChoiceField
from tui.widgets.completion import PathSuggester, complete_path
from tui.widgets.fields import LineField, TextField

T = TypeVar("T")
Values = dict[str, str]
MOST_NAMES = 40


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    value: str = ""
    hint: str = ""  # Shown while it has the focus.
    kind: Literal["line", "text", "secret"] = "line"
    choices: Sequence[str] = ()
    empty: str = ""  # What no value means.
    path: bool = False  # Tab completes the name of a file or a folder.

    def widget(self) -> ChoiceField | TextField | LineField:
        if self.choices:
            return ChoiceField(self.choices, self.value, self.empty, id=self.name)
        if self.kind == "text":
            return TextField(self.value, placeholder=self.empty, id=self.name)
        return LineField(
            printable(self.value),
            self.empty,
            password=self.kind == "secret",
            suggester=PathSuggester() if self.path else None,
            select_on_focus=False,
            id=self.name,
            compact=True,
        )


class FieldError(Exception):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem)
        self.name = name


class FieldList(VerticalScroll, can_focus=False, inherit_bindings=False):
    BINDINGS = [Binding("up", "app.focus_previous", show=False), Binding("down", "app.focus_next", show=False)]

    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__()
        self.fields = {field.name: field for field in fields}
        self.inputs = {field.name: field.widget() for field in fields}

    def compose(self) -> ComposeResult:
        width = max(len(field.label) for field in self.fields.values())
        for field in self.fields.values():
            with Horizontal(classes="field"):
                if width:
                    yield Label(Content(field.label.ljust(width + 2)))
                yield self.inputs[field.name]

    @property
    def values(self) -> Values:
        return {name: widget.value.strip() for name, widget in self.inputs.items()}

    def hint(self, widget: Widget) -> Content:
        return line(self.fields[widget.id].hint, MUTED) if widget.id in self.fields else Content()


class Form(Dialog[T | None]):
    """Asks for the fields. `accept` turns their values into the result, or raises an error, which is shown."""

    BINDINGS = [
        Binding("enter", "submit", "accept", priority=True),
        Binding("escape", "dismiss(None)", "cancel"),
        Binding("tab", "complete", "complete"),
        Binding("tab", "next_field", "next field"),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        accept: Callable[[Values], Awaitable[T | None]],
        *,
        about: str = "",
        focus: str = "",
    ) -> None:
        self.fields, self.hint = FieldList(fields), Static(id="hint")
        super().__init__(title, self.fields, about=about, foot=Vertical(self.hint, KeyBar(), classes="foot"))
        self.accept, self.accepting = accept, False
        self.first = focus or fields[0].name

    def on_mount(self) -> None:
        self.set_focus(self.fields.inputs[self.first])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "complete":
            return any(self.fields.inputs[name].has_focus for name, field in self.fields.fields.items() if field.path)
        if action == "next_field":
            return len(self.fields.fields) > 1
        return not (self.accepting and action in ("submit", "dismiss"))

    def action_complete(self) -> None:
        """Completes the path before the cursor, and lists the names that it may become. Otherwise it moves on."""
        if not isinstance(field := self.focused, LineField | TextField):
            return
        ending, names = complete_path(field.before_cursor)
        field.insert_text_at_cursor(ending)
        if len(names) > 1:
            self.hint.update(line(dotted(*names[:MOST_NAMES]), MUTED))
        elif ending:
            self.hint.update(self.fields.hint(field))
        else:
            self.focus_next()

    def action_next_field(self) -> None:
        self.focus_next()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.hint.update(self.fields.hint(event.widget))

    @background
    async def action_submit(self) -> None:
        self.accepting = True
        self.hint.update(line("Working…", MUTED))
        try:
            self.dismiss(await self.accept(self.fields.values))
        except (FieldError, *EXPECTED_ERRORS) as error:
            if isinstance(error, FieldError):
                self.set_focus(self.fields.inputs[error.name])
            self.call_after_refresh(self.hint.update, line(f"✗ {error}", BAD))
        finally:
            self.accepting = False
