"""Footnote's own colours: ink and paper, with a highlighter for quotes."""

from textual.theme import Theme

THEMES = (
    Theme(
        name="footnote-dark",
        primary="#6fa8dc",
        accent="#e8b04b",
        success="#7cc08a",
        warning="#e8954b",
        error="#e86a6a",
        foreground="#dfe2e8",
        background="#14171c",
        surface="#1c2027",
        panel="#272c36",
        variables={
            "cursor-background": "#2b3a52",
            "mark-background": "#5c4716",
            "foreground-muted": "#949cab",
            "text-accent": "#e8b04b",
            "scrollbar-background": "#1c2027",
            "scrollbar": "#414a5a",
        },
    ),
    Theme(
        name="footnote-light",
        dark=False,
        primary="#2f6fb0",
        accent="#b06a00",
        success="#2f9a52",
        warning="#d96a10",
        error="#d23c3c",
        foreground="#23262d",
        background="#fbf9f4",
        surface="#f1ede3",
        panel="#e6e0d2",
        variables={
            "cursor-background": "#d9e6f6",
            "mark-background": "#fbe69e",
            "foreground-muted": "#686c75",
            "text-accent": "#9a5b00",
            "text-primary": "#245f9c",
            "scrollbar-background": "#f1ede3",
            "scrollbar": "#c9c1ad",
        },
    ),
)
