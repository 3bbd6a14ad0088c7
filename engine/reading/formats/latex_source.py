"""What TeX does to a source before it prints: comments go, and the author's own commands are written out."""

import re

from engine.reading.errors import check_text_size
from engine.reading.stopping import stop_if_unwanted
from store.records.options import Limits

ARGUMENT = r"(?:[^{}\\]|\\.){0,5000}+"
for _ in range(4):  # Braces within braces.
    ARGUMENT = rf"(?:[^{{}}\\]|\\(?s:.)|\{{{ARGUMENT}\}}){{0,5000}}+"
UNPRINTED = re.compile(
    r"(?P<kept>\\begin\{(verbatim|Verbatim|lstlisting|minted)\}.*?(?:\\end\{\2\}|\Z)|\\verb(\W)[^\n]{0,200}?\3"
    r"|\\(?:url|href)\{[^{}\n]{0,2000}\}|\\[\\%])"
    r"|%[^\n]*+(?:\n(?![ \t]*\n)[ \t]*)?"
    r"|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)"
    rf"|\\pdfstringdefDisableCommands\s*\{{{ARGUMENT}\}}",  # Its definitions hold only in a PDF's bookmarks.
    re.DOTALL,
)
DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def)\*?\s*\{?\\([A-Za-z]+)\}?(?:\s*\[(\d)\]|((?:#\d)*))"
    rf"(?:\[([^\[\]]{{0,200}})\])?\s*\{{({ARGUMENT})\}}"
)
COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
GROUP = re.compile(rf"\s*\{{({ARGUMENT})\}}")
OPTION = re.compile(r"\[([^\[\]]{0,200})\]")
TOO_LONG = "too much text with its commands written out"
ROUNDS = 5  # A command may be written in terms of another.


def printed_source(source: str, limits: Limits) -> str:
    source = UNPRINTED.sub(lambda found: found["kept"] or "", re.sub(r"\r\n?", "\n", source))
    defined = {found[1]: found for found in DEFINITION.finditer(source)}
    source = DEFINITION.sub("", source)
    for _ in range(ROUNDS if defined else 0):
        source, before = expanded(source, defined, limits), source
        if source == before:
            break
    return source


def expanded(source: str, defined: dict[str, re.Match[str]], limits: Limits) -> str:
    pieces, at, size = [], 0, len(source)
    for command in COMMAND.finditer(source):
        if command.start() < at or not (definition := defined.get(command[1])):
            continue
        stop_if_unwanted()
        pieces.append(source[at : command.start()])
        at, text = command.end(), definition[5]
        for number in range(1, int(definition[2] or len(definition[3] or "") // 2) + 1):
            is_optional = number == 1 and definition[4] is not None
            given = (OPTION if is_optional else GROUP).match(source, at)
            value = given[1] if given else definition[4] if is_optional else ""
            check_text_size(size + len(value) * text.count(f"#{number}"), limits, TOO_LONG)
            text, at = text.replace(f"#{number}", value), given.end() if given else at
        pieces.append(text + "{}" * bool(re.search(r"\\[A-Za-z]+$", text[-50:])))  # Or it would run into the next word.
        check_text_size(size := size + len(text) - (at - command.start()), limits, TOO_LONG)
    return "".join([*pieces, source[at:]])
