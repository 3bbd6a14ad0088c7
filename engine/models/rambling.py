"""Notices a reply that will not end, while it streams. A weak model otherwise writes up to its token limit."""

import re
from collections import Counter, deque
from collections.abc import Callable

from engine.models.base import ModelFailed

RAMBLED = "its reply repeated itself or ran on"
PIECE, TIMES = 16, 4  # Text is stale where each piece of so many characters has come so many times.
# In characters. Objects in a list, such as a matrix's cells, share keys and values, so may be stale for longer.
LONGEST_STALE, LONGEST_STALE_OBJECTS = 600, 2_000
LONGEST_VALUE = 1_000
WINDOW, MOST_STALE = 1_000, 900  # In a terse reply. A list of near copies is never stale for long, but mostly so.
STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')


class Rambling(ModelFailed):
    pass


class Listener:
    """Hears all the text so far, and raises `Rambling`. A `terse` reply has short values, and items that differ."""

    def __init__(self, on_text: Callable[[str], None] | None = None, *, terse: bool = False) -> None:
        self.on_text, self.terse = on_text, terse
        self.forget()

    def forget(self) -> None:
        self.heard, self.pieces, self.recent = "", Counter[str](), deque[bool](maxlen=WINDOW)
        self.stale_from = self.value_from = 0

    def __call__(self, text: str) -> None:
        if not text.startswith(self.heard):  # A new attempt, or what came first was reasoning.
            self.forget()
        for end in range(len(self.heard) + 1, len(text) + 1):
            self.pieces[piece := text[max(0, end - PIECE) : end]] += 1
            self.recent.append(self.pieces[piece] >= TIMES)
            if not self.recent[-1]:
                self.stale_from = end
        self.heard, stale = text, text[self.stale_from :]
        looping = len(stale) > (LONGEST_STALE_OBJECTS if "}" in stale else LONGEST_STALE)
        if looping or (self.terse and sum(self.recent) > MOST_STALE):
            raise Rambling(RAMBLED)
        for value in STRING.finditer(text, self.value_from) if self.terse and text.startswith("{") else ():
            self.value_from = value.start()
            if len(value[0]) - 5 * value[0].count("\\u") > LONGEST_VALUE:
                raise Rambling(RAMBLED)
        if self.on_text:
            self.on_text(text)
