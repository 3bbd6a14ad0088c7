from msgspec.structs import replace
from piloting import using
from stored_runs import ENGLISH, events_of, store_run

from store.dossiers import load_dossier, save_dossier
from store.records.events import ObjectionSettled, PlanMade
from store.records.matrix import Cell, Matrix, MatrixRow
from store.records.review import Objection
from store.records.run import Waiting

HYPOTHESES = ("Ice stops it", "Money stops it")
CELLS = (Cell(1, "Ice would do that.", "expected"), Cell(2, "It would stop all year.", "contradicts"))
ROW = MatrixRow(row=1, kind="observation", claims=("c3",), proposition="It stops in winter", cells=CELLS)


def with_hypotheses(db, status, **fields):
    run = store_run(db, status=status, **fields)
    dossier = load_dossier(db, run)
    save_dossier(db, replace(dossier, plan=replace(dossier.plan, hypotheses=HYPOTHESES)), dossier)
    return run


async def test_a_cell_gives_its_reason_and_quote(db, monkeypatch):
    matrix = Matrix(rows=(ROW,), linchpins=(), standings=(), judgment="Ice.")
    monkeypatch.setattr("engine.playbooks.workings.matrix_of", lambda dossier: matrix)
    history = events_of(ENGLISH)
    planned = PlanMade(replace(history[1].plan, hypotheses=HYPOTHESES))
    async with using(db, with_hypotheses(db, "paused", history=[*history, planned]).id) as user:
        await user.sees("9 Matrix")
        await user.press("9")
        await user.sees("It stops in winter")
        await user.press("end", "right")
        assert user.row("It stops in winter") == "E1 It stops in winter ++ [--]"
        await user.press("enter")
        await user.sees("contradicts: It would stop all year.", ENGLISH.facts[2])
        await user.press("escape", "8")
        await user.sees("Success criteria")


async def test_hypotheses_are_edited_with_the_plan(db, orders):
    async with using(db, with_hypotheses(db, "waiting_on_user", waiting=Waiting("plan")).id) as user:
        await user.sees("Money stops it")
        await user.press("tab", "tab", "a", *"Fog", "enter")
        await user.sees("•  Fog")
        await user.press("enter")
        await user.until(lambda: orders)

    assert orders[0].plan.hypotheses == (*HYPOTHESES, "Fog")


async def test_objections_are_listed_with_the_gates(db):
    objection = ObjectionSettled(Objection("One winter is too few.", "stands", "No other is on record."))
    async with using(db, store_run(db, history=[*events_of(ENGLISH), objection]).id) as user:
        await user.sees("Lens")
        await user.press("escape", "4")
        await user.sees("! One winter is too few. It stands. No other is on record.")
