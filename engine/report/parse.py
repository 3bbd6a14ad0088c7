"""Markdown to the document tree."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.report.inline import markdown_parser
from engine.report.markers import split_sentences
from engine.report.tree import Block, Row, Sentence

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

FRONT_MATTER = re.compile(r"---\r?\n(?:(?:[\w-]+:|[ \t]*- |[ \t]+\S)[^\r\n]*\r?\n)+---(?:\r?\n|$)")
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
CALLOUT_OR_BOX = re.compile(r"\[!\w+\][+-]?\s*|\[[ xX]\] +")


def parse(markdown: str) -> list[Block]:
    """Joined, the blocks' `raw` texts are `markdown` again."""
    from markdown_it.tree import SyntaxTreeNode

    text = markdown.removeprefix("\ufeff")
    blocks = []
    if front := FRONT_MATTER.match(text):
        height = len(LINE.findall(front[0]))
        blocks.append(Block("front matter", (Row((), code=front[0]),), (0, height)))
        text = "\n" * height + text[front.end() :]
    blocks += map(block_of, SyntaxTreeNode(markdown_parser(blocks_only=True).parse(text)).children)
    lines = LINE.findall(markdown)
    starts = [0, *(block.lines[0] for block in blocks[1:]), len(lines)]
    return [replace(block, raw="".join(lines[starts[b] : starts[b + 1]])) for b, block in enumerate(blocks)]


def block_of(node: "SyntaxTreeNode") -> Block:
    lines = node.map or (0, 0)
    rows = tuple(rows_of(node, "", ""))
    match node.type:
        case "heading":
            return Block("heading", rows, lines)
        case "bullet_list" | "ordered_list":
            return Block("list", rows, lines)
        case "blockquote":
            return Block("quote", rows, lines)
        case "table":
            return Block("table", rows, lines)
        case "fence" | "code_block":
            return Block("code", rows, lines)
        case "hr":
            return Block("rule", rows, lines)
    return Block("paragraph", rows, lines)


def rows_of(node: "SyntaxTreeNode", opening: str, indent: str) -> Iterator[Row]:
    """`opening` is the prefix of the node's first row, and `indent` that of the others."""
    line = node.map[0] + 1 if node.map else 0
    match node.type:
        case "heading":
            markup = node.children[0].content
            marked = split_sentences(markup, line)
            cell = marked if any(s.citations or s.refs or s.mark for s in marked) else (Sentence(markup, line=line),)
            yield Row((cell,), opening + "#" * int(node.tag[1]) + " ")
        case "paragraph":
            markup = node.children[0].content
            if opening and (box := CALLOUT_OR_BOX.match(markup)):
                opening += box[0].strip() + (f"\n{indent}" if "\n" in box[0] else " ")
                markup, line = markup[box.end() :], line + box[0].count("\n")
            yield Row((split_sentences(markup, line),), opening)
        case "fence" | "code_block":
            yield Row((), opening, code=node.content.rstrip("\n"), language=node.info.strip())
        case "tr":
            yield Row(tuple(split_sentences(cell.children[0].content, line) for cell in node.children), opening)
        case _:
            if node.type == "list_item":
                bullet = f"{node.info}{node.markup} "
                opening, indent = opening + bullet, indent + " " * len(bullet)
            elif node.type == "blockquote":
                opening, indent = opening + "> ", indent + "> "
            for child in node.children:
                yield from rows_of(child, opening, indent)
                opening = indent
