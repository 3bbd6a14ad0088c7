"""The line at the top of a screen, and the line of keys at its foot."""

from textual.binding import ActiveBinding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from tui.widgets.wrap import spread
from tui.words import ACCENT, MUTED, line

LEADING = ("down", "enter")


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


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


class TitleBar(Bar):
    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.name_screen(title)

    def name_screen(self, title: str, right: Content | None = None) -> None:
        self.show(Content.assemble(("Footnote", f"bold {ACCENT}"), "  ", line(title, "bold")), right)


class KeyBar(Bar):
    """The keys that work now, as many as fit. The help and the palette have them all."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def key_label(self, active: ActiveBinding) -> Content:
        binding = active.binding
        label = Content.assemble(
            (self.app.get_key_display(binding), f"bold {ACCENT}"), " ", (binding.description, MUTED)
        )
        return clickable(label, f"app.simulate_key({binding.key!r})")

    def render(self) -> Content:
        shown: dict[str, ActiveBinding] = {}
        for active in sorted(self.screen.active_bindings.values(), key=lambda one: one.binding.key not in LEADING):
            if active.binding.show and active.enabled:
                shown.setdefault(active.binding.id or active.binding.action, active)
        always = [self.key_label(shown.pop(name)) for name in ("app.commands", "app.help") if name in shown]
        right = Content("  ").join(always if self.size.width >= 100 else always[-1:])
        left = Content()
        for label in map(self.key_label, shown.values()):
            if left.cell_length + label.cell_length + right.cell_length + 2 <= self.size.width:
                left = Content.assemble(left, label, "  ")
        return spread(left.rstrip(), right, self.size.width)
