"""The three gates. They call no model, so the same text and records always give the same result."""

from msgspec.structs import replace

from engine.gates.citations import citations_gate
from engine.gates.claims import claims_gate
from engine.gates.structure import structure_gate
from engine.gates.verdicts import rule_on
from engine.report.parse import parse
from store.records.dossier import Dossier
from store.records.report import Check, Frame


def run_gates(markdown: str, dossier: Dossier, frame: Frame) -> Check:
    dossier = replace(dossier, plan=replace(dossier.plan, phrases=frame.phrases))
    blocks = parse(markdown)
    rulings = rule_on(blocks, dossier, frame)
    statements = tuple(ruling.statement for ruling in rulings)
    gates = (
        structure_gate(blocks, statements, dossier, frame),
        citations_gate(blocks, dossier, frame),
        claims_gate(blocks, rulings, dossier, frame),
    )
    return Check(gates, statements)
