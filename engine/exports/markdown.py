"""The report as it was saved."""

from engine.exports.formats import Output
from store.records.dossier import Dossier
from store.records.report import Report


def export(dossier: Dossier, report: Report) -> Output:
    return Output(report.markdown.encode())
