from datetime import date

import pytest

from engine.stages.evidence_rules import is_after_cutoff
from store.records.brief import Brief


@pytest.mark.parametrize(
    ("period", "cutoff", "after"),
    [
        ("2024-06", "2024-06-30", False),
        ("2024-06", "2024-06-29", True),
        ("2024-02", "2024-02-29", False),
        ("2024-02", "2024-02-28", True),
        ("2024", "2024-12-31", False),
        ("2024", "2024-12-30", True),
        ("2024-06-30", "2024-06-30", False),
        ("2024-07-01", "2024-06-30", True),
        ("2024", "9999-12-31", False),
        ("", "2024-06-30", False),
    ],
)
def test_a_period_is_after_the_cutoff_only_if_its_last_day_is(period, cutoff, after):
    assert is_after_cutoff(period, Brief("Why?", before=date.fromisoformat(cutoff))) == after
