"""Hands keys to the app one at a time.

Textual lets a key overtake those before it. When many arrive at once, as from an input method or a slow link, Enter
would submit a field before its text was in, and the first letters meant for a dialog would be taken as commands.
"""

import asyncio
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Event
from textual.message_pump import MessagePump

TIMEOUT_SECONDS = 1  # A widget that is closing never answers.


class TypeAhead:
    def __init__(self, app: App[Any]) -> None:
        self.app = app
        self.waiting: asyncio.Queue[Event] = asyncio.Queue()
        self.current: Event | None = None

    async def feed(self) -> None:
        while True:
            self.current = await self.waiting.get()
            self.app.post_message(self.current)
            await self.settle()
            self.waiting.task_done()

    async def settle(self) -> None:
        """Follows the key from the focused widget up to the app, and again for as long as it moves the focus."""
        followed = None
        while self.app.screen_stack and followed is not (target := self.app.focused or self.app.screen):
            followed = target
            for node in (self.app, *target.ancestors_with_self, self.app.screen, self.app):
                await wait_until_idle(node)


async def wait_until_idle(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await reached.wait()
