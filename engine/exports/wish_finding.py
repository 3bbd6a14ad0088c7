"""Finds where a question asks for a format or a length."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from engine.assets import asset_table

LONGEST_CLAUSE = 400
NUMBER = (
    r"\d[\d,]{0,6}[千万]?|[一二两三四五六七八九十百千万]{1,5}"
    "|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty"
)
SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|[。\n]|[!?;](?=[^\x00-\x7f])")
CLAUSE_END = re.compile(r"(?<!\d),|,(?!\d{3})|[、()—]| - | (?:and|then) ")


@dataclass(frozen=True, slots=True)
class Wish:
    format: str
    counts: dict[str, int]  # By unit: words, characters, pages or slides.


def wish_in(question: str, kind: str = "") -> Wish:
    """`kind` is a format that was chosen already."""
    terms = asset_table("words/wishes.toml")
    matches = wish_clauses(normalised(question))
    text = " ; ".join(group for m in matches for group in m.groups() if group and group != subject_in(m)).lower()
    kind = kind or next((name for name, pattern in terms["formats"].items() if re.search(pattern, text)), "")
    counts = {
        "slides" if kind == "slides" and unit == "pages" else unit: number_of(length[1])
        for unit, pattern in terms["units"].items()
        if (length := re.search(rf"({NUMBER})[ -]?(?:{pattern})", text))
    }
    return Wish(kind or ("slides" if "slides" in counts else ""), counts)


def without_wishes(question: str) -> str:
    """What is left to research, so that "slide deck" is not searched for."""
    text = normalised(question)
    if not (matches := list(wish_clauses(text))):
        return question
    for match in matches:
        subject, clause = subject_in(match).strip(), re.escape(match.string)
        # A clause that goes whole takes what joined it to the rest, or else the full stop of its sentence.
        gone = rf"(?:, | (?:and|then) |,|、)+{clause}| ?\({clause}\)|{clause}(?:[.!。、,] ?)?"
        if found := re.search(clause if subject else gone, text):
            text = text[: found.start()] + subject + text[found.end() :]
    return text.strip() if any(map(str.isalnum, text)) else question


def normalised(question: str) -> str:
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", question).replace("’", "'"))


def subject_in(match: re.Match[str]) -> str:
    return match.groupdict().get("subject") or ""


def number_of(text: str) -> int:
    from engine.support.figures.numerals import from_han, from_words

    if digits := re.match(r"[\d,]+", text):
        return int(digits[0].replace(",", "")) * {"千": 1000, "万": 10_000}.get(text[-1], 1)
    return int(from_words(text) if text.isascii() else from_han(text))


def wish_clauses(text: str) -> Iterator[re.Match[str]]:
    terms = asset_table("words/wishes.toml")
    if not re.search("|".join((*terms["formats"].values(), *terms["units"].values())), text.lower()):
        return  # As for most questions, which then need not wait for the patterns to compile.
    asking, alone, requests = patterns()
    for sentence in map(str.strip, SENTENCE_END.split(text)):
        clauses = list(filter(None, map(str.strip, CLAUSE_END.split(sentence))))
        asks = [] if asking.search(sentence) else requests
        # In the middle of a sentence, a bare length may be any figure of its subject.
        tried = [(each, alone + asks if each in (clauses[0], clauses[-1]) else asks) for each in clauses]
        # An "and" may only join the subjects, so failing its clauses, the whole sentence is tried.
        matches = [match for each in tried if (match := first_match(*each))]
        yield from matches or filter(None, [first_match(sentence, alone + asks)])


def first_match(clause: str, forms: Sequence[re.Pattern[str]]) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(clause) for form in forms if len(clause) <= LONGEST_CLAUSE)), None)


@cache
def patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]], list[re.Pattern[str]]]:
    terms = asset_table("words/wishes.toml")
    kind = f"(?:{'|'.join(terms['formats'].values())})"
    count = f"(?:(?:{NUMBER}) ?(?:-|to|~|〜|到) ?)?(?:{NUMBER})"
    length = f"{terms['roughly']}{count}[ -]?(?:{'|'.join(terms['units'].values())}){terms['at_most']}"
    core = f"{length} ?[の的]?{kind}?|{kind}(?: of | with | in |で)?(?:{length})?"
    wish = f"(?:{terms['before']})(?:{core}){terms['after']}(?: (?:of|in) {length}|(?: as an? |を){kind})?"

    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(pattern.replace("WISH", f"({wish})").replace("LENGTH", f"({length})"), re.IGNORECASE)

    asking = re.compile(terms["asking"].replace("\n", ""), re.IGNORECASE)
    return asking, list(map(compiled, terms["alone"])), list(map(compiled, terms["requests"]))
