"""The document tree to Markdown."""

import re
from collections.abc import Sequence

from engine.report.markers import join_sentences
from engine.report.tree import Block, Row

BULLET = re.compile(r"[-*+] |\d+[.)] ")
BLANK_LINE_AT_END = re.compile(r"(?:\r\n|\n|\r(?!\n))[ \t]*(?:\r\n|\n|\r)[ \t\r\n]*$")


def render(blocks: Sequence[Block]) -> str:
    """Writes blocks as Markdown. An unedited one keeps its bytes; the others take the line ending of the first."""
    newline = "\r\n" if blocks and "\r\n" in blocks[0].raw else "\n"
    pieces: list[str] = []
    previous = None
    for block in blocks:
        if not (text := block.raw or render_block(block).replace("\n", newline)):
            continue
        neighbours = previous and previous.raw and block.raw and previous.lines[1] == block.lines[0]
        if pieces and not neighbours and not BLANK_LINE_AT_END.search(pieces[-1][-200:]):
            pieces.append(newline if pieces[-1].endswith(("\n", "\r")) else newline * 2)
        pieces.append(text)
        previous = block
    return "".join(pieces)


def render_block(block: Block) -> str:
    """One block as Markdown, or "" once nothing is left in it."""
    if block.kind == "rule":
        return "---\n"
    if block.kind == "front matter":
        return block.rows[0].code or ""
    if block.kind == "table":
        head, *body = block.rows
        # A row that has only its label left says nothing.
        body = [row for row in body if any(row.cells[1:]) or any(s.citations or s.mark for s in row.cells[0])]
        rule = "|" + "---|" * len(head.cells) + "\n"
        return table_line(head) + rule + "".join(map(table_line, body)) if body else ""
    text = ""
    for row in block.rows:
        if row.code is None and not any(row.cells):
            continue
        indent = BULLET.sub(lambda bullet: " " * len(bullet[0]), re.split(r"[\[#]", row.prefix)[0])
        if text and not BULLET.search(row.prefix):
            text += indent.rstrip() + "\n"
        text += row.prefix + f"\n{indent}".join(row_lines(row)) + "\n"
    return text


def row_lines(row: Row) -> list[str]:
    if row.code is None:
        return [" | ".join(map(join_sentences, row.cells))]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", row.code)), default=0))
    return [fence + highlighted_as(row.language), *row.code.splitlines(), fence]


def highlighted_as(language: str) -> str:
    """A code block's language if it is a programming language, else "": a viewer runs mermaid or dataviewjs."""
    if not (name := re.sub(r"[^\w+#-]", "", language)):
        return ""
    from pygments.lexers import get_all_lexers

    return name if any(name.lower() in aliases for _, aliases, _, _ in get_all_lexers(plugins=False)) else ""


def table_line(row: Row) -> str:
    return "| " + " | ".join(join_sentences(cell).replace("|", "\\|") or "—" for cell in row.cells) + " |\n"
