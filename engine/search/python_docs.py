"""The language reference that ships with Python, for a demo that needs no network."""

import asyncio
import math
import re
import textwrap

from engine.search.base import SearchRequest
from engine.search.library import Library
from engine.search.provider import Found, SearchFailed, Setup
from store.database import Database, transaction
from store.library import forget_files, indexed_files, record_file
from store.records.base import digest
from store.records.evidence import Page

SITE = "Python Language Reference"
UNDERLINES = '*=-~"^'
MARKER = re.compile(r"(\*|\d+\.) +")
ASIDE = re.compile(r"(Note|Warning|See also|Caution|Hint|Tip|Important|CPython implementation detail):|-\[ .* \]-")


class PythonDocs(Library):
    name = "python-docs"
    under = "pydoc:"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.stored = False
        self.storing = asyncio.Lock()

    async def find(self, request: SearchRequest) -> Found:
        async with self.storing:
            if not self.stored:
                await self.off_loop(store_topics)
                self.stored = True
        return await super().find(request)


def store_topics(db: Database) -> None:
    try:
        from pydoc_data.topics import topics
    except ImportError as error:
        raise SearchFailed("this Python was installed without pydoc_data. Use a full build", rest=math.inf) from error
    names = {text: name for name, text in sorted(topics.items(), reverse=True)}  # Some topics have two names.
    pages = {f"pydoc:{name}": topic_page(name, text) for text, name in names.items()}
    with transaction(db):
        known = indexed_files(db, "pydoc:")
        forget_files(db, known.keys() - pages.keys())
        for url, page in sorted(pages.items()):
            if known.get(url) != (digest(page), ""):
                record_file(db, url, digest(page), page)


def topic_page(name: str, text: str) -> Page:
    """Sphinx's plain text, unwrapped into the form of a stored page."""
    blocks = re.split(r"\n(?: *\n)+", text.strip("\n").replace("\xa0", " "))
    parts: list[str] = []
    code: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], ""], strict=True):
        if is_code(block, code):
            code.append(block)
            continue
        if code:
            parts.append(fenced(code))
            code = []
        parts += converted(block, following)
    parts += [fenced(code)] if code else []
    title = parts[0].lstrip("# ") if parts[0].startswith("#") else name
    return Page(f"pydoc:{name}", title, "\n\n".join(parts), site=SITE)


def indent(block: str) -> int:
    return len(block) - len(block.lstrip(" "))


def is_code(block: str, code: list[str]) -> bool:
    """Code and indented prose look alike but for what they say."""
    text = block.strip()
    if text.startswith(">>>") or "::=" in text or (code and indent(block) > indent(code[0])):
        return True
    if not indent(block) or text.startswith("+-") or MARKER.match(text) or ASIDE.match(text):
        return False
    bare = re.sub(r'"[^"]*"', "x", text)
    if re.search(r"(?m)^\s*#|  # |^\s*(def|class|for|if|while|with|try|match|async|except)\b.*:$", bare):
        return True
    plain = sum(bool(re.fullmatch(r"[(*“]*[^\W\d_][\w’-]*[*”).,;:]*", word)) for word in bare.split())
    sentence = re.search(r"[^.][.:][)”*]?( \[\d\])?$", bare) and plain >= 0.5 * len(bare.split())
    return not (sentence or (plain >= 6 and plain >= 0.8 * len(bare.split())))


def fenced(code: list[str]) -> str:
    return "```\n" + textwrap.dedent("\n\n".join(code)) + "\n```"


def converted(block: str, following: str) -> list[str]:
    lines = textwrap.dedent(block).split("\n")
    if len(lines) == 2 and len(set(lines[1])) == 1 and lines[1][0] in UNDERLINES:
        return [f"{'#' * (UNDERLINES.index(lines[1][0]) + 1)} {plain(lines[:1])}"]
    if lines[0].startswith("+-"):
        return [table(lines)]
    if marker := MARKER.match(lines[0]):
        return [("- " if marker[1] == "*" else f"{marker[1]} ") + plain([lines[0][marker.end() :], *lines[1:]])]
    if ASIDE.fullmatch(block.strip()):
        return []
    if len(lines) > 1 and indent(lines[1]) and not ASIDE.match(lines[0]):  # A term and its definition.
        return [f"###### {plain(lines[:1])}", *converted("\n".join(lines[1:]), following)]
    if not indent(block) and indent(following) and not re.search(r"[.:][)”*]?$", lines[-1]) and len(lines[0]) < 80:
        return [f"###### {lines[0]}"]  # A signature.
    return [plain(lines)]


def plain(lines: list[str]) -> str:
    text = " ".join(re.sub(r"(?<=\w-)\n\s*", "", "\n".join(lines)).split())
    text = re.sub(r'(?<![\w"*])(\*\*?)(\w[^*"]*?)\1(?![\w*])', r"\2", text)
    return re.sub(r"(?<=[\w.,\"]) \[\d\](?=\s|$|\.)", "", text)  # A footnote mark would read as a citation.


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
