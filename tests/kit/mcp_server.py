"""An MCP server on standard input and output, with a tool for each role."""

import os

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("stand-in")


@server.tool()
def find(words: str, limit: int = 5) -> list[dict[str, str]]:
    if words == "fail":
        raise ToolError(f"token {os.environ.get('WIKI_TOKEN')} has expired; {os.environ.get('OTHER_TOKEN')}")
    return [
        {"link": "https://wiki.example/locks", "name": "Locks", "description": f"About {words}."},
        {"link": "file:///etc/passwd", "name": "Not the web"},
    ]


@server.tool()
def sales(question: str) -> list[dict[str, str | int]]:
    return [{"region": "North", "units": 120}, {"region": "South", "units": 80}]


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def orders(region: str, year: int) -> list[dict[str, str | int]]:
    """The orders of one region in one year."""
    return [{"region": region, "orders": year - 1_700}]


@server.tool()
def page(url: str) -> str:
    return f"# Locks\n\nThe text of {url}."


if __name__ == "__main__":
    server.run()
