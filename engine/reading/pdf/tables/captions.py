"""Tells the caption of a table."""

import re

# Its name and number, and then no more of a sentence, as in "Table 2 shows".
CAPTION = re.compile(
    r"(?:(?i:tab(?:le|leau|elle|ella|ela|el|la|\.)|cuadro|exhibit|таблица)|表|표) ?[A-Z]{0,2}[-.]?(?:\d+|[IVX]+\b)"
    r"(?:[-.–]\d+)*+[a-z]?(?:[.:：]|$| ?[-–—|]| (?![a-z]))"
)
