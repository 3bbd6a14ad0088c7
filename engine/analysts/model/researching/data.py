"""The tables and the data servers that a researcher can query, and how they are described to it."""

import json
from collections import Counter
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from engine.analysts.model.researching.shelf import Shelf
from engine.derived.queried import Origin, is_query, spelled
from engine.derived.tables import DataColumn, distinct, identifier, is_data, tables_in
from engine.report.inline import one_line
from engine.search.base import DataTool

TABLES_A_FILE = 12
VALUES_LISTED = 12


class Tables:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.origins: dict[str, Origin] = {}  # By the table's name.
        self._described = 0  # Pages of the desk.

    def newly_open(self) -> list[str]:
        """Names and describes the tables of the data files that have been opened since the last call."""
        lines, read = [], self.shelf.desk.read
        for index in range(self._described, len(read)):
            page, source = read[index].page, self.shelf.name_at(index)
            if is_query(page) or not is_data(page.text):
                continue
            if page.unread:
                lines.append(f"{source} was read only in part, so sql cannot use it.")
                continue
            stem = PurePosixPath(unquote(urlsplit(page.url).path)).stem
            tables = tables_in(page.text)
            for number, table in enumerate(tables[:TABLES_A_FILE]):
                words = page.site if page.url.startswith("mcp:") else stem
                name = identifier(f"{words} {table.heading}"[:50] if len(tables) > 1 else words[:50])
                name = distinct([*self.origins, name if name[:1].isalpha() else identifier(f"t {name}")])[-1]
                self.origins[name] = Origin(page, number)
                totals = f", without its {table.totals} rows of totals" * bool(table.totals)
                lines.append(f"Table {name} ({source} {one_line(page.title)[:60]}; {len(table.rows):,} rows{totals}):")
                lines += (f"- {column_line(column)}" for column in table.columns())
        self._described = len(read)
        return lines


def column_line(column: DataColumn) -> str:
    counts = Counter(column.values)
    empty = counts.pop(None, 0)
    texts = [repr(value[:40]) for value in counts if isinstance(value, str)]
    numbers = [value for value in counts if isinstance(value, float)]
    facts = [f"{empty:,} NULL"] * bool(empty) + ["all different"] * (len(counts) == len(column.values))
    if column.numeric:
        kind = f"number{f' in {column.unit}' * bool(column.unit)}, {spelled(min(numbers))} to {spelled(max(numbers))}"
        facts += [f"also the text {', '.join(texts[:4])}"] * bool(texts)
    elif len(texts) <= VALUES_LISTED:
        kind = f"text, one of {', '.join(texts)}" if texts else "empty"
    else:
        kind = f"text, {len(texts):,} values such as {', '.join(texts[:3])}"
    return "; ".join([f"{column.name}: {kind}", *facts])


def tool_line(tool: DataTool) -> str:
    arguments = json.dumps(tool.schema, ensure_ascii=False, separators=(",", ":"))
    return f"Tool {tool.server}.{tool.name}: {one_line(tool.description)[:600]} Arguments: {arguments[:3_000]}"
