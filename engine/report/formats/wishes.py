"""A brief that asks for a format or a length gets it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from engine.assets import asset_table
from engine.errors import BadInput
from engine.reading.words import fold
from engine.report.files import numbered_names
from engine.report.formats import SUFFIXES, export
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.report import Report

WORDS_IN = {"words": 1, "characters": 0.5, "pages": 350, "slides": 80}  # A page also bears headings and sources.
FEWEST_WORDS, MOST_WORDS = 30, 50_000
LONGEST_CLAUSE = 400
NUMBER = (
    r"\d[\d,]{0,6}[千万]?|[一二两三四五六七八九十百千万]{1,5}"
    "|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty"
)
SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|[。\n]|[!?;](?=[^\x00-\x7f])")
CLAUSE_END = re.compile(r"(?<!\d),|,(?!\d{3})|[、()—]| - | (?:and|then) ")


@dataclass(frozen=True, slots=True)
class Wish:
    format: str = ""
    count: int = 0
    unit: str = ""  # words, characters, pages or slides.


def with_wishes(brief: Brief) -> Brief:
    if brief.format and brief.format not in SUFFIXES:
        raise BadInput(f"There is no format '{brief.format}'. Choose one of {', '.join(SUFFIXES)}.")
    wish = wish_in(brief.question, brief.format)
    words = round(wish.count * WORDS_IN[wish.unit]) if wish.count else 0
    return replace(
        brief, format=wish.format, words=brief.words or (words if FEWEST_WORDS <= words <= MOST_WORDS else None)
    )


def export_beside(dossier: Dossier, report: Report) -> Path | None:
    """The wished format, named as the saved report is. A file of that name that is newer than the report is it."""
    kind, saved = dossier.run.brief.format, Path(report.path)
    if kind in ("", "markdown"):
        return None
    for name in numbered_names(saved):
        path = name.with_name(name.stem + SUFFIXES[kind])
        if not path.exists():
            export(kind, dossier, report, path)
            return path
        if path != saved and path.stat().st_mtime_ns >= saved.stat().st_mtime_ns:
            return path
    raise AssertionError("the names never end")


def wished_count(brief: Brief, kind: str, unit: str) -> int:
    """How many pages or slides were asked for; 0 if the brief does not say."""
    wish = wish_in(brief.question, kind)
    return wish.count if wish.unit == unit else 0


def wish_in(question: str, kind: str = "") -> Wish:
    """`kind` is a format that was chosen already."""
    terms = asset_table("words/wishes.toml")
    text = " ; ".join(wish_clauses(question))
    kind = kind or next((name for name, pattern in terms["formats"].items() if re.search(pattern, text)), "")
    for unit, pattern in terms["units"].items():
        if length := re.search(rf"({NUMBER})[ -]?(?:{pattern})", text):
            sheets = "slides" if kind == "slides" and unit == "pages" else unit
            return Wish(kind or ("slides" if unit == "slides" else ""), number_of(length[1]), sheets)
    return Wish(kind)


def number_of(text: str) -> int:
    from engine.gates.support.numerals import from_han, from_words

    if digits := re.match(r"[\d,]+", text):
        return int(digits[0].replace(",", "")) * {"千": 1000, "万": 10_000}.get(text[-1], 1)
    return int(from_words(text) if text.isascii() else from_han(text))


def wish_clauses(question: str) -> Iterator[str]:
    """The words of each wish, without the request around them."""
    asking, alone, requests = patterns()
    for sentence in SENTENCE_END.split(fold(question).replace("’", "'")):
        clauses = [" ".join(clause.split()) for clause in CLAUSE_END.split(sentence)]
        is_question = asking.search(sentence.strip())
        for n, clause in enumerate(clauses):
            # Within a sentence, a bare length may be any figure of its subject.
            forms = (
                *(alone if n in (0, len(clauses) - 1) or not clauses[-1] else ()),
                *(() if is_question else requests),
            )
            matches = (form.fullmatch(clause) for form in forms if len(clause) <= LONGEST_CLAUSE)
            if match := next(filter(None, matches), None):
                yield " ".join(filter(None, match.groups()))


@cache
def patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]], list[re.Pattern[str]]]:
    terms = asset_table("words/wishes.toml")
    kind = f"(?:{'|'.join(terms['formats'].values())})"
    count = f"(?:(?:{NUMBER}) ?(?:-|to|~|〜|到) ?)?(?:{NUMBER})"
    length = f"{terms['roughly']}{count}[ -]?(?:{'|'.join(terms['units'].values())}){terms['at_most']}"
    core = f"{length} ?[の的]?{kind}?|{kind}(?: of | with | in |で)?(?:{length})?"
    wish = f"(?:{terms['before']})(?:{core}){terms['after']}(?: (?:of|in) {length}|(?: as an? |を){kind})?"

    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(pattern.replace("WISH", f"({wish})").replace("LENGTH", f"({length})"))

    asking = re.compile(terms["asking"].replace("\n", ""))
    return asking, list(map(compiled, terms["alone"])), list(map(compiled, terms["requests"]))
