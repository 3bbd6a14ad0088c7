"""The types that a playbook's step can give, from the way that its file spells them."""

import keyword
import re
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

import msgspec

from engine.derived.values import Calculation
from store.records.analysis import Confidence
from store.records.base import Record
from store.records.matrix import Hypothesis

T = TypeVar("T")
FIELD = re.compile(r"[a-z][a-z0-9_]{0,39}")
DEEPEST = 4


class Fact(Record, frozen=True):
    """What the quotes of its claims say."""

    claims: tuple[str, ...]
    text: str


class Inference(Record, frozen=True):
    premises: tuple[str, ...]
    text: str


class Verdict(Record, frozen=True):
    """An inference that joins the run's analysis, so that the summary can state it."""

    premises: tuple[str, ...]
    text: str
    confidence: Confidence = "moderate"


class Inquiry(Record, frozen=True):
    """Something to research before the next step."""

    heading: str
    question: str
    queries: tuple[str, ...]


TYPES: dict[str, Any] = {
    "text": str,
    "flag": bool,
    "fact": Fact,
    "inference": Inference,
    "conclusion": Verdict,
    "calculation": Calculation,
    "hypothesis": Hypothesis,
    "inquiry": Inquiry,
}
LEAVES = (Fact, Inference, Verdict, Calculation, Hypothesis, Inquiry)


class Misspelt(ValueError):
    def __init__(self, path: tuple[str | int, ...], message: str) -> None:
        super().__init__(message)
        self.path = path


def shape_of(spec: object, path: tuple[str | int, ...], depth: int = 0) -> Any:
    """The type that `spec` spells: a name, `a | b | c`, a list of one type, or a mapping of fields."""
    if depth > DEEPEST:
        raise Misspelt(path, f"types are nested more than {DEEPEST} deep")
    if isinstance(spec, dict) and spec:
        for name in spec:
            if not FIELD.fullmatch(name) or keyword.iskeyword(name):
                raise Misspelt((*path, name), f"'{name}' cannot name a field; use a word or two, as in first_sign")
        fields = [(name, shape_of(inner, (*path, name), depth + 1)) for name, inner in spec.items()]
        return msgspec.defstruct("Result", fields, frozen=True)
    if isinstance(spec, list) and len(spec) == 1:
        return tuple[shape_of(spec[0], (*path, 0), depth + 1), ...]  # type: ignore[misc]
    if isinstance(spec, str) and len(choices := choices_in(spec)) > 1:
        return Literal[choices]
    if isinstance(spec, str) and spec in TYPES:
        return TYPES[spec]
    raise Misspelt(path, f"a type is one of {', '.join(TYPES)}; or a | b; or [a type]; or fields with their types")


def choices_in(spec: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, spec.split("|")))))


def label_of(field: str) -> str:
    return field.replace("_", " ").capitalize()


def words_in(spec: object) -> Iterator[str]:
    """The labels and choices that a report may show of it."""
    if isinstance(spec, dict):
        yield from map(label_of, spec)
    for inner in spec.values() if isinstance(spec, dict) else spec if isinstance(spec, list) else ():
        yield from words_in(inner)
    if isinstance(spec, str) and "|" in spec:
        yield from choices_in(spec)


def has_type(spec: object, name: str) -> bool:
    inner = spec.values() if isinstance(spec, dict) else spec if isinstance(spec, list) else ()
    return spec == name or any(has_type(each, name) for each in inner)


def found_in(value: object, kind: type[T]) -> Iterator[T]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, tuple | msgspec.Struct):
        for inner in value if isinstance(value, tuple) else msgspec.structs.astuple(value):
            yield from found_in(inner, kind)
