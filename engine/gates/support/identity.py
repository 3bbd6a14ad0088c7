"""Whether a statement is its quote, word for word."""

import re
import unicodedata
from functools import lru_cache

from engine.reading.sentences import sentence_spans

QUOTATION_MARKS = re.compile("[\"'`‘’‚‛“”„‟«»‹›「」『』]")
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d])[-‐](?:[ \t]*\r?\n)?\s*(?=[^\W\d])")
# NFKC would read 2³¹ as 231, and 1½ as 11⁄2.
RAISED = re.compile("[⁰¹²³⁴-⁹⁻¼-¾⅐-⅞]+")
# A space matters only between two digits or two letters of a spaced script: "1 5", "now here".
IDLE_SPACE = re.compile(r"(?<![0-9A-Za-zÀ-ӿ]) | (?![0-9A-Za-zÀ-ӿ])")


def wording(text: str) -> str:
    """`text` without the differences that matching forgives."""
    text = unicodedata.normalize("NFKC", RAISED.sub(r"^\g<0>", INVISIBLE.sub("", text)))
    text = QUOTATION_MARKS.sub("", LINE_END_HYPHEN.sub("", text))
    text = IDLE_SPACE.sub("", " ".join(text.split())).rstrip(".。")
    return text[:1].lower() + text[1:]


@lru_cache(maxsize=2048)
def sentence_wordings(text: str) -> tuple[str, ...]:
    lines = [text] if " | " not in text else text.splitlines()
    flowing = (" ".join(LINE_END_HYPHEN.sub("-", line).split()) for line in lines)
    return tuple(wording(line[start:end]) for line in flowing for start, end in sentence_spans(line))


def is_verbatim(statement: str, quote: str) -> bool:
    """The statement is the quote, or a run of its whole sentences."""
    if not statement.strip() or not quote.strip():
        return False
    if wording(statement) == wording(quote):
        return True
    said, quoted = ("\n".join(sentence_wordings(text)) for text in (statement, quote))
    return bool(said) and f"\n{said}\n" in f"\n{quoted}\n"
