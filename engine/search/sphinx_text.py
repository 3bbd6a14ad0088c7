"""Sphinx's plain-text output, in which Python ships its reference, in the form of a stored page."""

import re
import textwrap
from itertools import groupby, takewhile

UNDERLINES = '*=-~"^'
MARKER = re.compile(r"(\*|\d+\.|\[\d+\]) +")
ASIDE = re.compile(r"(Note|Warning|See also|Caution|Hint|Tip|Important):|-\[ .* \]-")
STATEMENT = re.compile(r"(?m)^\s*(#|>>>)|  # |::=|^\s*(def|class|for|if|while|with|try|match|async|except)\b.*:$")
WORD = re.compile(r"[(*“]*[^\W\d_][\w’-]*[*”).,;:]*")
LONGEST_TERM = 60


def stored_text(source: str) -> str:
    blocks = re.split(r"\n(?: *\n)+", source.strip("\n").replace("\xa0", " "))
    pairs = zip(blocks, [*blocks[1:], ""], strict=True)
    parts: list[str] = []
    for code, run in groupby(pairs, key=lambda pair: is_code(*pair)):
        if code:
            parts.append("```\n" + textwrap.dedent("\n\n".join(block for block, _ in run)) + "\n```")
        else:
            parts += (part for block, following in run for part in converted(block, following))
    return "\n\n".join(parts)


def indent(block: str) -> int:
    return len(block) - len(block.lstrip(" "))


def is_prose(block: str) -> bool:
    """Whether an indented block is prose. It looks like code but for what it says."""
    text = re.sub(r'"[^"]*"', "x", block.strip())
    if MARKER.match(text) or ASIDE.match(text):
        return True
    if not text or STATEMENT.search(text):
        return False
    words = sum(bool(WORD.fullmatch(word)) for word in text.split())
    share = words / len(text.split())
    return share >= 0.5 if re.search(r"[^.][.:][)”*]?( \[\d\])?$", text) else words >= 5 and share >= 0.8


def is_term(block: str, following: str) -> bool:
    """Whether a block is a signature or a name, which the deeper block after it describes."""
    short = len(block.strip()) < LONGEST_TERM and not block.endswith((".", ":"))
    return indent(following) > indent(block) and is_prose(following) and (short or not is_prose(block))


def is_code(block: str, following: str) -> bool:
    if block.lstrip().startswith((">>>", "Traceback (most recent call last):")):
        return True
    return bool(indent(block)) and not (is_prose(block) or is_term(block, following) or is_table(block))


def is_table(block: str) -> bool:
    return bool(re.match(r" *\+-[-+]+\+\n.*\|", block)) and block.endswith("-+")


def converted(block: str, following: str) -> list[str]:
    lines = textwrap.dedent(block).split("\n")
    if len(lines) == 2 and len(set(lines[1])) == 1 and lines[1][0] in UNDERLINES:
        return [f"{'#' * (UNDERLINES.index(lines[1][0]) + 1)} {plain(lines[:1])}"]
    if is_table(block):
        return [table(lines)]
    if marker := MARKER.match(lines[0]):
        bullet = "- " if marker[1] == "*" else f"{marker[1]} " if marker[1].endswith(".") else ""
        return [bullet + plain([lines[0][marker.end() :], *lines[1:]])]
    if ASIDE.fullmatch(block.strip()):
        return []
    if is_term(block, following) and not is_prose("\n".join(lines[1:])):  # Of several signatures, the first.
        return [f"###### {plain([lines[0], *takewhile(indent, lines[1:])])}"]
    if len(lines) > 1 and indent(lines[1]) and not ASIDE.match(lines[0]):  # A term, with its text right below.
        return [f"###### {plain(lines[:1])}", *converted("\n".join(lines[1:]), following)]
    return [plain(lines)]


def plain(lines: list[str]) -> str:
    text = " ".join(re.sub(r"(?<=\w-)\n\s*", "", "\n".join(lines)).split())
    text = re.sub(r'(?<![\w"*])(\*\*?)(\w[^*"]*?)\1(?![\w*])', r"\2", text)
    return re.sub(r"(?<=[\w.,\"]) \[\d\](?=[\s.,;]|$)", "", text)  # A footnote mark would read as a citation.


def table(lines: list[str]) -> str:
    borders = [position for position, character in enumerate(lines[0]) if character == "+"]
    rows: list[list[list[str]]] = []
    for line in lines:
        if re.fullmatch(r"[+|][-=+|]+", line):
            rows.append([[] for _ in borders[1:]])
        else:
            for cell, start, end in zip(rows[-1], borders, borders[1:], strict=False):
                cell.append(line[start + 1 : end].strip())
    header, *body = (" | ".join(plain(cell).replace("|", "\\|") for cell in row) for row in rows[:-1])
    return "\n".join(f"| {row} |" for row in (header, " | ".join("---" for _ in borders[1:]), *body))
