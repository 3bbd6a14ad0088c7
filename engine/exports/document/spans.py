"""Inline Markdown as runs of styled text."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from engine.reading.addresses import web_parts
from engine.report.inline import inline_tokens

# XML allows none of these, and the direction marks could make a sentence read as another.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    small: bool = False
    colour: str = ""  # The name of one in the style.


def visible(text: str) -> str:
    return UNPRINTABLE.sub("", text.replace("\f", "\n"))


def flat(text: str) -> str:
    return " ".join(visible(text).split())


def web_link(url: str) -> str:
    """A URL escaped for a link, or "" if it is no web address."""
    return quote(url.strip(), safe=":/?#[]@!$&()*+,;=%~", errors="replace") if web_parts(url) else ""


def spans_of(markup: str) -> tuple[Span, ...]:
    spans, strong, stressed, link = [], 0, 0, ""
    for token in inline_tokens(markup):
        if token.tag == "strong":
            strong += token.nesting
        elif token.tag == "em":
            stressed += token.nesting
        elif token.tag == "a":
            link = web_link(str(token.attrs.get("href", "")))
        elif text := " " if token.type.endswith("break") else visible(token.content):
            spans.append(Span(text, strong > 0, stressed > 0, token.type == "code_inline", link))
    return tuple(spans)
