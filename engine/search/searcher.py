"""All of a run's providers behind one search."""

import asyncio
import importlib
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.search.asking import Asker
from engine.search.base import Progress, Results, SearchRequest
from engine.search.fusion import fuse
from engine.search.provider import Provider, Setup, Unavailable, one_line
from engine.search.providers.folder import Indexed, OwnFiles
from engine.settings.providers import PROVIDERS, default_chain, parse_provider
from store.database import Database
from store.records.options import Options
from store.records.usage import Usage


class Searcher:
    """Asks all the providers that the user named, and fuses them. With none named, keyless ones go in turn."""

    def __init__(self, options: Options, db: Database, own: Sequence[str] = ()) -> None:
        self.setup = Setup(options, db)
        self.allow_paid = False
        self.warnings: tuple[str, ...] = ()
        data = [f"mcp:{server.name}" for server in options.mcp if server.role == "data"]
        self.named = self.open(options.search if "none" in options.search else (*data, *options.search))
        self.chain = self.open(() if options.search else default_chain(options))
        if self.warnings and not (self.named or self.chain):
            raise BadInput(f"{' '.join(self.warnings)} Or use the built-in ones: --search ddgs --search wikipedia.")
        used = {asker.provider.name for asker in self.named}
        self.paid = tuple(
            server.name
            for server in options.mcp
            if server.paid and (server.role == "fetch" or f"mcp:{server.name}" in used)
        )
        self.most_per_search = sum((asker.provider.most for asker in self.named + self.chain), Usage())
        paths = {Path(source).resolve() for source in own if "://" not in source and Path(source).is_dir()}
        self.files = OwnFiles(self.setup, paths)
        self.indexed: list[Asker] = []

    def open(self, names: Sequence[str]) -> list[Asker]:
        askers = []
        for name, argument in dict.fromkeys(map(parse_provider, names)):
            try:
                if name != "none":
                    askers.append(Asker(open_provider(name, Setup(self.setup.options, self.setup.db, argument))))
            except Unavailable as error:
                self.warnings += (str(error),)
        return askers

    async def index_folders(self, question: str, progress: Progress, must_stop: Callable[[], bool]) -> list[Indexed]:
        """Brings the index of the user's folders up to date. Until then they are not searched."""
        if not self.files.folders:
            return []
        done, self.indexed = await self.files.update(question, progress, must_stop), [Asker(self.files)]
        return done

    @property
    def has_providers(self) -> bool:
        return bool(self.indexed or self.allowed or self.chain)

    @property
    def outside(self) -> list[str]:
        """The providers in use to which a query leaves this process."""
        return [asker.provider.name for asker in self.allowed + self.chain if asker.provider.outside]

    @property
    def allowed(self) -> list[Asker]:
        return [asker for asker in self.named if self.allow_paid or not asker.provider.paid]

    @property
    def metered(self) -> Asker | None:
        return next((asker for asker in self.named + self.chain if asker.provider.metered), None)

    async def search(self, request: SearchRequest, without: Collection[str] = ()) -> Results:
        """Asks all providers but those named. A provider's failure is a line in `errors`, never an exception."""
        if not any(character.isalnum() for character in request.text):
            return Results()
        request = replace(request, text=one_line(request.text))
        if not self.has_providers:
            barred = (f"{asker.provider.name}: it is marked as paid, and was not allowed." for asker in self.named)
            return Results(errors=tuple(barred))
        askers, chain = (
            [asker for asker in group if asker.provider.name not in without]
            for group in (self.indexed + self.allowed, self.chain)
        )
        own = await asyncio.gather(*(asker.ask(request) for asker in askers if asker.provider.own))
        others = (asker.ask(request) for asker in askers if not asker.provider.own)
        return combined([*own, *await asyncio.gather(*others, down_the_chain(chain, request))])

    async def aclose(self) -> None:
        await asyncio.gather(*(asker.provider.aclose() for asker in self.named + self.chain))


async def down_the_chain(chain: Sequence[Asker], request: SearchRequest) -> Results:
    results = []
    for asker in chain:
        results.append(await asker.ask(request))
        if results[-1].hits:
            break
    return combined(results)


def open_provider(name: str, setup: Setup) -> Provider:
    module = importlib.import_module(f"engine.search.providers.{name.replace('-', '_')}")
    provider: Provider = getattr(module, PROVIDERS[name].class_name)(setup)
    return provider


def combined(results: Sequence[Results]) -> Results:
    return Results(
        fuse([result.hits for result in results]),
        tuple(dict.fromkeys(name for result in results for name in result.answered)),
        tuple(error for result in results for error in result.errors),
        sum((result.usage for result in results), Usage()),
    )
