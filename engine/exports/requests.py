"""A brief that asks for a format or a length gets it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from engine.assets import asset_table
from engine.errors import BadInput
from engine.exports.exporting import export
from engine.exports.formats import FORMATS, document_named
from engine.report.files import numbered_names
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.report import Report
from store.records.run import Run

WORDS_IN = {"words": 1, "characters": 0.5, "pages": 350, "slides": 80}  # A page also bears headings and sources.
FEWEST_WORDS, MOST_WORDS = 30, 20_000


LONGEST_CLAUSE = 400
NUMBER = (
    r"\d[\d,]{0,6}[千万]?|[一二两三四五六七八九十百千万]{1,5}"
    "|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty"
)
SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|[。\n]|[!?;](?=[^\x00-\x7f])")
CLAUSE_END = re.compile(r"(?<!\d),|,(?!\d{3})|[、()—]| - | (?:and|then) ")


def with_requested_format(brief: Brief) -> Brief:
    if brief.format and brief.format not in FORMATS:
        raise BadInput(f"There is no format '{brief.format}'. Choose one of {', '.join(FORMATS)}.")
    request = format_request_in(brief.question, brief.format)
    words = next((round(count * WORDS_IN[unit]) for unit, count in request.counts.items()), 0)
    return replace(
        brief, format=request.format, words=brief.words or (words if FEWEST_WORDS <= words <= MOST_WORDS else None)
    )


def requested_format(run: Run) -> str:
    """The format that a run is asked for, by `--out report.pdf` or by its brief."""
    return document_named(run.options.out) or run.brief.format


def export_beside(dossier: Dossier, report: Report) -> tuple[Path, list[str]]:
    """Exports the requested format under the saved report's name, and gives its path and warnings.

    A file of that name made since the run began is it, left by a worker that died.
    """
    kind, saved = requested_format(dossier.run), Path(report.path)
    began = datetime.fromisoformat(dossier.run.created).timestamp()
    paths = (name.with_name(name.stem + FORMATS[kind].suffix) for name in numbered_names(saved))
    path = next(path for path in paths if not path.exists() or (path != saved and path.stat().st_mtime >= began))
    return path, [] if path.exists() else export(kind, dossier, report, path)


def requested_count(brief: Brief, kind: str, unit: str) -> int:
    """How many pages or slides were asked for; 0 if the brief does not say."""
    return format_request_in(brief.question, kind).counts.get(unit, 0)


@dataclass(frozen=True, slots=True)
class FormatRequest:
    format: str
    counts: dict[str, int]  # By unit: words, characters, pages or slides.


def format_request_in(question: str, kind: str = "") -> FormatRequest:
    """The format and length that a question asks for. `kind` is a format that was chosen already."""
    terms = asset_table("words/format_requests.toml")
    matches = request_clauses(normalised(question))
    text = " ; ".join(group for m in matches for group in m.groups() if group and group != subject_in(m)).lower()
    kind = kind or next((name for name, pattern in terms["formats"].items() if re.search(pattern, text)), "")
    counts = {
        "slides" if kind == "slides" and unit == "pages" else unit: number_of(length[1])
        for unit, pattern in terms["units"].items()
        if (length := re.search(rf"({NUMBER})[ -]?(?:{pattern})", text))
    }
    return FormatRequest(kind or ("slides" if "slides" in counts else ""), counts)


def without_format_request(question: str) -> str:
    """The question without its request for a format, so that "slide deck" is not searched for."""
    text = normalised(question)
    if not (matches := list(request_clauses(text))):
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


def request_clauses(text: str) -> Iterator[re.Match[str]]:
    terms = asset_table("words/format_requests.toml")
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
    terms = asset_table("words/format_requests.toml")
    kind = f"(?:{'|'.join(terms['formats'].values())})"
    count = f"(?:(?:{NUMBER}) ?(?:-|to|~|〜|到) ?)?(?:{NUMBER})"
    length = f"{terms['roughly']}{count}[ -]?(?:{'|'.join(terms['units'].values())}){terms['at_most']}"
    core = f"{length} ?[の的]?{kind}?|{kind}(?: of | with | in |で)?(?:{length})?"
    request = f"(?:{terms['before']})(?:{core}){terms['after']}(?: (?:of|in) {length}|(?: as an? |を){kind})?"

    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(pattern.replace("REQUEST", f"({request})").replace("LENGTH", f"({length})"), re.IGNORECASE)

    asking = re.compile(terms["asking"].replace("\n", ""), re.IGNORECASE)
    return asking, list(map(compiled, terms["alone"])), list(map(compiled, terms["requests"]))
