"""A connection to one MCP server, for calling the tools that the settings allow."""

import asyncio
import importlib
import logging
import math
import os
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from engine.errors import how_to_install
from engine.search.base import DataTool
from engine.search.provider import SearchFailed, Unavailable
from engine.settings.keys import without_key
from store.records.options import McpServer

RETRY_SECONDS = 0.5
START_SECONDS = 60  # `npx` and `uvx` download a server when they first start it.

# Many servers print a banner, for which the SDK would put a traceback on the terminal.
logging.getLogger("mcp.client").addHandler(logging.NullHandler())


class Session:
    def __init__(self, server: McpServer, seconds: float) -> None:
        if not find_spec("mcp"):
            raise Unavailable(f"mcp:{server.name} needs the mcp extra. {how_to_install('mcp')}")
        self.server, self.seconds = server, seconds
        self.variables = {name: os.environ[name] for name in server.env if name in os.environ}
        self.task: asyncio.Task[None] | None = None
        self.ready: asyncio.Future[tuple[Any, str]]
        self.tools: tuple[DataTool, ...] = ()  # Those that a model may call, once it is connected.

    async def connected(self) -> tuple[Any, str]:
        """The SDK's client, and the parameter of the tool that takes the query. Raises `SearchFailed`."""
        if self.task is None or self.task.done():
            self.ready = asyncio.get_running_loop().create_future()
            self.task = asyncio.create_task(self.hold(self.ready))
        return await asyncio.shield(self.ready)

    async def call(self, value: str) -> tuple[str, Any]:
        """Calls the tool that the settings name, with its one argument."""
        _, argument = await self.connected()
        if not argument:
            raise SearchFailed(f"its tool {self.server.tool!r} takes no argument. Choose another", rest=math.inf)
        return await self.call_tool(self.server.tool, {argument: value})

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> tuple[str, Any]:
        """A tool's text and its structured content. Raises `SearchFailed`."""
        client, _ = await self.connected()
        task = self.task
        try:
            async with asyncio.timeout(self.seconds):
                result = await client.call_tool(name, arguments)
        except TimeoutError as error:
            raise SearchFailed(f"no reply within limits.fetch_seconds ({self.seconds:g} s)") from error
        except Exception as error:  # The SDK passes on whatever its transports raise.
            if task and isinstance(error, importlib.import_module("mcp").ConnectionClosedError):
                task.cancel()  # The next call starts the server again.
            raise SearchFailed(f"the call failed ({self.cause(error)})", retry=RETRY_SECONDS) from error
        blocks = (getattr(block, "resource", block) for block in result.content)
        text = "\n\n".join(block.text for block in blocks if hasattr(block, "text"))
        if result.is_error:
            raise SearchFailed(f"its tool failed ({self.redacted(text)})", retry=RETRY_SECONDS)
        return text, result.structured_content

    async def hold(self, ready: asyncio.Future[tuple[Any, str]]) -> None:
        """Keeps the SDK's client open for its many callers, since one task must both open and close it."""
        try:
            mcp = await asyncio.to_thread(importlib.import_module, "mcp")
            with ExitStack() as files:
                async with asyncio.timeout(START_SECONDS) as starting, self.client(mcp, files) as client:
                    ready.set_result((client, await self.argument(client)))
                    starting.reschedule(None)
                    await asyncio.Event().wait()
        except Exception as error:
            if not ready.done():
                reason = innermost(error)
                failed = SearchFailed(f"cannot connect ({self.cause(error)}). Check its [[mcp]] table", retry=0)
                ready.set_exception(reason if isinstance(reason, SearchFailed) else failed)
        finally:
            ready.cancel()

    def client(self, mcp: Any, files: ExitStack) -> Any:
        if self.server.url:
            from mcp.client.oauth import BearerAuth

            token = next(iter(self.variables.values()), None)
            return mcp.Client(self.server.url, auth=BearerAuth(token) if token else None)
        command, *arguments = self.server.command
        start = mcp.StdioServerParameters(command=command, args=arguments, env=self.variables)
        silence = files.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115  Its log would draw over the app.
        return mcp.Client(mcp.stdio_client(start, errlog=silence))

    async def argument(self, client: Any) -> str:
        listing = await client.list_tools()
        tools = {tool.name: tool for tool in listing.tools}
        while listing.next_cursor:
            listing = await client.list_tools(cursor=listing.next_cursor)
            tools |= {tool.name: tool for tool in listing.tools}
        if self.server.tool not in tools:
            raise SearchFailed(f"it has no tool {self.server.tool!r}. Choose from {', '.join(tools)}", rest=math.inf)
        read_only = (name for name, tool in tools.items() if tool.annotations and tool.annotations.read_only_hint)
        self.tools = tuple(
            DataTool(self.server.name, name, tools[name].description or "", tools[name].input_schema)
            for name in dict.fromkeys((self.server.tool, *self.server.tools, *read_only))
            if name in tools
        )
        schema = tools[self.server.tool].input_schema
        return str(
            next(filter(None, [self.server.argument, *schema.get("required", ()), *schema.get("properties", ())]), "")
        )

    def cause(self, error: BaseException) -> str:
        return self.redacted(str(innermost(error))) or type(innermost(error)).__name__

    def redacted(self, text: str) -> str:
        return without_key(text, *self.variables.values())

    async def aclose(self) -> None:
        if self.task:
            self.task.cancel()
            with suppress(asyncio.CancelledError):
                await self.task


def innermost(error: BaseException) -> BaseException:
    return innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
