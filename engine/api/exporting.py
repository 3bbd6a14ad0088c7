"""Exporting a run."""

from pathlib import Path

from engine.errors import BadInput
from engine.exports.formats import FORMATS, format_named
from store.database import Database
from store.dossiers import load_dossier
from store.records.run import Run
from store.reports import load_report

__all__ = ["FORMATS", "format_named"]


def export_run(
    db: Database, run: Run, kind: str, path: Path | None = None, *, inside: bool = False, overwrite: bool = False
) -> tuple[Path, list[str]]:
    """Writes the export, and gives its path and warnings. With `inside`, `path` is the folder to put it in."""
    from engine.exports.exporting import default_name, export

    if (dossier := load_dossier(db, run)) is None:
        raise BadInput(f"Run {run.id} has no plan yet, so there is nothing to export.")
    if path is None or inside or (kind == "vault" and (path / ".obsidian").is_dir()):
        path = (path or Path()) / default_name(kind, dossier)
    return path, export(kind, dossier, load_report(db, run.id), path, overwrite=overwrite)
