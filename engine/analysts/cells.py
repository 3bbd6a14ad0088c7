"""What one document says to one column of a grid: a model's short answer, or else the best quote."""

from msgspec.structs import replace

from engine.analysts.base import Analyst
from engine.analysts.model.analyst import ModelAnalyst
from engine.analysts.model.cells import read_cell
from engine.gates.verdicts import evidence_of
from engine.journal import CallFailed, CutShort
from engine.models.budget import model_for
from engine.report.inline import one_line
from store.records.collection import GridCell
from store.records.dossier import Dossier


async def unchecked_cell(analyst: Analyst, dossier: Dossier, column: str, words: str) -> GridCell:
    """The cell for the dossier's one source. Raises `CutShort` if a cap leaves no room for the model."""
    (source,) = dossier.sources.values()
    if isinstance(analyst, ModelAnalyst):
        try:
            cell = await read_cell(analyst.caller, analyst.ranker, source, column, words)
            return replace(cell, model=model_for("read", dossier.run.options))
        except CutShort:
            raise
        except CallFailed as failure:
            analyst.on_failure("read", failure)
            analyst = analyst.fallback
    found = await analyst.answer(dossier, column, frozenset())
    quotes = tuple(quote for each in found.sentences for quote in each.quotes)
    if found.answered == "no" or not quotes:
        return GridCell("", "not found", "no passage comes close to the column; no model has read the document")
    text = one_line(evidence_of(quotes[0], dossier).quote)
    return GridCell(text, "quoted", "the closest passage; no model has checked that it answers", quotes[:1])
