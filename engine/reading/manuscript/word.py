"""A word processor's document as Markdown with its citations."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from engine.reading import layout
from engine.reading.addresses import web_parts
from engine.reading.decoding import RawDocument
from engine.reading.manuscript.notation import linked, raised
from engine.reading.office.converted import ConvertedText
from engine.reading.office.signs import runs_in

if TYPE_CHECKING:
    from anydoc import Format


class CitingText(ConvertedText):
    def __init__(self, kind: "Format", raw: RawDocument) -> None:
        super().__init__(kind, raw)
        self.labels: dict[str, int] = {}

    def line(self, content: Iterable[Any]) -> str:
        runs = groupby(runs_in("".join(map(self.inline, content))), key=lambda run: run[1])
        whole = (("".join(text for text, _ in group), shift) for shift, group in runs)
        return layout.styled(
            (mark, 0) if shift > 0 and (mark := raised(text)) else (text, shift) for text, shift in whole
        )

    def link(self, text: str, url: str) -> str:
        if not web_parts(url):
            return text
        words = "".join(run for run, _ in runs_in(text))
        return " " * words.startswith(" ") + linked(words, url) + " " * words.endswith(" ")

    def note_call(self, name: str) -> str:
        return f"[^{self.labels.setdefault(name, len(self.labels) + 1)}]"

    def notes(self, notes: Iterable[Any]) -> list[str]:
        called = (note for note in notes if note.id in self.labels)
        return [f"[^{self.labels[note.id]}]: {layout.tidy(' '.join(self.blocks(note.blocks)))}" for note in called]
