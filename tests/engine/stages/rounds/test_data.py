"""A researcher queries the user's spreadsheets and data servers."""

import json
import re
from pathlib import Path

import editing
import pytest
from directing import act, claim, direct, dossier_in, finish, one_section
from mcp_server import server
from shell import footnote

from engine.search import mcp_session
from engine.settings.file import settings_path

QUESTION = "Which region's Larkbase writers brought the most revenue?"
JOIN = (
    "select region, sum(amount_usd) as revenue_usd from orders join customers using (customer_id) "
    "where status = 'paid' group by region order by 2 desc"
)


@pytest.fixture
def books():
    """Two spreadsheets, and the revenue of the North as Python works it out."""
    regions = {n: ("North", "South", "West")[n % 3] for n in range(1, 31)}
    orders = [(n % 30 + 1, 1_000 + 37 * n, "void" if n % 7 == 0 else "paid") for n in range(400)]
    Path("books").mkdir()
    Path("books/customers.csv").write_text("Customer ID,Region\n" + "".join(f"{n},{r}\n" for n, r in regions.items()))
    lines = (f'{n},"{amount:,}.00",{status}\n' for n, amount, status in orders)
    Path("books/orders.csv").write_text("Customer ID,Amount (USD),Status\n" + "".join(lines))
    footnote("config", "set", "models.embedding", "none")
    return sum(amount for n, amount, status in orders if regions[n] == "North" and status == "paid")


def ask_the_books(model, *sources):
    shown = direct(model, lambda user: act("sql", text=JOIN), lambda user: finish(claim("region: North | rev", user)))
    model.replaced["write"] = lambda user: (
        f"The North's revenue was {shown[1].split('North | revenue_usd: ')[1].split()[0]} USD. [c1]"
    )
    flags = [flag for source in sources for flag in ("--source", source)]
    return footnote("research", QUESTION, *flags, "--search", "none", "--depth", "quick", "--json").json, shown


@pytest.mark.parametrize("sources", [["books"], ["books/orders.csv", "books/customers.csv"]], ids=["folder", "files"])
def test_a_grouping_and_a_join_of_two_spreadsheets_gives_the_right_figure(model, books, sources):
    run, shown = ask_the_books(model, *sources)

    assert "status: text, one of 'void', 'paid'" in shown[0]
    assert (run["status"], run["gates"]["claims"] == "fail") == ("done", False)
    text = Path(run["report"]).read_text(encoding="utf-8")
    assert f"revenue was {books} USD" in text and "is the result of this query: select region, sum(" in text


def test_the_rows_under_a_single_fact_stay_apart(model, books):
    def rows(user):
        numbers = re.findall(r"^\[(\d+)\] region: \w+ \| revenue", user, re.MULTILINE)
        return finish({"passages": list(map(int, numbers)), "claim": "The revenue of each region."})

    direct(model, lambda user: act("sql", text=JOIN), rows)
    model.replaced["plan"] = lambda user: one_section(user) | {"one_fact": True}
    model.replaced["write"] = lambda user: f"The North's revenue was {books} USD. [c1]"

    result = footnote("research", QUESTION, "--source", "books", "--search", "none", "--json")

    assert (result.code, len(re.findall(r"^> - region: ", editing.text_of(result), re.MULTILINE))) == (0, 3)


def test_the_gate_runs_the_query_again(model, books, db):
    run, _ = ask_the_books(model, "books")
    with db.conn:
        db.execute("update pages set text = replace(text, '''paid''', '''void''') where url like 'sql:%'")

    checked = footnote("check", run["report"])

    assert (checked.code, "does not give the result that is stored" in checked.out) == (1, True)


def add_order(customer, amount):
    with Path("books/orders.csv").open("a") as file:
        file.write(f"{customer},{amount},paid\n")


def test_refresh_runs_the_query_again_on_a_changed_file_and_a_revision_cites_the_new_result(model, books, monkeypatch):
    editing.teach(monkeypatch)
    ask_the_books(model, "books")
    assert footnote("refresh", "last").code == 0
    add_order(3, 500)

    changed = footnote("refresh", "last", "--json")
    revised = footnote("refresh", "last", "--revise", "--json")

    assert changed.code == 1 and any(f"revenue_usd: {books + 500}" in s["reason"] for s in changed.json["statements"])
    assert str(books + 500) in editing.text_of(revised)
    checked = footnote("check", revised.json["report"])
    assert (checked.code, "not run again" in checked.out) == (0, False)


def test_refresh_notices_that_another_row_of_the_result_has_changed_and_that_a_column_has_gone(model, books):
    ask_the_books(model, "books")
    add_order(1, 9_000_000)

    overtaken = footnote("refresh", "last", "--json")
    Path("books/customers.csv").write_text("Customer ID,Zone\n1,North\n2,South\n")
    broken = footnote("refresh", "last", "--json")

    assert (overtaken.code, "region: South" in overtaken.json["statements"][0]["reason"]) == (1, True)
    assert "its query no longer runs" in broken.json["statements"][0]["reason"]


def test_trusting_a_table_again_brings_back_the_queries_on_it(model, books, db):
    run, _ = ask_the_books(model, "books")
    before = dossier_in(db)
    table = next(n for n, source in before.sources.items() if source.page.url.endswith("orders.csv"))

    footnote("distrust", "last", table)
    assert dossier_in(db).claims == {}
    footnote("distrust", "last", table, "--undo")

    assert (dossier_in(db).claims, footnote("check", run["report"]).code) == (before.claims, 0)


def test_a_data_servers_tool_is_called_with_its_arguments_though_a_provider_is_named(web, model, db, monkeypatch):
    monkeypatch.setattr(mcp_session.Session, "client", lambda _, mcp, files: mcp.Client(server))
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_text('[[mcp]]\nname = "crm"\ntool = "sales"\nrole = "data"\ncommand = ["unused"]\n')
    Path("memo.md").write_text("# Memo\n\nOur Larkbase writers belong to the project Quillfeather.\n")
    calls = [("crm.orders", {"region": name, "year": 2024}) for name in ("North", "Quillfeather")]
    actions = [act("call", tool, json.dumps(given))["actions"][0] for tool, given in [*calls, ("crm.page", {})]]
    shown = direct(
        model, lambda user: {"claims": [], "actions": actions}, lambda user: finish(claim("orders: 324", user))
    )

    web.research("--depth", "quick", "--source", "memo.md", question=f"{QUESTION} Take 2024.")

    dossier = dossier_in(db)
    assert "Tool crm.orders: The orders of one region" in shown[0] and "crm.page" not in shown[0]
    assert "other sources of the user's: Quillfeather" in shown[1] and "no such tool" in shown[1]
    assert dossier.sources[dossier.claims["c1"].quotes[0].source].page.title == 'crm: orders(region="North", year=2024)'
