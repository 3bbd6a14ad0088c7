"""The formats that a run can be exported in. Each has a module with `export(dossier, report) -> bytes`."""

import importlib
from pathlib import Path

from engine.errors import BadInput
from engine.report.files import require_writable, write_atomically
from store.records.dossier import Dossier
from store.records.report import Report

SUFFIXES = {"markdown": ".md", "evidence": ".json"}


def export(kind: str, dossier: Dossier, report: Report | None, path: Path, *, overwrite: bool = False) -> None:
    """The evidence can be exported even from a run that has no report."""
    if report is None and kind != "evidence":
        raise BadInput(f"Run {dossier.run.id} has no report yet. Its evidence can be exported with --format evidence.")
    require_writable(path, overwrite=overwrite)
    write_atomically(path, importlib.import_module(f"{__name__}.{kind}").export(dossier, report))
