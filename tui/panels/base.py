"""The base classes of a run's panels."""

from typing import TYPE_CHECKING, ClassVar

from store.database import database_file
from store.dossiers import load_dossier
from store.records.dossier import Dossier
from tui.threads import background, in_thread
from tui.watcher import RunWatcher

if TYPE_CHECKING:
    from textual.widget import Widget as WidgetBase
else:
    WidgetBase = object


class Panel(WidgetBase):
    """Makes a widget a panel of a run, with its docstring as its help. List a new one in `board.PANELS`."""

    NAME: ClassVar[str]

    def show(self, watcher: RunWatcher) -> None:
        raise NotImplementedError

    @classmethod
    def applies(cls, watcher: RunWatcher) -> bool:
        """Whether this run has such a panel."""
        return True


class DossierPanel(Panel):
    """A panel that shows what steps have committed, which events do not carry."""

    loaded_for: object = None

    def show_dossier(self, dossier: Dossier) -> None:
        raise NotImplementedError

    def show(self, watcher: RunWatcher) -> None:
        if (moment := (len(watcher.latest.log), watcher.run.status)) != self.loaded_for:
            self.loaded_for = moment
            self.load(watcher)

    @background
    async def load(self, watcher: RunWatcher) -> None:
        if dossier := await in_thread(database_file(watcher.db), lambda db: load_dossier(db, watcher.run)):
            self.show_dossier(dossier)
