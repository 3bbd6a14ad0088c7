"""Text with the typography taken out, so that the rules meet one spelling of each thing."""

import re
import unicodedata

from engine.support.figures.numerals import with_halves
from engine.support.lexicon import compiled

RAISED = re.compile("[⁰¹²³⁴-⁹⁻]+")
FRACTION = re.compile("[¼-¾⅐-⅞]")
VULGAR = re.compile(rf"(\d{{0,9}})({FRACTION.pattern})")
SIGNS = {"−": "-", "–": "-", "‐": "-", "‑": "-", "—": ";", "’": "'", "‘": "'"}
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
NOT_POSSIBLE = re.compile(r"\b[Ii]t is (?:not |im)possible to\b")
A_SINGLE = re.compile(r"\b[Aa] single(?= (?!(?:in|on|of|by|from|for|with|to|that|which|and)\b)\w)")  # But not a record.
DECADE = re.compile(r"'(?<=\d{3}0')s\b")
FULL_DATE = r"(?:\d\d? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?,) \d{4}"
# "Kay Dane (3 May 1931 - 9 June 2004) was a singer" gives her birth and death.
LIFESPAN = rf"\(({FULL_DATE}) ?--? ?({FULL_DATE})\) was(?= an? (?:[\w-]+ ){{0,4}}[a-z]{{2,20}}(?:er|or|ist|ian|ess)\b)"
REFERENCE = re.compile(r"\[(?<![A-Za-z_]\[)\d{1,3}\]")  # A page's own footnote, but not the index of argv[1].


def plain(text: str) -> str:
    """With the typography taken out."""
    if not text.isascii():
        text = RAISED.sub(r"^\g<0>", INVISIBLE.sub("", text))
        if FRACTION.search(text):
            text = VULGAR.sub(lambda found: f"{int(found[1] or 0) + unicodedata.numeric(found[2]):g}", text)
        text = SIGN.sub(lambda found: SIGNS[found[0]], unicodedata.normalize("NFKC", text))
    text = compiled(LIFESPAN).sub(r"(born \1, died \2) was", text) if ") was" in text else text
    text = REFERENCE.sub("", with_halves(text))
    text = " ".join((BROKEN_WORD.sub("", text) if "\n" in text else text).split())
    if "single" in text or "possible to" in text:
        text = NOT_POSSIBLE.sub("you can not", A_SINGLE.sub("one", text))
    text, lower = DECADE.sub("s", text), text.lower()
    if not any(sign in lower for sign in SIGNS_OF_CONTRACTION):
        return text
    return compiled(CONTRACTION).sub(lambda found: IN_FULL.get(found[0].lower(), f"{found[0][:-2]} is"), text)


INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
