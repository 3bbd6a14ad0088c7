"""What is set up, and what happens without it. `examine` also tries each thing."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from engine.errors import how_to_install
from engine.settings.file import settings_path
from engine.settings.folders import database_path, expanded
from engine.settings.keys import VARIABLES, how_to_set, key_source
from engine.settings.models import SERVERS, parse_model
from engine.settings.providers import PROVIDERS, default_chain, parse_provider
from store.records.base import Record
from store.records.options import Options


class Diagnosis(Record, frozen=True):
    subject: str
    status: Literal["ok", "warn", "fail"]
    text: str


def survey(options: Options) -> list[Diagnosis]:
    """What is set up, as far as can be told at once and without sending anything."""
    return [*models(options), *contact(options), *searches(options), *extras(options), *folders(options)]


def roles(options: Options) -> dict[str, str]:
    """The models of a run, by the subject that they are shown under."""
    if options.model in ("", "none"):
        return {}
    reader = {"reader model": options.reader_model} if options.reader_model not in ("", options.model) else {}
    return {"model": options.model} | reader


def models(options: Options) -> list[Diagnosis]:
    found = []
    for subject, name in roles(options).items():
        model = parse_model(name)
        source = key_source(model.provider) if model.provider in VARIABLES else None
        if source or not model.needs_key:
            where = "" if model.url in name else f" at {model.url}"
            found.append(Diagnosis(subject, "ok", f"{name}{where}{f', with the key in {source}' if source else ''}."))
        else:
            found.append(Diagnosis(subject, "fail", f"{name} needs a key. {how_to_set(model.provider)}."))
    if found:
        return found
    found = [Diagnosis("model", "warn", "None. Reports are made of checked quotes, with no prose or review.")]
    if not key_source("anthropic"):
        advice = f"No Anthropic key. {how_to_set('anthropic')}, or name a local model such as ollama:ID."
        found.append(Diagnosis("key", "warn", advice))
    for provider in model_servers():
        sign = "Ollama is set up" if provider == "ollama" else "OPENAI_BASE_URL is set"
        found.append(Diagnosis("local model", "ok", f"{sign}. To use it: `footnote config set model {provider}:ID`."))
    return found


def model_servers() -> list[str]:
    """The model servers that this machine shows a sign of. No port is probed on a guess."""
    named = [provider for provider in ("ollama", "openai") if os.environ.get(SERVERS[provider][0])]
    return named if "ollama" in named or not shutil.which("ollama") else ["ollama", *named]


def searches(options: Options) -> list[Diagnosis]:
    if not options.search:
        chain = ", then ".join(default_chain(options))
        return [
            Diagnosis(
                "search", "ok", f"Built in: {chain}. Keyless search can be blocked; Brave or SearXNG is steadier."
            )
        ]
    found = []
    for text in options.search:
        name, argument = parse_provider(text)
        if name == "none":
            found.append(Diagnosis("search", "warn", "None. Only the sources that you name are read."))
        elif PROVIDERS[name].needs_key and not key_source(name):
            found.append(Diagnosis("search", "fail", f"{name} has no key. {how_to_set(name)}."))
        elif name == "mcp" and argument not in (server.name for server in options.mcp):
            found.append(Diagnosis("search", "fail", f"{text} is not set up. Add a [[mcp]] table of that name."))
        else:
            found.append(Diagnosis("search", "ok", f"{text}."))
    return found


def contact(options: Options) -> list[Diagnosis]:
    names = {parse_provider(text)[0] for text in options.search or default_chain(options)}
    if options.contact or "wikipedia" not in names:
        return []
    return [Diagnosis("contact", "warn", "Optional: Wikipedia serves more after `footnote config set contact EMAIL`.")]


def spare_keys(options: Options) -> list[Diagnosis]:
    used = {parse_provider(text)[0] for text in options.search} | {"anthropic", "openai"}
    return [
        Diagnosis("key", "warn", f"The {service} key in {source} is unused and untested. Add {service} to `search`.")
        for service in VARIABLES
        if service not in used and (source := key_source(service))
    ]


def extras(options: Options) -> list[Diagnosis]:
    """Whether each extra that the settings call for is installed."""
    wanted = {"mcp": ("mcp", bool(options.mcp)), "judge": ("tokenizers", options.judge == "local" or options.screen)}
    return [
        Diagnosis("extra", "ok", f"{extra} is installed.")
        if find_spec(module)
        else Diagnosis("extra", "fail", f"The settings need the {extra} extra. {how_to_install(extra)}")
        for extra, (module, needed) in wanted.items()
        if needed
    ]


def folders(options: Options) -> list[Diagnosis]:
    settings = settings_path()
    found = [Diagnosis("settings", "ok", f"{settings}{'' if settings.exists() else ' (not written yet)'}")]
    found.append(writable("data", database_path().parent, "Set FOOTNOTE_HOME to another folder"))
    if options.vault and not expanded(options.vault).is_dir():
        found.append(Diagnosis("vault", "fail", f"{options.vault} is not a folder. Mend the `vault` setting."))
    elif options.vault:
        found.append(writable("vault", expanded(options.vault), "Mend the `vault` setting"))
    return found


def writable(subject: str, folder: Path, advice: str) -> Diagnosis:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Diagnosis(subject, "ok", str(folder))
    return Diagnosis(subject, "fail", f"Cannot write in {folder}. {advice}.")
