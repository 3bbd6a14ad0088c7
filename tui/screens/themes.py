"""Choosing a theme, which is tried on as the cursor reaches it."""

from typing import Any

from textual.app import App
from textual.content import Content
from textual.widgets import OptionList

from tui.screens.dialogs import Choose
from tui.words import MUTED


class ThemeChooser(Choose):
    def __init__(self, app: App[Any]) -> None:
        # The terminal's own sixteen colours have no shades for a cursor or a highlight.
        themes = [theme for theme in app.available_themes.values() if not theme.ansi]
        themes.sort(key=lambda theme: (not theme.name.startswith("footnote"), theme.name))
        self.names = [theme.name for theme in themes]
        rows = [Content.assemble(f"{theme.name:<24}", ("dark" if theme.dark else "light", MUTED)) for theme in themes]
        super().__init__("Theme", rows, first=self.names.index(app.theme) if app.theme in self.names else 0)

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        self.app.theme = self.names[message.option_index]
