"""Which servers and keys are a run's own.

A run may be taken up by a process that has other variables: the worker of the run before it, or another shell.
So it keeps its servers, and a fingerprint of each key, and uses no key that does not match.
"""

import hashlib
import os

from msgspec.structs import replace

from engine.errors import RunPaused
from engine.settings.keys import VARIABLES, api_key, saved_key
from engine.settings.models import SERVERS, server_of
from engine.settings.providers import parse_provider
from store.records.options import Options


def fingerprint(key: str | None) -> str:
    """A hash of 24 bits: enough to tell keys apart, and too few to say what one is."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:6] if key else ""


def services_of(options: Options) -> set[str]:
    models = (name.partition(":")[0] for name in (options.model, options.reader_model))
    return {*models, *(parse_provider(name)[0] for name in options.search)} & {*SERVERS, *VARIABLES}


def variables_of(options: Options) -> list[str]:
    """The other variables that can hold credentials for a run's servers."""
    headers = ["ANTHROPIC_CUSTOM_HEADERS"] if "anthropic" in services_of(options) else []
    return [*headers, *(name for server in options.mcp for name in server.env)]


def with_access(options: Options) -> Options:
    """Notes the servers and keys of this process, which must be one that the user has started for this run.

    A key replaces the run's own only if this process has it for the same server.
    """
    servers, prints = dict(options.servers), dict(options.fingerprints)

    def note(variable: str, key: str | None) -> None:
        prints[variable] = fingerprint(key) or prints.get(variable, "")

    for service in sorted(services_of(options)):
        here = server_of(service) if service in SERVERS else ""
        if (not here or servers.setdefault(service, here) == here) and service in VARIABLES:
            note(VARIABLES[service], api_key(service))
    if all(server_of(service) == servers[service] for service in services_of(options) & servers.keys()):
        for variable in variables_of(options):
            note(variable, os.environ.get(variable))
    return replace(options, servers=servers, fingerprints=prints)


def with_models(options: Options, model: str, reader_model: str) -> Options:
    """The options with new models, which will use the servers and keys that this process has for them."""
    named = {name.partition(":")[0] for name in (model, reader_model)}
    dropped = {VARIABLES.get(provider) for provider in named}
    return replace(
        options,
        model=model,
        reader_model=reader_model or model,
        servers={provider: url for provider, url in options.servers.items() if provider not in named},
        fingerprints={name: mark for name, mark in options.fingerprints.items() if name not in dropped},
    )


def own_key(service: str, options: Options) -> str | None:
    """The key that the run was started with. Raises `RunPaused` if it had one that this process lacks."""
    variable = VARIABLES[service]
    if variable not in options.fingerprints:
        return api_key(service)
    if not (wanted := options.fingerprints[variable]):
        return None
    if fingerprint(key := api_key(service)) == wanted or fingerprint(key := saved_key(service)[0]) == wanted:
        return key
    server = f" for {options.servers[service]}" if service in options.servers else ""
    raise RunPaused(
        f"This run's own key{server} is not to hand. Go on from a shell that has its {variable}, "
        f"or save it with `footnote config key {service}`."
    )


def require_own_variables(options: Options) -> None:
    """Raises `RunPaused` if a variable with credentials is not as the run had it."""
    for variable in variables_of(options):
        if options.fingerprints.get(variable, here := fingerprint(os.environ.get(variable))) != here:
            raise RunPaused(f"This run was started with another {variable}. Go on from a shell that has its own.")
