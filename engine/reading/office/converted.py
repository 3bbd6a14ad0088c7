"""A document that anydoc has converted, as stored text. Its conversion is local; its hosted OCR is never called."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from engine.reading import layout
from engine.reading.addresses import web_parts
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable, too_large
from engine.reading.formulas import picture
from engine.reading.grids import document_table, sheet_blocks
from engine.reading.numbering import numbered_item
from engine.reading.office.signs import NEW_PAGE, TITLE, in_font, runs_in, shifted
from engine.reading.stopping import stop_if_unwanted
from engine.reading.tex import from_tex
from store.records.evidence import Link, Page

if TYPE_CHECKING:
    from anydoc import Format

FIRST_LABELS = {"decimal": "1.", "lower_alpha": "a.", "upper_alpha": "A.", "lower_roman": "i.", "upper_roman": "I."}
ONLY_MARKS = re.compile(r"(?:\s|\[(?:picture|object)\])+")


def convert(data: bytes, kind: "Format", raw: RawDocument, writer: type["ConvertedText"]) -> Page:
    import anydoc

    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise Unreadable("protected by a password") from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"too large to convert ({str(error).partition(': ')[2][:100]}); split it") from None
    except anydoc.ConvertError as error:
        raise Unreadable(f"damaged file ({layout.tidy(str(error))[:100]})") from None
    reading = writer(kind, raw)
    text = layout.join([*reading.blocks(document.blocks), *reading.notes(document.notes)])
    if ONLY_MARKS.fullmatch(text):
        raise Unreadable("only pictures; save it as PDF to have them read by OCR")
    text = re.sub(f"\n*{NEW_PAGE}\n*", "\n\f\n", text)
    links = tuple(reading.links.values())[: layout.MOST_LINKS]
    return Page(raw.url, reading.title, text, paged=kind == "odp", links=links)


class ConvertedText:
    def __init__(self, kind: "Format", raw: RawDocument) -> None:
        self.kind, self.limits = kind, raw.limits
        self.title = ""
        self.links: dict[str, Link] = {}
        self.repeated = 0  # Characters in the places that merged cells cover.

    def blocks(self, blocks: Iterable[Any], depth: int = 0) -> Iterator[str]:
        for block in blocks:
            stop_if_unwanted()
            match block.kind:
                case "heading" | "paragraph":
                    yield self.paragraph(block)
                case "list":
                    yield from self.items(block.list, depth)
                case "table":
                    yield from self.table(block.table)
                case "block_quote":
                    if (quoted := layout.join(self.blocks(block.blocks))) and self.kind in ("odp", "ppt"):
                        yield layout.heading(2, "Speaker notes")
                    yield quoted
                case "code_block":
                    yield layout.code(layout.styled(runs_in(block.text)))
                case "math":
                    yield layout.paragraph(from_tex(block.text))

    def paragraph(self, block: Any) -> str:
        text = self.line(block.content)
        if text == "*" and self.kind == "ppt":  # It stands for the slide's number or the date.
            return ""
        if TITLE in text:
            text = text.replace(TITLE, "")
            self.title = self.title or text
            return layout.heading(1, text)
        if block.kind == "heading":
            return layout.heading(1 if self.kind in ("ods", "odp", "ppt") else block.level, text)
        return layout.paragraph(text)

    def line(self, content: Iterable[Any]) -> str:
        return layout.styled(runs_in("".join(map(self.inline, content))))

    def inline(self, inline: Any) -> str:
        match inline.kind:
            case "text":
                text, style = str(inline.text), inline.style
                if style and style.strike:
                    return ""
                if style and self.kind in ("doc", "ppt"):  # See `old_word`.
                    return shifted(in_font(text, "Symbol") if style.bold else text, style.italic)
                return text
            case "link":
                return self.link("".join(map(self.inline, inline.content)), inline.target.value)
            case "note_ref":
                return self.note_call(inline.note_id)
            case "math":
                return from_tex(inline.text)
            case "image":
                return picture(inline.alt or "")
            case "checkbox":
                return "☑ " if inline.checked else "☐ "
        return "\n" if inline.kind == "line_break" else ""

    def link(self, text: str, url: str) -> str:
        if web_parts(url):
            self.links.setdefault(url, Link(layout.tidy(layout.styled(runs_in(text))), url))
        return text

    def note_call(self, name: str) -> str:
        return ""

    def notes(self, notes: Iterable[Any]) -> list[str]:
        text = layout.join(block for note in notes for block in self.blocks(note.blocks))
        return [layout.heading(1, "Notes"), text] if text else []

    def items(self, listed: Any, depth: int) -> Iterator[str]:
        for number, item in enumerate(listed.items, listed.start):
            blocks = item.blocks
            if blocks and blocks[0].kind == "paragraph":
                text = self.line(blocks[0].content).replace(TITLE, "")
                if listed.marker in FIRST_LABELS and not item.marker_label:
                    yield numbered_item(text, depth, FIRST_LABELS[listed.marker], number)
                elif text.strip():
                    yield layout.item(f"{item.marker_label or ''} {text}", depth)
                blocks = blocks[1:]
            yield from self.blocks(blocks, depth + 1)

    def table(self, table: Any) -> Iterator[str]:
        slots, is_sheet = table.grid, self.kind == "ods"
        if not is_sheet and (table.kind == "layout" or len(slots) < 2 or all(len(row) < 2 for row in slots)):
            yield from (block for row in slots for slot in row if slot.cell for block in self.blocks(slot.cell.blocks))
            return
        grid = self.grid(slots)
        if is_sheet:
            yield from sheet_blocks(grid)
            return
        headers = table.header_rows
        if len(grid) > 2 and slots[0][-1].kind == "covered" and sum(map(bool, grid[0])) == 1:
            yield layout.paragraph(" ".join(grid.pop(0)))
            headers -= 1
        yield layout.table(grid[:headers], grid[headers:]) if 1 < headers < len(grid) else document_table(grid)

    def grid(self, slots: list[list[Any]]) -> list[list[str]]:
        """A merged cell stands in each place that it covers, unless it is alone in its row, as a title is."""
        grid: list[list[str]] = []
        for down, row in enumerate(slots):
            stop_if_unwanted()
            line = [self.cell(slot.cell.blocks) if slot.cell else "" for slot in row]
            is_title = sum(map(bool, line)) == 1 and (down == 0 or any(line[:2]))
            grid.append(line)
            for across, slot in enumerate(row):
                if slot.kind == "covered" and not (is_title and slot.origin_row == down and self.spans_row(row, slot)):
                    line[across] = grid[slot.origin_row][slot.origin_col]
                    self.repeated += len(line[across])
            if self.repeated > self.limits.file_bytes:
                raise too_large(self.limits)
        return grid

    def spans_row(self, row: list[Any], covered: Any) -> bool:
        """A lone label over the later columns is their group, and no title."""
        return bool(covered.origin_col == 0 or (self.kind == "ods" and row[-1].kind == "covered"))

    def cell(self, blocks: list[Any]) -> str:
        if len(blocks) == 1 and blocks[0].kind == "paragraph":
            return self.line(blocks[0].content).replace(TITLE, "")
        return " ".join(re.sub(r"^(?:#+| *-) ", "", block) for block in self.blocks(blocks) if block)
