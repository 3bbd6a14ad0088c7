"""A file of claims, each with its evidence, in JSON Lines."""

import json
import re
from dataclasses import dataclass

import msgspec

from engine.errors import BadInput
from engine.text.evidence import Case, Evidence


class PairLine(msgspec.Struct):
    claim: str
    evidence: str | list[str] | None
    id: object = None


@dataclass(frozen=True, slots=True)
class NumberedCase:
    id: object  # As given, or else the number of its line.
    case: Case


def read_pairs(data: bytes) -> list[NumberedCase]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"Line {line} is not UTF-8 or UTF-16 text. Save the file as UTF-8.") from error
    # Not splitlines(), which also breaks at separators that a JSON string may hold.
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    return [read_pair(line, number) for number, line in lines if line.strip()]


def read_pair(text: str, number: int) -> NumberedCase:
    try:
        line = msgspec.json.decode(text, type=PairLine)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(
            f'Line {number}: {error}. Each line must be {{"id": ..., "claim": "...", "evidence": "..."}}.'
        ) from error
    quotes = [line.evidence] if isinstance(line.evidence, str) else line.evidence or []
    return NumberedCase(number if line.id is None else line.id, Case(line.claim, tuple(map(Evidence, quotes))))
