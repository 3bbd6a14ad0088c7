"""Rewrites the citations of a report, whatever their style, as Footnote's own `[N]`. Lines stay where they are."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from engine.reading.manuscript.notation import CODE_END, CODE_START, OUR_MARKS
from engine.report.inline import markdown_parser
from engine.report.parse import FRONT_MATTER
from engine.stages.audit.entries import ListEntry
from engine.stages.audit.numbering import Numbering
from engine.stages.audit.references import take_references
from engine.stages.audit.rewriting import Rewriting
from store.records.audit import Reference

if TYPE_CHECKING:
    from markdown_it.token import Token

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)")
UNSEEN = (("<!--", "-->"), ("<think>", "</think>"), ('<span style="display: ?none">', "</span>"))
LEFT_OUT = re.compile("|".join(f"{start}(?:(?!{start}).)*?{end}" for start, end in UNSEEN), re.DOTALL)
# A hidden span's number must not look like a citation's.
HIDDEN_DIGITS = "".join(chr(ord(CODE_START) + 1 + digit) for digit in range(10))
HIDING, SHOWING = str.maketrans("0123456789", HIDDEN_DIGITS), str.maketrans(HIDDEN_DIGITS, "0123456789")


def with_numbered_citations(markdown: str) -> tuple[str, list[Reference]]:
    """The prose with `[N]` citations and without its reference lists, and all that it cites or lists."""
    markdown = re.sub(f"[{OUR_MARKS}]", "", markdown)
    lines, code = markdown.split("\n"), fenced_lines(markdown)
    front = FRONT_MATTER.match(markdown)
    height = front[0].count("\n") if front else 0
    text = "\n".join("" if n in code or n < height else line for n, line in enumerate(lines))
    seen = LEFT_OUT.sub(lambda gone: "\n" * gone[0].count("\n"), text).split("\n")
    taken, entries = take_references(seen)
    prose, references = rewrite_citations("\n".join("" if n in taken else line for n, line in enumerate(seen)), entries)
    return "\n".join(lines[n] if n in code else line for n, line in enumerate(prose.split("\n"))), references


def fenced_lines(markdown: str) -> set[int]:
    parser = markdown_parser()
    tokens: list[Token] = []
    parser.block.parse(markdown, parser, {}, tokens)  # Parsing what is inside the blocks would take far longer.
    return {n for token in tokens if token.type == "fence" and token.map for n in range(*token.map)}


def rewrite_citations(prose: str, entries: Sequence[ListEntry]) -> tuple[str, list[Reference]]:
    """Rewrites each citation as `[N]`. Code spans are hidden meanwhile, since `a[1]` cites nothing."""
    spans: list[str] = []

    def hide(span: re.Match[str]) -> str:
        spans.append(span[0])
        return CODE_START + str(len(spans) - 1).translate(HIDING) + CODE_END

    def shown(text: str) -> str:
        return re.sub(
            f"{CODE_START}([{HIDDEN_DIGITS}]+){CODE_END}", lambda m: spans[int(m[1].translate(SHOWING))], text
        )

    numbering = Numbering(entries)
    text = Rewriting(CODE_SPAN.sub(hide, prose), numbering).run()
    found = (each for _, each in sorted(numbering.references.items()))
    return shown(text), [replace(each, url=shown(each.url), title=shown(each.title)) for each in found]
