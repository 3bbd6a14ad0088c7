"""The formats that a run can be exported in. Each has a module with `export(dossier, report) -> Output`."""

import importlib
from dataclasses import dataclass
from pathlib import Path

from engine.errors import BadInput
from engine.report.files import require_writable, write_atomically
from store.records.dossier import Dossier
from store.records.report import Report

SUFFIXES = {
    "markdown": ".md",
    "evidence": ".json",
    "html": ".html",
    "pdf": ".pdf",
    "docx": ".docx",
    "slides": ".pptx",
    "vault": "",  # A folder.
    "bundle": ".bundle.json",
    "bibtex": ".bib",
    "csv": ".csv",
}
DOCUMENTS = ("html", "pdf", "docx", "slides")
FOR_THE_AUTHOR = ("markdown", "evidence", "vault")  # The others go to strangers, and lose local paths.


@dataclass(frozen=True, slots=True)
class Output:
    content: bytes | dict[str, bytes]  # A file, or a folder's files by their relative paths.
    warnings: tuple[str, ...] = ()


def format_named(path: Path) -> str:
    """The format that a file's name stands for; empty if none does."""
    fitting = (kind for kind, suffix in SUFFIXES.items() if suffix and path.name.lower().endswith(suffix))
    return max(fitting, key=lambda kind: len(SUFFIXES[kind]), default="")


def default_name(kind: str, dossier: Dossier) -> str:
    from engine.report.formats.folders import file_stem

    stem = file_stem(dossier.plan.slug) or dossier.run.id
    return f"research-{stem}" if kind == "vault" else stem + SUFFIXES[kind]


def export(kind: str, dossier: Dossier, report: Report | None, path: Path, *, overwrite: bool = False) -> list[str]:
    """Returns warnings. The evidence can be exported even from a run that has no report."""
    from engine.report.formats.current import as_it_stands
    from engine.report.formats.folders import require_writable_folder, write_folder
    from engine.report.formats.privacy import for_strangers

    if report is None and kind != "evidence":
        raise BadInput(f"Run {dossier.run.id} has no report yet. Its evidence can be exported with --format evidence.")
    (require_writable if SUFFIXES[kind] else require_writable_folder)(path, overwrite=overwrite)
    warnings: list[str] = []
    if report:
        report, warnings = as_it_stands(dossier, report)
        if kind not in FOR_THE_AUTHOR:
            dossier, report = for_strangers(dossier, report)
    output: Output = importlib.import_module(f"{__name__}.{kind}").export(dossier, report)
    if isinstance(output.content, bytes):
        write_atomically(path, output.content)
    else:
        write_folder(path, output.content)
    return [*warnings, *output.warnings]
