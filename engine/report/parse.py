"""Markdown to the document tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from engine.report.markers import split_sentences
from engine.report.tree import Block, BlockKind, Row, Sentence

if TYPE_CHECKING:
    from markdown_it.token import Token

# Each line is a key, an item or indented; so prose between two rules is not taken for it.
FRONT_MATTER = re.compile(r"---\r?\n(?>(?:[\w-]++:|- |[ \t]++\S)[^\r\n]*+\r?\n)++---(?:\r?\n|$)")
LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
CALLOUT_OR_BOX = re.compile(r"\[!\w+\][+-]?\s*|\[[ xX]\] +")
KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "blockquote_open": "quote",
    "table": "table",
    "fence": "code",
    "code_block": "code",
    "hr": "rule",
}


def parse(markdown: str) -> list[Block]:
    """Splits Markdown into blocks. Joined, their `raw` texts are `markdown` again."""
    from engine.report.block_rules import block_parser

    text = markdown.removeprefix("\ufeff")
    blocks = []
    if front := FRONT_MATTER.match(text):
        height = len(LINE.findall(front[0]))
        blocks.append(Block("front matter", (Row((), code=front[0]),), (0, height)))
        text = "\n" * height + text[front.end() :]
    tokens = block_parser().parse(text)
    openings = [n for n, token in enumerate(tokens) if token.level == 0 and token.type in KINDS]
    blocks += (block_of(tokens[start:end]) for start, end in pairwise([*openings, len(tokens)]))
    lines = LINE.findall(markdown)
    starts = [0, *(block.lines[0] for block in blocks[1:]), len(lines)]
    return [replace(block, raw="".join(lines[starts[b] : starts[b + 1]])) for b, block in enumerate(blocks)]


def block_of(tokens: Sequence["Token"]) -> Block:
    first, after = tokens[0].map or (0, 0)
    return Block(KINDS[tokens[0].type], tuple(rows_of(tokens)), (first, after))


def rows_of(tokens: Sequence["Token"]) -> Iterator[Row]:
    # For each open item and quotation, what it puts before the next row and before the later ones.
    marks: list[tuple[str, str]] = []
    for n, token in enumerate(tokens):
        if token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} "
            marks.append((bullet, " " * len(bullet)))
        elif token.type == "blockquote_open":
            marks.append(("> ", "> "))
        elif token.type in ("list_item_close", "blockquote_close"):
            marks.pop()
        elif token.nesting == 0:
            opening, indent = ("".join(mark[side] for mark in marks) for side in (0, 1))
            marks = [(later, later) for _, later in marks]
            yield from leaf_rows(token, tokens[n - 1], opening, indent)


def leaf_rows(token: "Token", previous: "Token", opening: str, indent: str) -> Iterator[Row]:
    """The rows of a token that holds text. `opening` is the prefix of its first line, and `indent` of the others."""
    markup, line = token.content, token.map[0] + 1 if token.map else 0
    if token.type == "table":
        yield from table_rows(token.meta["rows"], opening, indent)
    elif token.type in ("fence", "code_block"):
        yield Row((), opening, code=markup.rstrip("\n"), language=token.info.strip())
    elif token.type == "inline" and previous.type == "heading_open":
        marked = split_sentences(markup, line)
        cell = marked if any(s.citations or s.refs or s.mark for s in marked) else (Sentence(markup, line=line),)
        yield Row((cell,), opening + "#" * int(previous.tag[1]) + " ")
    elif token.type == "inline":
        if opening and (box := CALLOUT_OR_BOX.match(markup)):
            opening += box[0].strip() + (f"\n{indent}" if "\n" in box[0] else " ")
            markup, line = markup[box.end() :], line + box[0].count("\n")
        yield Row((split_sentences(markup, line),), opening)


def table_rows(cells_by_line: dict[int, list[str]], opening: str, indent: str) -> Iterator[Row]:
    """A table's rows, each as wide as the head. Surplus cells join the last one, so that they are checked too."""
    last = len(next(iter(cells_by_line.values()))) - 1
    for line, texts in cells_by_line.items():
        cells = [split_sentences(text, line + 1) for text in texts]
        cells += [()] * (last - len(cells))
        yield Row((*cells[:last], tuple(sentence for cell in cells[last:] for sentence in cell)), opening)
        opening = indent
