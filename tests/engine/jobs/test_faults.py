import os

import pytest
from faults import LATER, fault_run

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")


@pytest.mark.parametrize(
    ("faults", "status"),
    [
        (("429", "529", "dropped stream", "loop", "locked database"), "done"),
        (("cut-off reply", "refusal", "drip", "inflate", "killed worker"), "done"),
        pytest.param(("full disk",), "paused", marks=POSIX),
    ],
    ids=lambda value: ", ".join(value) if isinstance(value, tuple) else value,
)
def test_a_run_among_faults_ends_truthfully(faults, status, tmp_path):
    outcome = fault_run(1, tmp_path / "run", faults, later=LATER[:1])

    assert (outcome.status, outcome.breaches) == (status, [])
