"""The search providers, and how one is spelt: NAME, NAME:URL or mcp:NAME."""

from engine.endpoints import base_url
from engine.errors import BadInput
from store.records.options import Options

# Each is in the module of its name under providers/, which is imported only when it is used.
CLASSES = {
    "ddgs": "Ddgs",
    "wikipedia": "Wikipedia",
    "searxng": "Searxng",
    "brave": "Brave",
    "tavily": "Tavily",
    "exa": "Exa",
    "anthropic": "AnthropicSearch",
    "arxiv": "Arxiv",
    "openalex": "OpenAlex",
    "semanticscholar": "SemanticScholar",
    "library": "Library",
    "python-docs": "PythonDocs",
    "mcp": "McpSource",
}
WITHOUT_URL = ("ddgs", "library", "python-docs", "none")
KEYLESS = ("ddgs", "wikipedia")
CLAUDE = "anthropic:claude"


def parse_provider(text: str) -> tuple[str, str]:
    """The provider, and its URL or the name of its MCP server."""
    name, _, argument = text.partition(":")
    name = name.lower()
    if name not in (*CLASSES, "none") or (name in WITHOUT_URL and argument) or (name == "mcp" and not argument):
        names = ", ".join({"searxng": "searxng:URL", "mcp": "mcp:NAME"}.get(known, known) for known in CLASSES)
        raise BadInput(f"Unknown search provider {text!r}. Choose from {names} or none.")
    if name == "searxng" or (argument and name != "mcp"):
        return name, base_url(argument, f"{name}:URL")
    return name, argument


def default_chain(options: Options) -> tuple[str, ...]:
    """Anthropic joins only a run whose question goes there anyway."""
    return (*KEYLESS, "anthropic") if options.model.startswith(CLAUDE) else KEYLESS
