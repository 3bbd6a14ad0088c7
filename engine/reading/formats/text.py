"""Text files: JSON, CSV, Markdown and plain prose."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.formats.data import csv_blocks, json_blocks
from engine.text.dates import date_in
from store.records.evidence import Page

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FRONT_MATTER = re.compile(r"\A---[ \t]*\n(\w[\w -]*:(?:.*\n){1,100}?)(?:---|\.\.\.)[ \t]*\n")
MARKDOWN = re.compile(
    r"^(?:#{1,6} +\S|```|~~~|> |={3,}[ \t]*$|\|? ?:?-{3,}:? ?\|)|\]\(\S|\]: http|\*\*\w[^*\n]{0,200}\*\*|<su[pb]>",
    re.MULTILINE,
)
FENCED_DATA = re.compile(r"\s*+```(?:csv|tsv|jsonl?)\n([^`]*+)```\s*")  # As it is copied from a chat.
NOTE_CALL = re.compile(r"(?<=\S)\[\^[\w-]{1,30}\](?!:)")
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\W\d][^\[\]|\n]{0,200})\]\]")
# The Markdown parser is slow and greedy. Past either of these, a file is read as plain text with headings.
MOST_MARKS, LONGEST_MARKDOWN = 200_000, 10_000_000
HEADING = re.compile(r"(#{1,6}) +(.+)")
FIELD = re.compile(r"[\w ]{1,20}: ")  # As in the head of an e-mail.
RULE = re.compile(r"\s*([-=~*_])\1{2,}\s*")


def read(raw: RawDocument) -> Page:
    text, url = raw.text.replace("\r\n", "\n").replace("\r", "\n"), raw.url
    if fenced := FENCED_DATA.fullmatch(text):
        text = fenced[1]
    if blocks := json_blocks(text):
        return Page(url, "", layout.join(blocks))
    marked = url.lower().endswith((".md", ".markdown")) or FRONT_MATTER.match(text)
    if not marked and (blocks := csv_blocks(text, url)):
        return Page(url, "", layout.join(blocks))
    if marked or MARKDOWN.search(text[:100_000]):
        return read_marked_text(text, url)
    return Page(url, "", layout.join(prose_blocks(text)))


def read_marked_text(text: str, url: str) -> Page:
    affordable = len(text) < LONGEST_MARKDOWN and sum(map(text.count, "[*<")) < MOST_MARKS
    return read_markdown(text, url) if affordable else Page(url, "", layout.join(prose_blocks(text)))


@cache
def markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.parse("*a*")  # It sets up its rules on first use, which two threads must not do at once.
    return parser


def read_markdown(text: str, url: str) -> Page:
    from engine.reading.html.page import read_fragment

    fields = {}
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = {key.lower(): value.strip("\"'[] ") for key, value in re.findall(r"(?m)^(\w+): +(.*)", front[1])}
    parser = markdown_parser()
    tokens = parser.parse(re.sub(r"(?m)^\[\^([\w-]{1,30})\]:", r"\nNote \1:", text))
    for token in (child for block in tokens for child in block.children or () if child.type == "text"):
        if "[" in token.content:
            token.content = WIKI_LINK.sub(r"\1", NOTE_CALL.sub("", token.content))
    return replace(
        read_fragment(f"<body>{parser.renderer.render(tokens, parser.options, {})}", url),
        title=fields.get("title", ""),
        author=fields.get("author", ""),
        published=date_in(fields.get("published") or fields.get("date", "")),
        modified=date_in(fields.get("updated") or fields.get("modified", "")),
    )


def prose_blocks(text: str) -> Iterator[str]:
    for chunk in re.split(r"\n(?:[^\S\n]*\n)+|\f", textwrap.dedent(text)):
        lines = [line.rstrip() for line in chunk.splitlines() if line.strip()]
        if len(lines) > 1 and RULE.fullmatch(lines[1]) and len(lines[0]) < 100 and not RULE.fullmatch(lines[0]):
            yield layout.heading(1 if "=" in lines[1] else 2, lines[0])
            lines = lines[2:]
        elif len(lines) == 1 and (heading := HEADING.fullmatch(lines[0])):
            yield layout.heading(len(heading[1]), heading[2])
            continue
        lines = [line for line in lines if not RULE.fullmatch(line)]
        columns = [re.split(r" {2,}|\t", line.strip()) for line in lines] if len(lines) > 2 else []
        if columns and len(columns[0]) > 1 and all(len(row) == len(columns[0]) for row in columns):
            yield layout.table(columns[:1], columns[1:])
        else:
            yield from map(layout.paragraph, reflow(lines))


def reflow(lines: list[str]) -> Iterator[str]:
    """A line runs on if it was wrapped: the next word would not have fitted, or goes on in lower case."""
    width = max(map(len, lines), default=0)
    run: list[str] = []
    for line in lines:
        start = line.lstrip()
        if run:
            last = run[-1]
            unspaced = bool(layout.UNSPACED.match(last[-1]))
            full = len(last) + len(start.split()[0][: 2 if unspaced else 40]) >= 0.85 * width
            wrapped = full and (15 if unspaced else 45) <= width <= 130
            ended = last[-1] in ".!?:。！？"
            goes_on = (start[0].islower() or last[-1] in ",、，") and not ended
            is_item = layout.BULLET.match(start) or layout.NUMBERED.match(start)
            if is_item or (FIELD.match(start) and FIELD.match(last)) or not (wrapped or goes_on):
                yield layout.unwrap(run)
                run = []
        run.append(line)
    yield layout.unwrap(run)
