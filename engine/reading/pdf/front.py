"""The title, author and date of a PDF. A file's own record of them is often a program's placeholder."""

import re

from engine.reading.formulas import PICTURE
from engine.reading.pdf.paragraphs import TITLE_SIZE
from engine.reading.pdf.prose import ProseLayout
from engine.reading.pdf.runs import WordRun
from engine.text.dates import date_in

PLACEHOLDER = re.compile(
    r"\W*(?:untitled.*|anonymous|unknown|unspecified|none|(?:slide|document|title|layout|user|admin\w*) ?\d*)\W*"
    r"|microsoft \w+ - .*|.*\.[a-z]{2,4}|powerpoint presentation|\S*[\d_]\S*",
    re.IGNORECASE,
)
NAMING = re.compile(r"[^\W\d]{3}.*\W[^\W\d]{3}|[\u3040-\ud7af]{3}")  # Two words: "Form 10-K" names nothing.
DATE = (
    r"(?:\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?)?[^\W\d]{3,10}\.?,? (?:de )?(?:\d\d?(?:st|nd|rd|th)?,? )?\d{4}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?"
)
# A date that is called the document's own, or one that has a line to itself. Any other is only talked about.
STATED = re.compile(
    rf"(?:\b(?:published(?: online| on)?|publication date|date of (?:issue|publication)|(?:issue|release) date):?"
    rf"|^(?:dated?|issued|released|for (?:immediate )?release):?|^arXiv:\S+ \[\S+\]) (?:\w+day, )?({DATE})",
    re.IGNORECASE,
)
ALONE = re.compile(rf"(?:\w+day,? )?({DATE})(?:発行)?", re.IGNORECASE)
DATELINE = re.compile(rf"[A-Z]{{3}}[\w ,.]{{0,40}}?(?:, | ?[-–—]+ ?|\()({DATE})\)? ?[-–—/]")


def title_of(prose: ProseLayout, recorded: str, opening: str) -> str:
    """The recorded title if the `opening` of the text bears it out, and else the largest type on the first page."""
    recorded = "" if PLACEHOLDER.fullmatch(recorded.strip()) else recorded
    words, shown = set(re.findall(r"\w+", recorded.lower())), opening.lower()
    if words and sum(word in shown for word in words) > 0.7 * len(words):
        return recorded
    blocks = [block for block in first_blocks(prose) if sum(map(str.isalpha, block[0].text)) > 2 and not block[0].turn]
    largest = max((block[0].size for block in blocks), default=0)
    if largest > TITLE_SIZE * prose.type.body:
        blocks = [block for block in blocks if block[0].size > 0.97 * largest]
        title = prose.unwrapper.joined(line.text for block in blocks for line in block)
        if len(blocks) < 4 and len(title) < 300 and NAMING.search(title):
            return title
    return recorded


def author_of(recorded: str) -> str:
    return "" if PLACEHOLDER.fullmatch(recorded.strip()) else recorded


def date_of(prose: ProseLayout) -> str:
    """The date that the first page gives for the document. Several that stand alone are those of events."""
    blocks = first_blocks(prose)
    lines = [line.text[:300] for block in blocks for line in block]
    stated = (date_in(match[1]) for line in lines if (match := STATED.search(line) or DATELINE.match(line)))
    alone = {
        date_in(match[1])
        for block in blocks
        for above, line in zip([None, *block], block, strict=False)
        if (match := ALONE.fullmatch(line.text)) and not (above and above.text.split(" ")[-1].islower())
    } - {""}
    return next(filter(None, stated), alone.pop() if len(alone) == 1 else "")


def first_blocks(prose: ProseLayout) -> list[list[WordRun]]:
    pages = (
        [block for block in page if isinstance(block, list) and block[0].text != PICTURE] for page in prose.pages[:2]
    )
    return next(filter(None, pages), [])
