import asyncio

import pytest

from engine.errors import RunPaused
from engine.journal import CallFailed, Ceiling, CutShort, Journal
from store.database import now
from store.journal import spent
from store.records.brief import Brief
from store.records.options import Options
from store.records.run import Run
from store.records.usage import Usage
from store.runs import insert_run

MOST, USED = Usage(60, 0, 0.6), Usage(10, 0, 0.1)


@pytest.fixture
def journal(db):
    insert_run(db, Run("r", "research", "running", Brief("q"), Options(), now()))
    return Journal(db, "r")


def call(journal, name, made, outcome=None):
    async def make():
        made.append(name)
        await asyncio.sleep(60 if outcome == "hang" else 0)
        if isinstance(outcome, Exception):
            raise outcome
        return name.upper(), USED

    return journal.call("model", name, name, str, make, most=MOST)


async def test_a_result_and_a_failure_are_replayed_but_a_pause_is_not(journal):
    made, outcomes = [], []
    for _ in range(2):
        journal.begin("step", Ceiling())
        calls = (
            call(journal, "a", made),
            call(journal, "b", made, CallFailed("no")),
            call(journal, "c", made, RunPaused()),
        )
        outcomes.append([str(outcome) for outcome in await asyncio.gather(*calls, return_exceptions=True)])

    assert (made, outcomes) == (["a", "b", "c", "c"], [["A", "no", ""]] * 2)


async def test_calls_wait_for_room_under_a_cap_and_are_refused_once_there_is_none(journal):
    made = []
    journal.begin("step", Ceiling(tokens=85))

    outcomes = await asyncio.gather(*(call(journal, name, made) for name in "abcd"), return_exceptions=True)

    assert (outcomes[:3], type(outcomes[3]), journal.refused_for) == (["A", "B", "C"], CutShort, "tokens")


async def test_a_call_that_was_cut_off_counts_as_spent_in_full(journal, db):
    journal.begin("step", Ceiling())
    waiting = asyncio.ensure_future(call(journal, "a", made := [], "hang"))
    while not made:
        await asyncio.sleep(0)

    journal.cut_short("user")

    with pytest.raises(CutShort):
        await waiting
    assert spent(db, "r") == MOST
