"""The report as it was saved."""

from store.records.dossier import Dossier
from store.records.report import Report


def export(dossier: Dossier, report: Report) -> bytes:
    return report.markdown.encode()
