"""The tools for collections. A client can ask and read them, and cannot make, change or remove one."""

from dataclasses import dataclass
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from engine.api.asking import start_ask
from engine.api.collections import collection_json
from engine.api.grids import grid_json
from engine.api.runs import launch
from engine.api.status import run_json
from store.collections import find_collection, list_collections, load_grid
from store.database import Database
from store.records.brief import Brief
from store.records.options import Options

Name = Annotated[str, Field(description="A collection's name, from list_collections.")]


@dataclass(frozen=True, slots=True)
class Collections:
    defaults: Brief
    options: Options

    def list_collections(self, db: Database) -> dict[str, Any]:
        """The user's collections of their own documents. `find` searches one if it is given as `run`."""
        return {"collections": [collection_json(db, each) for each in list_collections(db)]}

    def read_grid(
        self,
        db: Database,
        collection: Name,
        offset: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
    ) -> dict[str, Any]:
        """Read rows of a collection's evidence grid, with the quotes. Only a `supported` cell has passed its check."""
        grid = load_grid(db, collection)
        rows = replace(grid, documents=grid.documents[offset : offset + limit])
        return grid_json(rows) | {"documents": len(grid.documents)}

    def ask_collection(self, db: Database, collection: Name, question: str) -> dict[str, Any]:
        """Start answering from a collection alone. Follow the run with get_run, and read it with read_report."""
        caps, options = self.defaults, replace(self.options, out="")
        about = find_collection(db, collection)
        run = start_ask(db, question, about, options, max_cost=caps.max_cost, max_tokens=caps.max_tokens)
        launch(db, run.id)
        return run_json(db, run)
