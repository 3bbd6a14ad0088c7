"""Plain text to inline Markdown, and back."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# An underscore inside a word, and a lone ampersand, mean nothing to Markdown. The rest are markup
# here or in Obsidian.
SPECIAL = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#(?!$)|(?<=\s)#$|=(?==)|%(?=%)|^[>+-]")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")
STRUCK_OUT = re.compile(r"(?<![\\`])~~[^~`]{1,500}~~")
MARKUP = re.compile(r"[\\`*_\[<&~]")
LONGEST_MARKUP = 30_000  # Characters. No sentence is longer, and on longer text the parser's time is not linear.


@cache
def markdown_parser() -> "MarkdownIt":
    """HTML stays text, so that no sentence can hide from the gates in it."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")


def one_line(text: str) -> str:
    return " ".join(CONTROL.sub("", text).split())


def escape(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", SPECIAL.sub(r"\\\g<0>", one_line(text)))


def inline_tokens(markup: str) -> "list[Token]":
    """Without what the user has struck out, which is neither checked nor exported."""
    from markdown_it.token import Token

    markup = STRUCK_OUT.sub("", markup)
    if len(markup) > LONGEST_MARKUP or not MARKUP.search(markup):
        return [Token("text", "", 0, content=markup)]
    return markdown_parser().parseInline(markup)[0].children or []


def plain(markup: str) -> str:
    return without_markup(markup) if MARKUP.search(markup) else one_line(markup)


@lru_cache(maxsize=8192)
def without_markup(markup: str) -> str:
    return one_line("".join(" " if token.type.endswith("break") else token.content for token in inline_tokens(markup)))
