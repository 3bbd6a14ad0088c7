"""What the run screen asks of a panel."""

from typing import TYPE_CHECKING, ClassVar

from tui.watch import Watch

if TYPE_CHECKING:
    from textual.widget import Widget as Drawn
else:
    Drawn = object


class Panel(Drawn):
    """Mixed into a widget, whose docstring is its help. To add one, list it in `tui.screens.run.PANELS`."""

    NAME: ClassVar[str]

    def show(self, watch: Watch) -> None:
        raise NotImplementedError

    @classmethod
    def applies(cls, watch: Watch) -> bool:
        """Whether this run has such a panel."""
        return True
