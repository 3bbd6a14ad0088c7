"""The search providers, and how one is spelt: NAME, NAME:URL or mcp:NAME."""

from dataclasses import dataclass

from engine.errors import BadInput
from engine.settings.http import base_url
from store.records.options import Options


@dataclass(frozen=True, slots=True)
class Listed:
    """A provider, whose class is in the module of its name under search/providers/."""

    class_name: str
    key: str = ""  # The variable that holds its key.
    needs_key: bool = False
    takes_url: bool = True


PROVIDERS = {
    "ddgs": Listed("Ddgs", takes_url=False),
    "wikipedia": Listed("Wikipedia"),
    "searxng": Listed("Searxng"),
    "brave": Listed("Brave", "BRAVE_API_KEY", needs_key=True),
    "tavily": Listed("Tavily", "TAVILY_API_KEY", needs_key=True),
    "exa": Listed("Exa", "EXA_API_KEY", needs_key=True),
    "anthropic": Listed("AnthropicSearch", "ANTHROPIC_API_KEY", needs_key=True),
    "arxiv": Listed("Arxiv"),
    "openalex": Listed("OpenAlex", "OPENALEX_API_KEY"),
    "semanticscholar": Listed("SemanticScholar", "SEMANTIC_SCHOLAR_API_KEY"),
    "library": Listed("StoredPages", takes_url=False),
    "python-docs": Listed("PythonDocs", takes_url=False),
    "mcp": Listed("McpSource"),
}
KEYLESS = ("ddgs", "wikipedia")
CLAUDE = "anthropic:claude"


def parse_provider(text: str) -> tuple[str, str]:
    """The provider, and its URL or the name of its MCP server."""
    name, _, argument = text.partition(":")
    name = name.lower()
    takes_url = name in PROVIDERS and PROVIDERS[name].takes_url
    if name not in (*PROVIDERS, "none") or (argument and not takes_url) or (name == "mcp" and not argument):
        names = ", ".join({"searxng": "searxng:URL", "mcp": "mcp:NAME"}.get(known, known) for known in PROVIDERS)
        raise BadInput(f"Unknown search provider {text!r}. Choose from {names} or none.")
    if name == "searxng" or (argument and name != "mcp"):
        return name, base_url(argument, f"{name}:URL")
    return name, argument


def default_chain(options: Options) -> tuple[str, ...]:
    """The providers for a run that names none. Anthropic joins only if the question goes there anyway."""
    return (*KEYLESS, "anthropic") if options.model.startswith(CLAUDE) else KEYLESS
