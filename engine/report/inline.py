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
TAG_START = re.compile(r"\\<(?=[A-Za-z/!?])")
URL_START = r"(?<![A-Za-z0-9+.-])[A-Za-z0-9+.-]{1,30}://|(?i:https?://|ftp://|www\.)|//(?=[\w:@%-]+\.\w)"
IN_URL = r"(?:(?!~~)[^\s`<>\[\]\\|\"“”（）。、，])"
MAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
ADDRESS = re.compile(rf"((?:(?:{URL_START}){IN_URL}+(?<![.,;:!?)'’*_])|{MAIL})+)")
MAY_BE_LIVE = re.compile(r"(?i)[<\[`@&]|//|www\.|\\[a-z:/.]")
LONGEST_CODE = 1_000
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")
STRUCK_OUT = re.compile(r"(?<![\\`])~~[^~`]{1,500}~~")
MARKUP = re.compile(r"[\\`*_\[<&~]")
LONGEST_MARKUP = 30_000  # Characters. No sentence is longer, and on longer text the parser's time is not linear.


@cache
def markdown_parser() -> "MarkdownIt":
    """The parser of inline Markdown. HTML stays text, so that no sentence can hide from the gates in it."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")


def one_line(text: str) -> str:
    return " ".join(CONTROL.sub("", text).split())


def escape(text: str) -> str:
    """Plain text as Markdown that shows it, and in which nothing is a link, a picture or HTML."""
    return LIST_NUMBER.sub(r"\1\\\2", as_text(one_line(text)))


def as_text(text: str) -> str:
    """Escapes text for Markdown. An address becomes code, since viewers link it however it is escaped."""
    pieces = ADDRESS.split(text) if "//" in text or "www." in text.lower() or "@" in text else [text]
    return "".join(f"`{piece}`" if n % 2 else escape_marks(piece) for n, piece in enumerate(pieces))


def escape_marks(text: str) -> str:
    # Some dialects know no backslash before a tag.
    return TAG_START.sub("&lt;", SPECIAL.sub(r"\\\g<0>", text))


def inert(markup: str) -> str:
    """Markup from a model or a stranger with only its emphasis and code. A link keeps its words; a picture goes."""
    if not MAY_BE_LIVE.search(markup):
        return markup
    kept = ""
    for token in inline_tokens(markup):
        if token.tag in ("em", "strong"):
            kept += token.markup
        elif token.type != "image":
            # Longer code could be split into sentences, and lose its fence.
            is_code = token.type == "code_inline" and "`" not in token.content and len(token.content) <= LONGEST_CODE
            piece = f"`{token.content}`" if is_code else " " if token.type.endswith("break") else as_text(token.content)
            kept += " " * (kept.endswith("`") and piece.startswith("`")) + piece
    return LIST_NUMBER.sub(r"\1\\\2", one_line(kept))


def inline_tokens(markup: str) -> "list[Token]":
    """Parses inline markup, without what the user has struck out, which is neither checked nor exported."""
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
