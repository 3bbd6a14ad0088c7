"""Invented leases, a scripted model that fills a grid over them, and a stored grid."""

import re
from pathlib import Path

import editing
import scripted

from engine.search.walking import stamp_of
from store.collections import add_members, save_cells, set_columns, update_member
from store.database import now
from store.library import save_page
from store.records.brief import Brief
from store.records.collection import GridCell, Member
from store.records.evidence import Page, Quote
from store.records.options import Options
from store.records.run import Run
from store.runs import insert_run

NOTICE, REPAIRS, PETS = "Notice period", "Who pays for repairs?", "Are pets allowed?"
LEASES = {
    "alder-street.md": """# Lease of 12 Alder Street

## Rent
The rent is 950 euros a month, due on the first working day.

## Termination
Either party may end this lease by giving three months' notice in writing.

## Maintenance
The landlord bears the cost of all repairs to the roof, the pipes and the heating.

## Animals
The tenant may keep one cat or one small dog.
""",
    "birch-quay.md": """# Lease of Unit 4, Birch Quay

## Rent
The rent is 2,400 euros a month, paid quarterly in advance.

## Termination
The tenant may terminate this lease on 30 days' written notice.

## Maintenance
The tenant shall pay for all repairs inside the unit.
""",
    "cedar-yard.md": """# Lease of the workshop at Cedar Yard

## Rent
The rent is 1,300 euros a month.

## Termination
This lease runs for five years, and the notice period is one year.

## Maintenance
The landlord and the tenant share the cost of repairs equally.

## Animals
No animals may be kept on the premises.
""",
}
LATER = """# Lease of the stall at Dogwood Market

The tenant pays a deposit of 4,200 euros, which is returned within 14 days after the lease ends.
"""
ANSWERS = {
    NOTICE: "three months|30 days|one year",
    REPAIRS: "The landlord and the tenant(?= share)|The landlord(?= bears)|The tenant(?= shall pay)",
    PETS: "one cat or one small dog|No animals",
}


def write_leases(folder):
    folder.mkdir()
    for name, text in LEASES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def cell(user):
    found = re.search(rf"^\[(\d+)\] .*?({ANSWERS[scripted.field(user, 'Column')]})", user, re.MULTILINE)
    return {"passages": [int(found[1])], "answer": found[2]} if found else {"passages": [], "answer": ""}


def teach(monkeypatch):
    editing.teach(monkeypatch)
    monkeypatch.setitem(scripted.TASKS, "You fill one cell", ("cell", cell))


def store_grid(db, name, column, facts):
    """A collection with a file for each fact and a filled column. Gives the job that filled it."""
    add_members(db, name, [])
    set_columns(db, name, [column, "Still to do"])
    for number, fact in enumerate(facts):
        (path := Path(f"{name} {number}.txt").resolve()).write_text(fact, encoding="utf-8")
        page, member = Page(path.as_uri(), fact, fact), Member(str(path))
        add_members(db, name, [member])
        id = save_page(db, page, page.url)
        update_member(db, name, member, Member(member.source, False, stamp_of(path.stat()), id))
        save_cells(db, name, page, {column: GridCell(fact, "supported", fact, (Quote(id, 0, len(fact), fact),), "m")})
    insert_run(db, run := Run(name[-5:], "grid", "done", Brief(column), Options(model="none"), now(), collection=name))
    return run
