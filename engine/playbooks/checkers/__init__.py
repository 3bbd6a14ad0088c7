"""The checkers that any playbook can name."""

from typing import Any

from engine.playbooks.checkers import cash_flows, cash_flows_shown, matrix, matrix_shown, transfers, workbook
from engine.playbooks.checkers.base import Checker
from store.records.matrix import Matrix

CHECKERS: dict[str, Checker[Any]] = {
    "matrix": Checker(
        Matrix,
        matrix.faults,
        matrix_shown.PARTS,
        salvage=matrix.salvage,
        conclusions=matrix.conclusions,
        file=("competing-hypotheses.yaml", matrix_shown.as_yaml),
    ),
    "transfer-claims": Checker(transfers.Transfers, transfers.faults, transfers.PARTS, salvage=transfers.salvage),
    # Nothing of a faulty deal is salvaged: without one of its lines it would give a wrong figure.
    "cash-flows": Checker(
        cash_flows.Deal,
        cash_flows.faults,
        cash_flows_shown.PARTS,
        conclusions=cash_flows.conclusions,
        file=("pro-forma.xlsx", workbook.as_workbook),
    ),
}
