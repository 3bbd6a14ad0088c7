"""The checkers that any playbook can name."""

from typing import Any

from engine.playbooks.checkers import cash_flows, cash_flows_shown, matrix, matrix_shown, transfers, workbook
from engine.playbooks.checkers.base import Checker
from store.records.matrix import Matrix

CHECKERS: dict[str, Checker[Any]] = {
    "matrix": Checker(
        Matrix,
        matrix.faults,
        matrix.salvage,
        matrix.conclusions,
        matrix_shown.PARTS,
        ("competing-hypotheses.yaml", matrix_shown.as_yaml),
    ),
    "transfer-claims": Checker(
        transfers.Transfers, transfers.faults, transfers.salvage, transfers.conclusions, transfers.PARTS
    ),
    "cash-flows": Checker(
        cash_flows.Deal,
        cash_flows.faults,
        cash_flows.salvage,
        cash_flows.conclusions,
        cash_flows_shown.PARTS,
        ("pro-forma.xlsx", workbook.as_workbook),
    ),
}
