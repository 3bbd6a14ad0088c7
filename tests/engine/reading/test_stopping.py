import pytest

from engine.reading.stopping import on_thread


async def test_a_job_whose_iterator_runs_out_fails_instead_of_hanging():
    with pytest.raises(RuntimeError, match="ran out"):
        await on_thread(lambda: next(iter(())))
