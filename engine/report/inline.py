"""Plain text to inline Markdown, and back."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# An underscore inside a word, and a lone ampersand, mean nothing to Markdown. The rest are markup
# here or in Obsidian.
SPECIAL = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#(?!$)|(?<=\s)#$|=(?==)|%(?=%)|^[>+-]")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")
STRUCK_OUT = re.compile(r"(?<![\\`])~~[^~`]{1,500}~~")
MARKUP = re.compile(r"[\\`*_\[<&]")


@cache
def markdown_parser(*, blocks_only: bool = False) -> "MarkdownIt":
    """HTML and link definitions stay text, so that no sentence can hide from the gates in them."""
    from markdown_it import MarkdownIt

    skipped = ["reference", *(["inline", "text_join"] if blocks_only else [])]
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(skipped)


def one_line(text: str) -> str:
    return " ".join(CONTROL.sub("", text).split())


def escape(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", SPECIAL.sub(r"\\\g<0>", one_line(text)))


@lru_cache(maxsize=8192)
def plain(markup: str) -> str:
    markup = STRUCK_OUT.sub("", markup)
    if not MARKUP.search(markup):
        return one_line(markup)
    tokens = markdown_parser().parseInline(markup)[0].children or []
    return one_line("".join(" " if token.type.endswith("break") else token.content for token in tokens))
