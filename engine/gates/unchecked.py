"""Text that is no statement, so that no quote can check it. Whatever of it a user adds is warned of."""

import re
from collections.abc import Iterator, Sequence

from engine.gates.claims import shorten
from engine.gates.statements import sentences_in, straightened
from engine.report.frame import source_table_at
from engine.report.inline import CONTROL
from engine.report.markers import MARKER
from engine.report.tree import Block, Row, walk
from store.records.dossier import Dossier
from store.records.report import Finding, Frame, Statement

# The lines that a report is given in a vault.
OWN_FRONT_MATTER = re.compile(
    r"""---|tags:|sources:(?: \[\])?|date: '?\d{4}-\d\d-\d\d'?|tags: \[research, deep-research\]"""
    r"""|- (?:deep-)?research|- ['"]\[\[sources/\d+-[^\s\[\]]+\]\]['"]"""
)
ONE_WORD = re.compile(r"[\w+#.-]{0,16}")  # As the language of a code block is, and the kind of a call-out.
CALLOUT = re.compile(r"\[!(\w+)\]")
LARGE_NUMBER = re.compile(r"\d{3,9}")
LITERAL = re.compile(r"\\.|`[^`]{0,2000}`|<\w+:[^\s<>]{0,4000}>")  # Escapes, code and bare URLs are shown as written.
LINK_TARGET = re.compile(r"\]\(<?([^\n]{1,2000}?)>?\)(?![^\s(]{0,200}\))")
# HTML, an Obsidian comment or struck-out text: a viewer would show other words than were checked.
HIDING = re.compile(r"<!--|</?[A-Za-z][\w-]{0,30}(?:\s[^<>]{0,200})?/?>|%%|(?<![\w~])~~?[^\s~][^~]{0,2000}(?<!\s)~")
BULLETS = " \t>*+-.)0123456789"

Remark = tuple[str, str, int]  # What it is, its text, its line.


def unchecked_text(
    blocks: Sequence[Block], statements: Sequence[Statement], dossier: Dossier, frame: Frame
) -> Iterator[Finding]:
    yield from changed_headings(blocks, frame)
    urls = {source.page.url for source in dossier.sources.values()}
    remarks = [
        *new_labels(blocks, statements, frame),
        *stray_markers(blocks, frame),
        *(remark for block in blocks for remark in remarks_on(block, urls)),
    ]
    for what, text, line in remarks:
        yield Finding("warn", f"No gate can check the {what} “{shorten(text)}”", line)


def changed_headings(blocks: Sequence[Block], frame: Frame) -> Iterator[Finding]:
    """Warns of each new or moved heading, since it can say whom the statements under it are about."""
    position = 0
    for block in (block for block in blocks if block.level and frame.titles):
        if (title := block.text) in frame.titles[position:]:
            position = frame.titles.index(title, position) + 1
        elif title not in frame.headings:
            text = f"The heading “{shorten(title)}” is new or has moved, and no gate can check it"
            yield Finding("warn", text, block.lines[0] + 1)


def new_labels(blocks: Sequence[Block], statements: Sequence[Statement], frame: Frame) -> Iterator[Remark]:
    checked, saved = {statement.place for statement in statements}, set(map(straightened, frame.labels))
    for place, sentence in sentences_in(blocks, frame):
        if blocks[place[0]].kind == "table" and place not in checked and straightened(sentence.text) not in saved:
            yield "table label", sentence.text, sentence.line


def remarks_on(block: Block, urls: set[str]) -> Iterator[Remark]:
    if block.kind == "front matter":
        for line, text in enumerate((block.rows[0].code or "").splitlines(), 1):
            if not OWN_FRONT_MATTER.fullmatch(text.strip()):
                yield "front matter", text, line
        return
    for row in block.rows:
        line = next((sentence.line for cell in row.cells for sentence in cell), block.lines[0] + 1)
        for what, text in (*in_prefix(row, block), *in_markup(row, urls)):
            yield what, text, line


def in_prefix(row: Row, block: Block) -> Iterator[tuple[str, str]]:
    for name in (row.language, *CALLOUT.findall(row.prefix)):
        if not ONE_WORD.fullmatch(name):
            yield "caption", name
    for number in LARGE_NUMBER.findall(row.prefix):
        if int(number) > len(block.rows):  # As a year is.
            yield "list number", number


def in_markup(row: Row, urls: set[str]) -> Iterator[tuple[str, str]]:
    for cell in row.cells:
        markup = " ".join(sentence.markup for sentence in cell)
        if control := CONTROL.search(markup):
            yield "control character", f"U+{ord(control[0]):04X}"
        markup = LITERAL.sub("…", markup.replace("](<", "]("))
        yield from (("link to", target) for target in LINK_TARGET.findall(markup) if target not in urls)
        yield from (("markup", hiding) for hiding in HIDING.findall(markup))


def stray_markers(blocks: Sequence[Block], frame: Frame) -> Iterator[Remark]:
    """Finds markers outside statements, which a reader would take for the gates' word on what stands near."""
    listing = source_table_at(blocks, frame)
    for place, sentence in walk(blocks):
        if sentence.mark or (place[0] == listing and (sentence.label or sentence.citations)):
            yield "marker of", sentence.text, sentence.line
    for block in (block for block in blocks if any(not cell for row in block.rows for cell in row.cells)):
        for number, line in enumerate(block.raw.splitlines(), block.lines[0] + 1):
            for cell in line.split("|"):
                if cell.strip(BULLETS) and not MARKER.sub("", cell).strip(BULLETS):
                    yield "marker", cell, number
