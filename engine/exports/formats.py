"""The formats that a run can be exported in. Each is a module of its name, with `export(dossier, report)`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ExportFormat:
    suffix: str  # Empty for a folder.
    is_document: bool = False  # `--out` with its suffix asks a run for it.
    for_sharing: bool = True  # It loses the author's paths and credentials.


FORMATS = {
    "markdown": ExportFormat(".md", for_sharing=False),
    "evidence": ExportFormat(".json", for_sharing=False),
    "html": ExportFormat(".html", is_document=True),
    "pdf": ExportFormat(".pdf", is_document=True),
    "docx": ExportFormat(".docx", is_document=True),
    "slides": ExportFormat(".pptx", is_document=True),
    "vault": ExportFormat("", for_sharing=False),
    "bundle": ExportFormat(".bundle.json"),
    "bibtex": ExportFormat(".bib"),
    "csv": ExportFormat(".csv"),
}


@dataclass(frozen=True, slots=True)
class Output:
    content: bytes | dict[str, bytes]  # A file, or a folder's files by their relative paths.
    warnings: tuple[str, ...] = ()


def format_named(path: Path) -> str:
    """The format that a file's name stands for; empty if none does."""
    fitting = (kind for kind, each in FORMATS.items() if each.suffix and path.name.lower().endswith(each.suffix))
    return max(fitting, key=lambda kind: len(FORMATS[kind].suffix), default="")


def document_named(out: str) -> str:
    """The format that `--out` asks for beside the Markdown, as report.pdf does; empty if it asks for none."""
    return kind if (kind := format_named(Path(out))) and FORMATS[kind].is_document else ""
