"""The doctor's tests that really call something."""

import asyncio
import json
import shutil
import time

import httpx
from msgspec.structs import replace

from engine.api.doctor import Diagnosis, contact, extras, folders, model_servers, models, roles, searches, spare_keys
from engine.errors import FootnoteError
from engine.models.base import ModelFailed, Prompt, RequestRefused
from engine.models.registry import open_model
from engine.reading.web import guard
from engine.search.asking import Asker
from engine.search.base import SearchRequest
from engine.search.mcp_session import Session
from engine.search.provider import SearchFailed, Setup, Unavailable
from engine.search.searcher import open_provider
from engine.settings.http import http_client
from engine.settings.keys import api_key
from engine.settings.models import server_of
from engine.settings.providers import default_chain, parse_provider
from store.database import Database, database_file
from store.records.options import MEGABYTE, McpServer, Options

READY = {"type": "object", "properties": {"ready": {"type": "boolean"}}, "required": ["ready"]}
TEST_PROMPT = Prompt("Reply in JSON.", "Are you ready?", 4_000, READY | {"additionalProperties": False})
TEST_QUERY = SearchRequest("data")
LONGEST_SECONDS = 120  # Enough for a local server to load its model.
SMALL_CONTEXT = 8_000
LITTLE_SPACE = 500 * MEGABYTE


async def try_models(options: Options) -> list[Diagnosis]:
    if chosen := roles(options):
        return list(await asyncio.gather(*(try_model(subject, name, options) for subject, name in chosen.items())))
    without = [diagnosis for diagnosis in models(options) if diagnosis.subject != "local model"]
    return without + list(await asyncio.gather(*map(offer_models, model_servers())))


async def try_model(subject: str, name: str, options: Options) -> Diagnosis:
    limits = replace(options.limits, model_seconds=min(options.limits.model_seconds, LONGEST_SECONDS))
    try:
        model = open_model(name, replace(options, limits=limits))
        try:
            context, start = await model.context_tokens(), time.monotonic()
            reply = await model.complete(TEST_PROMPT)
        finally:
            await model.aclose()
    except FootnoteError as error:
        return Diagnosis(subject, "fail", str(error))
    except RequestRefused as error:
        return Diagnosis(subject, "fail", error.if_lasting)
    except ModelFailed as error:
        return Diagnosis(subject, "fail", f"{name} gave no reply: {error}. Try again, or choose another model.")
    doubts = []
    if not keeps_to_schema(reply.text):
        doubts.append("It did not keep to a JSON schema, so steps may be done without it.")
    if context < SMALL_CONTEXT:
        doubts.append("That is little room for evidence: raise it on the server.")
    if model.price is None:
        doubts.append("Its price is unknown: state it in the `prices` setting, or cap runs with --max-tokens.")
    facts = f"{name} answered in {time.monotonic() - start:.1f} s and takes {context:,} tokens."
    return Diagnosis(subject, "warn" if doubts else "ok", " ".join([facts, *doubts]))


def keeps_to_schema(text: str) -> bool:
    try:
        return isinstance(json.loads(text)["ready"], bool)
    except (ValueError, LookupError, TypeError):
        return False


async def offer_models(provider: str) -> Diagnosis:
    url = server_of(provider)
    key = api_key(provider) if provider == "openai" else None
    route = f"{url}/models" if httpx.URL(url).path.strip("/") else f"{url}/v1/models"
    try:
        async with http_client(url) as http:
            response = await http.get(route, headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=5)
        names = [f"{provider}:{entry['id']}" for entry in response.raise_for_status().json()["data"] or ()]
    except (httpx.HTTPError, ValueError, LookupError, TypeError):
        return Diagnosis("local model", "warn", f"No model server answers at {url}. Start it to use its models.")
    if not names:
        return Diagnosis("local model", "warn", f"The server at {url} has no model yet. Download one.")
    advice = f"To use one: `footnote config set model {names[0]}`."
    return Diagnosis("local model", "ok", f"{url} has {', '.join(names[:5])}. {advice}")


async def try_providers(options: Options, db: Database) -> list[Diagnosis]:
    servers = [f"mcp:{server.name}" for server in options.mcp]
    names = [name for name in options.search or default_chain(options) if name not in servers]
    tests = [try_provider(name, options, db) for name in names]
    tried = await asyncio.gather(*tests, *(try_server(server, options) for server in options.mcp))
    chain = [] if options.search else tried[: len(names)]
    if any(diagnosis.status == "ok" for diagnosis in chain):  # One link of the chain is enough for a run.
        return [replace(link, status="warn") if link in chain and link.status == "fail" else link for link in tried]
    return list(tried)


async def try_provider(text: str, options: Options, db: Database) -> Diagnosis:
    name, argument = parse_provider(text)
    if name == "none":
        return searches(replace(options, search=(text,)))[0]
    try:
        provider = open_provider(name, Setup(options, db, argument))
    except (Unavailable, FootnoteError) as error:
        return Diagnosis("search", "fail", str(error))
    start = time.monotonic()
    try:
        results = await Asker(provider).ask(TEST_QUERY)
    finally:
        await provider.aclose()
    if results.errors:
        return Diagnosis("search", "fail", results.errors[0])
    if not results.hits:
        return Diagnosis("search", "warn", f"{text} answered, but found nothing for {TEST_QUERY.text!r}.")
    return Diagnosis("search", "ok", f"{text} answered in {time.monotonic() - start:.1f} s.")


async def try_server(server: McpServer, options: Options) -> Diagnosis:
    """Connects to an MCP server and looks for its tool. The tool is not called, since a call may be charged for."""
    try:
        session = Session(server, options.limits.fetch_seconds)
        try:
            _, argument = await session.connected()
        finally:
            await session.aclose()
    except Unavailable as error:
        return Diagnosis("mcp", "fail", str(error))
    except SearchFailed as error:
        return Diagnosis("mcp", "fail", f"{server.name}: {error}.")
    return Diagnosis("mcp", "ok", f"{server.name} offers {server.tool}({argument}), used for {server.role}.")


async def try_resolver(options: Options) -> list[Diagnosis]:
    """Finds a tunnel behind which every page would be refused."""
    advice = (
        "" if options.search == ("none",) else await guard.Guard(options.allow_net, (), guard.system_resolver).tunnel()
    )
    return [Diagnosis("network", "fail", f"Every site has a {advice}.")] if advice else []


def try_database(db: Database) -> Diagnosis:
    path = database_file(db)
    size, free = path.stat().st_size, shutil.disk_usage(path.parent).free
    text = f"{path.name} is {size / MEGABYTE:,.1f} MB, with {free / MEGABYTE:,.0f} MB free."
    return (
        Diagnosis("database", "warn", f"{text} Free some space.")
        if free < LITTLE_SPACE
        else Diagnosis("database", "ok", text)
    )


async def examine(options: Options, db: Database) -> list[Diagnosis]:
    """Makes one small call to each model and provider that a run would use."""
    from engine.api.checkups import try_database, try_models, try_providers, try_resolver

    tried = await asyncio.gather(try_models(options), try_providers(options, db), try_resolver(options))
    rest = [*contact(options), *spare_keys(options), *extras(options), *folders(options), try_database(db)]
    return [*(diagnosis for group in tried for diagnosis in group), *rest]
