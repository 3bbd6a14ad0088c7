"""Hands text to the user's other programs."""

from pathlib import Path
from typing import Any

import click
from textual.app import App, SuspendNotSupported


def edit_text(app: App[Any], text: str) -> str | None:
    """Opens the text in $VISUAL or $EDITOR, and gives what the user saved, if anything."""
    return in_editor(app, text=text, extension=".md")


def edit_file(app: App[Any], path: Path) -> None:
    in_editor(app, filename=str(path))


def in_editor(app: App[Any], **what: Any) -> str | None:
    problem = edited = None
    try:
        with app.suspend():  # It does not give the terminal back to the app if an exception passes through.
            try:
                edited = click.edit(**what)
            except (click.ClickException, UnicodeError) as error:
                problem = f"{error}. Set EDITOR to your editor's command."
    except SuspendNotSupported:
        problem = "This terminal cannot hand over to an editor."
    if problem:
        app.notify(problem, severity="error")
    return edited


def copy(app: App[Any], text: str, what: str) -> None:
    app.copy_to_clipboard(text)
    app.notify(f"Copied {what}.", timeout=2)
