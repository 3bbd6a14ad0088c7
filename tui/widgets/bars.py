"""The line at the top of a screen, and the line of keys at its foot."""

from functools import cache

from textual.binding import ActiveBinding
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static

from tui.formatting import ACCENT, LONGEST_LINE, MUTED, line
from tui.widgets.lines import to_strip
from tui.widgets.wrap import spread

FIRST_KEYS = ("down", "enter")


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


@cache
def labelled_key(key: str, written: str, label: str) -> Content:
    return clickable(Content.assemble((written, f"bold {ACCENT}"), " ", (label, MUTED)), f"app.simulate_key({key!r})")


class Bar(Widget):
    """One line, whose change costs no layout."""

    ALLOW_SELECT = False
    left = right = Content()

    def on_mount(self) -> None:
        self.auto_links = False

    def show(self, left: Content, right: Content | None = None) -> None:
        right = right or Content()
        if not (left.is_same(self.left) and right.is_same(self.right)):
            self.left, self.right = left, right
            self.refresh()

    def render(self) -> Content:
        return spread(self.left, self.right, self.size.width)

    def style_named(self, name: str | Style) -> Style:
        return name if isinstance(name, Style) else self.app.stylesheet.parse_style(name)

    def render_line(self, y: int) -> Strip:
        """Draws the line directly. Textual's own way would wrap and align it first."""
        return to_strip(self.render(), self.visual_style, self.size.width, self.style_named)


class TitleBar(Bar):
    def __init__(self, title: str = "", right: Content | None = None) -> None:
        super().__init__()
        self.set_title(title, right)

    def set_title(self, title: str, right: Content | None = None) -> None:
        self.show(Content.assemble(("Footnote", f"bold {ACCENT}"), "  ", line(title[:LONGEST_LINE], "bold")), right)


class Banner(Static):
    """A few lines under the title bar. It takes no room while it is empty."""

    text = Content()

    def show(self, text: Content) -> None:
        if not text.is_same(self.text):
            self.text, self.display = text, bool(text)
            self.update(text)


class KeyBar(Bar):
    """The keys that work now, as many as fit. The help and the palette have them all."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def key_label(self, active: ActiveBinding) -> Content:
        binding = active.binding
        return labelled_key(binding.key, self.app.get_key_display(binding), binding.description)

    def render(self) -> Content:
        shown: dict[str, ActiveBinding] = {}
        for active in sorted(self.screen.active_bindings.values(), key=lambda one: one.binding.key not in FIRST_KEYS):
            if active.binding.show and active.enabled:
                shown.setdefault(active.binding.id or active.binding.action, active)
        always = [self.key_label(shown.pop(name)) for name in ("app.commands", "app.help") if name in shown]
        right = Content("  ").join(always if self.size.width >= 100 else always[-1:])
        left, room = [], self.size.width - right.cell_length
        for label in map(self.key_label, shown.values()):
            if label.cell_length + 2 <= room:
                left.append(label)
                room -= label.cell_length + 2
        return spread(Content("  ").join(left), right, self.size.width)
