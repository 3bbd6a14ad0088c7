"""A brief that asks for a format or a length gets it."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.exports.exporting import export
from engine.exports.formats import FORMATS, document_named
from engine.exports.wish_finding import wish_in
from engine.report.files import numbered_names
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.report import Report
from store.records.run import Run

WORDS_IN = {"words": 1, "characters": 0.5, "pages": 350, "slides": 80}  # A page also bears headings and sources.
FEWEST_WORDS, MOST_WORDS = 30, 20_000


def with_wishes(brief: Brief) -> Brief:
    if brief.format and brief.format not in FORMATS:
        raise BadInput(f"There is no format '{brief.format}'. Choose one of {', '.join(FORMATS)}.")
    wish = wish_in(brief.question, brief.format)
    words = next((round(count * WORDS_IN[unit]) for unit, count in wish.counts.items()), 0)
    return replace(
        brief, format=wish.format, words=brief.words or (words if FEWEST_WORDS <= words <= MOST_WORDS else None)
    )


def wished_format(run: Run) -> str:
    """`--out report.pdf` asks for one too."""
    return document_named(run.options.out) or run.brief.format


def export_beside(dossier: Dossier, report: Report) -> tuple[Path, list[str]]:
    """The wished format, named as the saved report is, and the export's warnings.

    A file of that name made since the run began is it, left by a worker that died.
    """
    kind, saved = wished_format(dossier.run), Path(report.path)
    began = datetime.fromisoformat(dossier.run.created).timestamp()
    paths = (name.with_name(name.stem + FORMATS[kind].suffix) for name in numbered_names(saved))
    path = next(path for path in paths if not path.exists() or (path != saved and path.stat().st_mtime >= began))
    return path, [] if path.exists() else export(kind, dossier, report, path)


def wished_count(brief: Brief, kind: str, unit: str) -> int:
    """How many pages or slides were asked for; 0 if the brief does not say."""
    return wish_in(brief.question, kind).counts.get(unit, 0)
