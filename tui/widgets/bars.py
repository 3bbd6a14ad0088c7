"""The line at the top of a screen, and the line of keys at its foot."""

from functools import cache

from textual.binding import ActiveBinding
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from tui.widgets.frames import Frames
from tui.widgets.lines import painted
from tui.widgets.wrap import spread
from tui.words import ACCENT, LONGEST_LINE, MUTED, line

LEADING = ("down", "enter")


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
        self._styles_cache = Frames()

    def show(self, left: Content, right: Content | None = None) -> None:
        right = right or Content()
        if not (left.is_same(self.left) and right.is_same(self.right)):
            self.left, self.right = left, right
            self.refresh()

    def render(self) -> Content:
        return spread(self.left, self.right, self.size.width)

    def render_line(self, y: int) -> Strip:
        """Textual's own way would wrap and align it first."""
        return painted(self.render(), self.visual_style, self.size.width, self._get_style)


class TitleBar(Bar):
    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.name_screen(title)

    def name_screen(self, title: str, right: Content | None = None) -> None:
        self.show(Content.assemble(("Footnote", f"bold {ACCENT}"), "  ", line(title[:LONGEST_LINE], "bold")), right)


class KeyBar(Bar):
    """The keys that work now, as many as fit. The help and the palette have them all."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def key_label(self, active: ActiveBinding) -> Content:
        binding = active.binding
        return labelled_key(binding.key, self.app.get_key_display(binding), binding.description)

    def render(self) -> Content:
        shown: dict[str, ActiveBinding] = {}
        for active in sorted(self.screen.active_bindings.values(), key=lambda one: one.binding.key not in LEADING):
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
