"""How a search provider is spelt: NAME, NAME:URL or mcp:NAME."""

from engine.endpoints import base_url
from engine.errors import BadInput

OVER_HTTP = ("wikipedia", "searxng", "brave", "tavily", "exa", "anthropic", "arxiv", "openalex", "semanticscholar")
PLAIN = ("ddgs", "library", "python-docs", "none")


def parse_provider(text: str) -> tuple[str, str]:
    """The provider, and its URL or the name of its MCP server."""
    name, _, argument = text.partition(":")
    name = name.lower()
    if name == "searxng" or (name in OVER_HTTP and argument):
        return name, base_url(argument, f"{name}:URL")
    if (name == "mcp" and argument) or (name in OVER_HTTP + PLAIN and not argument):
        return name, argument
    names = ", ".join(OVER_HTTP + PLAIN).replace("searxng", "searxng:URL")
    raise BadInput(f"Unknown search provider {text!r}. Choose from mcp:NAME, {names}.")
