"""CSV and JSON as tables."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from engine.reading import layout
from engine.reading.errors import Unreadable
from engine.reading.grids import LONGEST_TABLE, sheet_blocks
from engine.reading.stopping import stop_if_unwanted

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
REGULAR, REGULAR_IF_NAMED = 0.7, 0.3  # The share of its rows that must be equally wide, for a text to be a table.
WIDEST_RECORD = 60
LAST_COMMA = re.compile(r'"(?:[^"\\]|\\.)*+"?|(?<!,),(?=\s*+[\]}])')  # Or a string, in which a comma stays.
LONGEST_TYPED = 1_000_000  # Characters of JSON that a person may have edited.
BETWEEN_VALUES = re.compile(r"(?:[\s,]++|//.*+)*+")  # People add commas and comments to JSON Lines.


def csv_blocks(text: str, url: str) -> list[str]:
    """Nothing if the text is not a table. The suffix only lowers the bar, for a table of few or ragged rows."""
    expected = url.lower().endswith((".csv", ".tsv"))
    separators = SEPARATORS
    if hint := re.match(r'"?sep=(.)"?\n', text):
        text, separators, expected = text[hint.end() :], hint[1], True
    scores = {separator: regularity(text[:100_000], separator, expected) for separator in separators}
    separator = max(scores, key=lambda each: scores[each])
    if scores[separator][0] < (REGULAR_IF_NAMED if expected else REGULAR):
        return []
    try:
        return list(sheet_blocks(rows_in(text, separator)))
    except csv.Error:
        raise Unreadable(
            "CSV with a quotation mark that is never closed, or a cell of over 131,072 characters"
        ) from None


def rows_in(text: str, separator: str) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # A StringIO would take four bytes a character.
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def regularity(sample: str, separator: str, expected: bool) -> tuple[float, int, bool]:
    """The share of rows that have the usual number of cells. Of equal shares the rarer separator wins."""
    rows = [row for row in islice(rows_in(sample, separator), SAMPLE_ROWS) if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0, False
    width, count = widths.most_common(1)[0]
    start = next(number for number, row in enumerate(rows) if len(row) == width)
    if not expected:
        # Prose has commas too, with a space after each; code has semicolons and tabs at the ends of its lines.
        spaced = sample.count(f"{separator} ") > 0.8 * sample.count(separator)
        named = sum(0 < len(cell) < 60 and not cell.endswith(".") for cell in rows[start])
        if count < 2 or start > 5 or named < max(2, width - 1) or (spaced and (count < 4 or width < 3)):
            return 0, 0, False
        if re.search(r"(?m)^(?:\|? ?:?-{3,}|```)", sample):  # Markdown.
            return 0, 0, False
    return count / (len(rows) - min(start, 5)), count, separator != ","


def json_blocks(text: str) -> list[str]:
    """Nothing if the text is neither JSON nor JSON Lines. Numbers keep their spelling."""
    position = next_value(text, 0)
    if not text.startswith(("{", "["), position):
        return []
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    values = []
    try:
        while position < len(text):
            stop_if_unwanted()
            value, end = decoder.raw_decode(text, position)
            position = next_value(text, end)
            values.append(value)
        return list(value_blocks(values[0] if len(values) == 1 else values, ()))
    except ValueError:
        mended = LAST_COMMA.sub(lambda found: found[0].removeprefix(","), text) if len(text) < LONGEST_TYPED else text
        return json_blocks(mended) if mended != text else []
    except RecursionError:
        raise Unreadable("JSON that is nested too deeply") from None


def next_value(text: str, position: int) -> int:
    gap = BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def value_blocks(value: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, dict):
        simple = {key: each for key, each in value.items() if is_simple(each)}
        if simple:
            yield layout.heading(2, " / ".join(path)[-200:])
        yield from (layout.item(f"{key}: {spelled(each)}") for key, each in simple.items() if spelled(each))
        for key, each in value.items():
            if key not in simple:
                yield from value_blocks(each, (*path, key))
    elif is_simple(value):
        yield from (layout.item(spelled(each)) for each in (value if isinstance(value, list) else [value]))
    elif table := records_table(value):
        yield from (layout.heading(2, " / ".join(path)[-200:]), *table)
    else:
        for number, each in enumerate(value, 1):
            yield from value_blocks(each, (*path, str(number)))


def records_table(values: list[Any]) -> list[str]:
    if all(isinstance(row, list) and is_simple(row) for row in values):
        return list(sheet_blocks(list(map(spelled, row)) for row in values))
    if not all(isinstance(record, dict) for record in values):
        return []
    tables = []
    for start in range(0, len(values), LONGEST_TABLE):
        records = [dict(fields(record, "")) for record in values[start : start + LONGEST_TABLE]]
        names = list(dict.fromkeys(name for record in records for name in record))
        if len(names) > WIDEST_RECORD or not all(is_simple(each) for record in records for each in record.values()):
            return []
        tables.append(layout.table([names], ([spelled(record.get(name)) for name in names] for record in records)))
    return tables


def fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from fields(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def is_simple(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(each, (dict, list)) for each in value)
    return not isinstance(value, dict)


def spelled(value: Any) -> str:
    if isinstance(value, str):  # As numbers are too.
        return value
    if isinstance(value, list):
        return "; ".join(map(spelled, value))
    return "" if value is None else json.dumps(value)
