"""A step may cite a passage of the user's own sources that no researcher picked."""

import re

from engine.text.evidence import Passage
from engine.text.passages import passages
from store.records.dossier import Dossier
from store.records.evidence import Source

PASSAGE_ID = re.compile(r"S(\d{1,6})\.(\d{1,6})")


def passage_id(source: Source, index: int) -> str:
    return f"S{source.number}.{index + 1}"


def passage_at(id: str, dossier: Dossier) -> tuple[Source, Passage] | None:
    found = PASSAGE_ID.fullmatch(id)
    source = dossier.sources.get(int(found[1])) if found else None
    if not found or not source or not source.own or source.distrusted:
        return None
    every = passages(source.page.text)
    return (source, every[int(found[2]) - 1]) if 0 < int(found[2]) <= len(every) else None
