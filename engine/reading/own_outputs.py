"""Knows Footnote's own reports and exports by their content, whatever they are called."""

import re

# In the text that a reader makes of the file.
STAMP = re.compile(
    r"·[^·\n]{1,40}[:：] ?[0-9a-f]{12}-v\d{1,6}\b|\brun: '?[0-9a-f]{12}-e\d+-\d+\b"
    r"|Evidence grid of [^\n]{1,120}, made by Footnote"
)
LABEL = re.compile(
    r"(?:\[|[\]\d] )(?:VERIFIED|SOURCED|REASONED|ESTIMATED)\b"
    r"|\| (?:VERIFIED|SOURCED) \| (?:supports|refutes|neutral) \|"
)
LEAST_LABELS = 3  # With fewer, a sentence was pasted into someone's own note.

# In the file's bytes: a bundle; the start of evidence, claims, a grid, BibTeX or a vault's note; a workbook's end.
BUNDLE = re.compile(rb'"footnote_bundle"\s*:')
OPENING = re.compile(
    rb'\W*plan"\s*:\s*\{\s*"question"\s*:.*?"today"\s*:'
    rb"|\W*id\W+section\W+claim\W+basis\W+polarity\W+verdict\W+quote\W"
    rb"|\W*Document[,;][^\n]{1,1300}: verdict[^\n]{1,700}: quote\W"
    rb"|\W*misc\{[a-z]+\d{0,4}-\d+,\s+(?:author = [^\n]*\s+)?title = \{\{[^\n]*\s+(?:howpublished|year|url) = "
    rb"|\W*source: [^\n]*\npublished: [^\n]*\nauthor: [^\n]*\nconfidence: [^\n]*\nlink: ",
    re.DOTALL,
)
ZIP_COMMENT = re.compile(rb"PK\x05\x06.{18}[0-9a-f]{12}-e\d+-\d+\Z", re.DOTALL)
EDGE = 100_000  # Bytes. A question, which comes first in the evidence, may be long.


def has_own_marks(data: bytes) -> bool:
    start, end = data[:EDGE], data[-100:]
    return bool(OPENING.match(start) or BUNDLE.search(start + end) or ZIP_COMMENT.search(end))


def is_own_text(text: str) -> bool:
    """Whether it has a report's last line, or the labels of a report's statements."""
    return bool(STAMP.search(text)) or ("SOURCED" in text and len(LABEL.findall(text)) >= LEAST_LABELS)
