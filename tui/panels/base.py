"""What the run screen asks of a panel."""

from typing import TYPE_CHECKING, ClassVar

from store.database import database_file
from store.dossiers import load_dossier
from store.records.dossier import Dossier
from tui.screens.base import task
from tui.threads import in_thread
from tui.watch import Watch

if TYPE_CHECKING:
    from textual.widget import Widget as Drawn
else:
    Drawn = object


class Panel(Drawn):
    """Mixed into a widget, whose docstring is its help. To add one, list it in `tui.panels.board.PANELS`."""

    NAME: ClassVar[str]

    def show(self, watch: Watch) -> None:
        raise NotImplementedError

    @classmethod
    def applies(cls, watch: Watch) -> bool:
        """Whether this run has such a panel."""
        return True


class DossierPanel(Panel):
    """One that shows what steps have committed, which events do not carry."""

    read_at: object = None

    def show_dossier(self, dossier: Dossier) -> None:
        raise NotImplementedError

    def show(self, watch: Watch) -> None:
        if (moment := (len(watch.latest.log), watch.run.status)) != self.read_at:
            self.read_at = moment
            self.load(watch)

    @task
    async def load(self, watch: Watch) -> None:
        if dossier := await in_thread(database_file(watch.db), lambda db: load_dossier(db, watch.run)):
            self.show_dossier(dossier)
