"""Whether a statement is whole sentences of its quote."""

import re
import unicodedata
from functools import lru_cache

from engine.support.figures.dates import Date
from engine.support.figures.finding import COUNTERS
from engine.support.figures.numerals import EXACT
from engine.support.lexicon import ascii_words
from engine.support.typography import INVISIBLE
from engine.support.words import Token, Wording, read
from engine.text.sentences import sentence_spans

QUOTATION_MARK = re.compile("['‘’‚‛“”„‟«»‹›「」『』]")
LINE_END_HYPHEN = re.compile(r"[-‐](?<=[^\W\d].)\s+(?=[^\W\d])")
BLOCK_START = re.compile(r"\n[ \t]*(?:(?:[-*+]|\d{1,3}[.)]) +|(?=\r?\n))")  # A list item or a blank line.
# NFKC would read 2³¹ as 231, and 1½ as 11⁄2.
RAISED_OR_FRACTION = re.compile("[⁰¹²³⁴-⁹⁻¼-¾⅐-⅞]+")
# A space matters only between digits or letters of a spaced script: "1 5", "now here".
IDLE_SPACE = re.compile(r" (?:(?<![0-9A-Za-zÀ-ӿ] )|(?![0-9A-Za-zÀ-ӿ]))")
COUNTED = f"{COUNTERS}|歳|岁"


def wording(text: str) -> str:
    """`text` without the differences that matching forgives."""
    text = unicodedata.normalize("NFKC", RAISED_OR_FRACTION.sub(r"^\g<0>", INVISIBLE.sub("", text)))
    text = IDLE_SPACE.sub("", " ".join(QUOTATION_MARK.sub('"', text.replace("`", "")).split()))
    text = text.lstrip('"').rstrip('".。')
    return text[:1].lower() + text[1:]


@lru_cache(maxsize=2048)
def sentence_wordings(text: str) -> str:
    """A line for each sentence. A table row is not divided."""
    if " | " in text:
        return "\n".join(map(wording, text.splitlines()))
    blocks = (" ".join(block.split()) for block in BLOCK_START.split(text))
    return "\n".join(wording(block[start:end]) for block in blocks for start, end in sentence_spans(block))


def is_verbatim(statement: str, quote: str) -> bool:
    """The statement is the quote, or a run of its whole sentences."""
    if latin_letters(statement) not in latin_letters(quote):  # Most are not, and this is quick.
        return False
    # A hyphen at the end of a line may or may not belong to its word.
    broken = LINE_END_HYPHEN.search(quote)
    readings = (quote, *(LINE_END_HYPHEN.sub(hyphen, quote) for hyphen in ("", "-") if broken))
    return statement.strip() == quote.strip() or any(is_run_of(statement, reading) for reading in readings)


def latin_letters(text: str) -> str:
    return "".join(ascii_words(unicodedata.normalize("NFKD", text)))


def is_run_of(statement: str, quote: str) -> bool:
    said, whole = wording(statement), wording(quote)
    if not said or said == whole:
        return bool(said)
    # A cell may hold prose, whose sentences the report sets apart like any others.
    in_rows = (row[start:end] for row in quote.splitlines() if " | " in row for start, end in sentence_spans(row))
    return f"\n{sentence_wordings(statement)}\n" in f"\n{sentence_wordings(quote)}\n" or said in map(wording, in_rows)


def is_copy(statement: str, quote: str) -> bool:
    """The same, but for how its figures, units and contractions are spelled."""
    said, quoted = ("\n".join(map(evenly_spelled, read(text))) for text in (statement, quote))
    return bool(said.strip()) and f"\n{said}\n" in f"\n{quoted}\n"


@lru_cache(maxsize=4096)
def evenly_spelled(sentence: Wording) -> str:
    parts: list[str] = []
    position = 0
    for figure in sentence.figures:
        parts += (sentence.text[position : figure.start], f"\0{value_of(figure)}\0")
        position = figure.end
    return wording("".join((*parts, sentence.text[position:])))


def value_of(token: Token) -> object:
    """What two spellings of one figure have in common."""
    value = token.value
    if isinstance(value, Date) or value is None:
        return value, token.text.endswith("度")  # A fiscal year.
    # 2.10 is not 2.1, and 3人 are not 3台.
    named = not value.unit and value.scale == 1 and (value.label or re.fullmatch(r"0\d+|\d+\.\d*0", value.digits))
    counter = "" if value.unit and value.unit != "months" else "".join(re.findall(COUNTED, token.text))
    amount = value.digits if named or value.value is None else f"{value.amount.normalize(EXACT):f}"
    return amount, value.unit, value.bound, value.ordinal, counter
