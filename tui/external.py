"""Hands text to the user's other programs."""

import os
import shutil
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import click
from textual.app import App, SuspendNotSupported

# The system opens a file with its own program, and would run some kinds.
OPENED_FILES = (".html", ".htm", ".pdf", ".txt", ".md", ".docx", ".xlsx", ".pptx", ".csv")
PDF_BROWSERS = ("firefox", "google-chrome", "chrome", "chromium", "chromium-browser")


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


def open_link(app: App[Any], link: str, page: int | None = None) -> None:
    """Opens a web page or a document, or copies its link if nothing opens it."""
    parts = urlsplit(link)
    suffix = Path(unquote(parts.path)).suffix.lower() if parts.scheme == "file" else ""
    if not (suffix in OPENED_FILES or parts.scheme in ("http", "https")):
        app.notify("This source has no page for a browser. Its stored text is in the lens.")
        return

    def open_or_copy() -> None:
        if suffix == ".pdf" and open_in_pdf_browser(link):
            return
        if not webbrowser.open(link):
            app.call_from_thread(copy, app, link, "the link, since no browser opened")
        elif suffix and page:
            app.call_from_thread(app.notify, f"Go to page {page}.")

    app.run_worker(open_or_copy, thread=True, exit_on_error=False)


def open_in_pdf_browser(link: str) -> bool:
    """Opens a file's link in a browser that heeds its `#page=`. The system's own opener drops that part."""
    chosen = os.environ.get("BROWSER", "").split(os.pathsep)[0]
    for name in filter(None, (chosen, *filter(shutil.which, PDF_BROWSERS))):
        with suppress(webbrowser.Error):
            if webbrowser.get(name).open(link):
                return True
    return False
