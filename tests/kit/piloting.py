"""Driving the app, and reading its screen as a user does."""

import asyncio
import gc
import time
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual._context import visible_screen_stack
from textual.events import Key, Paste
from textual.keys import _character_to_key

from tui.app import Footnote

NARROW, WIDE = (80, 24), (160, 48)
DEADLINE = 30


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        """The frame, with what shows through a clear screen. Textual has no public way to read one but as a picture."""
        visible_screen_stack.set(self.app._background_screens if self.app.screen.styles.background.a == 0 else [])
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips)

    def row(self, text):
        """The first line with `text`, less borders and spacing."""
        line = next(line for line in self.screen.splitlines() if text in line)
        return " ".join(line.translate(dict.fromkeys(map(ord, "│▌"), " ")).split())

    async def press(self, *keys):
        """All at once. The pilot's own `press` waits for an idle processor after each."""
        await self.send(*(Key(_character_to_key(key), key) if len(key) == 1 else Key(key, None) for key in keys))

    async def type(self, text):
        """As a paste."""
        await self.send(Paste(text))

    async def send(self, *events):
        for event in events:
            await self.app.on_event(event)
        await self.app.type_ahead.waiting.join()

    async def click(self, text, times=1):
        await self.pilot.pause(0)  # A layout that is due would move the text.
        y, line = next((y, line) for y, line in enumerate(self.screen.splitlines()) if text in line)
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]), y), times=times)

    async def until(self, condition):
        deadline, pause = time.monotonic() + DEADLINE, 0.02
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Still waiting, with this on the screen:\n{self.screen}"
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 0.3)  # Reading the screen costs a whole frame.
        return result

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen.__contains__, texts)))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen)


@asynccontextmanager
async def using(db, run_id=None, size=NARROW):
    """Runs the app, and fails if it reports a fault of its own."""
    app, faults = Footnote(db, run_id), []
    notify = app.notify

    def note_faults(text, **more):
        faults.extend([text] * (more.get("title") == "A fault in Footnote"))
        notify(text, **more)

    app.notify = note_faults
    usual = gc.get_threshold()
    gc.set_threshold(50_000)  # Collecting would take a tenth of the time.
    try:
        async with app.run_test(size=size, notifications=True) as pilot:
            yield User(pilot)
        assert not faults
    finally:
        gc.set_threshold(*usual)
