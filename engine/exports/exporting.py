"""Writes a run in one of the formats."""

import importlib
from pathlib import Path

from engine.errors import BadInput
from engine.exports.current import as_it_stands
from engine.exports.folders import file_stem, require_writable_folder, write_folder
from engine.exports.formats import FORMATS, Output
from engine.exports.privacy import for_sharing
from engine.report.files import require_writable, write_atomically
from store.records.dossier import Dossier
from store.records.report import Report


def default_name(kind: str, dossier: Dossier) -> str:
    stem = file_stem(dossier.plan.slug) or dossier.run.id
    return stem + FORMATS[kind].suffix if FORMATS[kind].suffix else f"research-{stem}"


def export(kind: str, dossier: Dossier, report: Report | None, path: Path, *, overwrite: bool = False) -> list[str]:
    """Writes the file or folder, and gives warnings. The evidence can be exported even from a run with no report."""
    if report is None and kind != "evidence":
        raise BadInput(f"Run {dossier.run.id} has no report yet. Its evidence can be exported with --format evidence.")
    (require_writable if FORMATS[kind].suffix else require_writable_folder)(path, overwrite=overwrite)
    warnings: list[str] = []
    if report:
        report, warnings = as_it_stands(dossier, report)
        if FORMATS[kind].for_sharing:
            dossier, report = for_sharing(dossier, report)
    output: Output = importlib.import_module(f"engine.exports.{kind}").export(dossier, report)
    if isinstance(output.content, bytes):
        write_atomically(path, output.content)
    else:
        write_folder(path, output.content)
    return [*warnings, *output.warnings]
