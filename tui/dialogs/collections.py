"""The dialogs that make a collection and add to one."""

from engine.api import collections
from engine.settings.options import load_options
from store.database import Database
from store.records.collection import Collection
from tui.base import BaseApp
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.paths import read_source, source_field
from tui.dialogs.progress import ProgressDialog
from tui.text import count


class CollectionReader:
    """Reads what is new in a collection, and can say meanwhile how far it has come."""

    def __init__(self, collection: Collection, *, fetch: bool = False) -> None:
        self.collection, self.fetch, self.activity = collection, fetch, ""

    def note(self, folder: str, done: int, total: int) -> None:
        self.activity = f"Reading: {done:,} of {count(total, 'file')}" * (done < total)

    async def __call__(self, db: Database) -> collections.Contents:
        return await collections.read(db, self.collection, load_options(model="none"), self.note, fetch=self.fetch)


async def add_to_collection(app: BaseApp, known: Collection | None) -> Collection | None:
    """Asks what to add, and for a name if the collection is new. Then it reads what was added."""

    async def accept(values: Values) -> Collection:
        if not (known or values["collection"]):
            raise FieldError("collection", "Give it a name.")
        if not values["sources"]:
            raise FieldError("sources", "Name a folder, a file or a URL.")
        name, source = known.name if known else values["collection"], read_source(values["sources"])
        return await app.in_thread(lambda db: collections.add(db, name, [source], load_options(model="none")))

    name = Field("collection", "Name", hint="Such as contracts. The commands know it by this name.")
    title, fields = (f"Add to {known.name}", []) if known else ("New collection", [name])
    if collection := await app.push_screen_wait(Form(title, [*fields, source_field("Add")], accept)):
        await read_with_progress(app, collection)
    return collection


async def read_with_progress(app: BaseApp, collection: Collection) -> None:
    """Reads the files that have changed, and fetches the web pages again."""
    reading = CollectionReader(collection, fetch=True)
    with ProgressDialog(f"Reading {collection.name}", lambda: reading.activity) as progress:
        contents = await progress.run(reading)
    if contents is None:
        app.notify("What was read is kept. The other files are read at the next question.")
    elif unread := contents.unread:
        more = f" (and {len(unread) - 1:,} more)" * (len(unread) > 1)
        app.notify(f"Not read in full: {unread[0].title}: {unread[0].reason}{more}", severity="warning")
