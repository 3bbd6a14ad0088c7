"""Text with the typography taken out, so that the rules meet one spelling of each thing."""

import re
import unicodedata

from engine.support.figures.numerals import with_halves
from engine.support.lexicon import compiled

INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
RAISED = re.compile("[⁰¹²³⁴-⁹⁻]+")
FRACTION = re.compile("[¼-¾⅐-⅞]")
VULGAR = re.compile(rf"(\d{{0,9}})({FRACTION.pattern})")
SIGNS = {"−": "-", "–": "-", "‐": "-", "‑": "-", "—": " - ", "’": "'", "‘": "'"}
SIGN = re.compile(f"[{''.join(SIGNS)}]")
BROKEN_WORD = re.compile(r"(?<=[a-z])-[ \t]*\r?\n\s*(?=[a-z])")
CONTRACTION = r"(?i)\b(?:can't|cannot|won't|(?:it|that|there|he|she)'s)\b|n't\b|'(?:re|ve|ll)\b"
SIGNS_OF_CONTRACTION = ("n't", "cannot", "t's", "e's", "'re", "'ve", "'ll")  # A quick first test.
IN_FULL = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
}
DECADE = re.compile(r"'(?<=\d{3}0')s\b")
REFERENCE = re.compile(r"\[(?<![A-Za-z_]\[)\d{1,3}\]")  # A page's own footnote, but not the index of argv[1].


def plain(text: str) -> str:
    """With the typography taken out."""
    if not text.isascii():
        text = RAISED.sub(r"^\g<0>", INVISIBLE.sub("", text))
        if FRACTION.search(text):
            text = VULGAR.sub(lambda found: f"{int(found[1] or 0) + unicodedata.numeric(found[2]):g}", text)
        text = SIGN.sub(lambda found: SIGNS[found[0]], unicodedata.normalize("NFKC", text))
    text = REFERENCE.sub("", with_halves(text))
    text = " ".join((BROKEN_WORD.sub("", text) if "\n" in text else text).split())
    text, lower = DECADE.sub("s", text), text.lower()
    if not any(sign in lower for sign in SIGNS_OF_CONTRACTION):
        return text
    return compiled(CONTRACTION).sub(lambda found: IN_FULL.get(found[0].lower(), f"{found[0][:-2]} is"), text)
