"""The palette and the help. Both are made from the keys that work now, so a new binding appears in them."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.binding import ActiveBinding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.screen import Screen

from tui.dialogs.text import Keys, Parts


def commands(screen: Screen[Any]) -> dict[str, ActiveBinding]:
    """Gives the bindings that work now and have an id, by that id. The screen's own come first."""
    found: dict[str, ActiveBinding] = {}
    for active in sorted(screen.active_bindings.values(), key=lambda one: one.node is not screen):
        if active.binding.id and active.enabled:
            found.setdefault(active.binding.id, active)
    return found


class ScreenCommands(Provider):
    def offers(self) -> Iterator[tuple[str, Any, str]]:
        for name, (node, binding, *_) in commands(self.screen).items():
            if name != "app.commands":
                title = f"{name.partition('.')[0]}: {binding.description}"
                about = f"{binding.tooltip} ({self.app.get_key_display(binding)})"
                yield title, partial(self.app.run_action, binding.action, node), about.replace("[", "\\[")

    async def discover(self) -> Hits:
        for title, perform, about in self.offers():
            yield DiscoveryHit(title, perform, help=about)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, perform, about in self.offers():
            if score := matcher.match(title) or 0.1 * (query.casefold() in about.casefold()):
                yield Hit(score, matcher.highlight(title), perform, help=about)


def help_parts(screen: Screen[Any]) -> Parts:
    def about(node: object) -> str:
        return " ".join(inspect.cleandoc(type(node).__doc__ or "").split())

    parts: dict[str, str | Keys] = {"This screen": about(screen)}
    if name := getattr(screen.focused, "NAME", ""):
        parts[f"The {name} panel"] = about(screen.focused)
    here: Keys = []
    everywhere: Keys = []
    for name, active in commands(screen).items():
        key = screen.app.get_key_display(active.binding)
        (everywhere if active.node is screen.app else here).append((key, active.tooltip, name))
    parts |= {"Keys here": here, "Keys everywhere": everywhere}
    return parts
