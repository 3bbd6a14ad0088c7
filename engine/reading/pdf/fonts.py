"""What a font's name says of its style, and the letters that its glyphs stand for."""

import re
import unicodedata
from functools import lru_cache

from engine.reading.pdf.runs import ILLEGIBLE

# By the name of the font, those of TeX included.
MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter|cmtt|sftt|monl|txtt", re.IGNORECASE)
BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|cmb\d", re.IGNORECASE)
MATH = re.compile(r"math|cmmi|cmsy|cmex|msbm|[tp]x(?:mi|sy|ex)|mt(?:mi|sy|ex)", re.IGNORECASE)
UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ufffd]+")  # Drawn, but the font does not say which letters they are.
SHAPED = re.compile("[\u2f00-\u2fd5\ufb1d-\ufdfb\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc]+")  # Forms of plain letters.


def legible(text: str, is_math: bool) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = SHAPED.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return UNMAPPED.sub("" if is_math else ILLEGIBLE, text)


@lru_cache(maxsize=256)
def font_style(name: bytes) -> tuple[bool, bool, bool]:
    font = name.decode("latin-1")
    return bool(BOLD.search(font)), bool(MONOSPACED.search(font)), bool(MATH.search(font))
