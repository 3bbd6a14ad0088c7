"""Queries on the tables of stored pages."""

import pytest
from msgspec.structs import replace

from engine.derived import sql
from engine.derived.queried import Origin, gives_the_same, query_page
from engine.derived.sql import BadQuery
from engine.derived.tables import tables_in, typed
from engine.reading import grids, layout
from store.records.evidence import Page

ROWS = [["North", "$1,200.10"], ["South", "($200.00)"], ["North", "$0.20"], ["East", "pending"], ["Total", "$1,000.30"]]
SALES = Page("file:///sales.csv", "sales.csv", layout.table([["Region", "Net amount"]], ROWS))


def rows_of(query):
    return query_page(query, {"sales": Origin(SALES, 0)}).text.splitlines()[8:]


def test_amounts_add_up_exactly_and_a_row_of_totals_is_not_counted():
    query = "select region, sum(net_amount) from sales where region != 'East' group by 1 order by 2 desc;"

    assert rows_of(query) == ["| North | 1200.3 |", "| South | -200 |"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200,50", "3,5", ""], [1200.5, 3.5, None]),
        (["1,200", "12,000,000", "n/a"], [1200, 12_000_000, None]),
        (["12%", "7.5%"], [12, 7.5]),
        (["1.250", "0.5"], [1.25, 0.5]),
        (["12.500", "3.250"], ["12.500", "3.250"]),
        (["007", "112", "113"], ["007", "112", "113"]),
        (["$5", "€4"], ["$5", "€4"]),
        (["2024-01-05", "2024-02-01"], ["2024-01-05", "2024-02-01"]),
        (["12345678901234567890"], ["12345678901234567890"]),
    ],
)
def test_a_cell_is_a_number_only_if_it_reads_one_way(cells, values):
    assert typed("x", cells).values == values


def test_a_table_that_was_stored_in_parts_is_one_table(monkeypatch):
    monkeypatch.setattr(grids, "LONGEST_TABLE", 4)
    monkeypatch.setattr("engine.derived.tables.LONGEST_TABLE", 4)
    rows = [["id", "note", "size"], *([str(n), "late" * (n == 9), str(n)] for n in range(1, 11))]

    (table,) = tables_in(layout.join(grids.sheet_blocks(rows)))

    assert {column.name: column.values for column in table.columns()}["size"] == list(range(1, 11))


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("delete from sales", "only a plain SELECT"),
        ("attach 'sales.db' as other", "only a plain SELECT"),
        ("pragma table_info(sales)", "only a plain SELECT"),
        ("select 1 from sales; select 2", "one statement"),
        ("with recursive n(x) as (select 1 union all select x from n) select * from n, sales", "only a plain SELECT"),
        ("select count(*) from " + ", ".join(f"sales s{n}" for n in range(20)), "takes too long"),
        ("select a.region from sales a, sales b, sales c, sales d", "200 rows"),
        ("select random() from sales", "same result again"),
        ("select sum(net_amount) from sales", "adds up the text “pending”"),
        ("select 4500 as profit", "reads none of the tables"),
        ("select 4500 as profit from sales limit 1", "comes from the query"),
        ("select price from sales", "no such column"),
    ],
)
def test_a_query_that_writes_invents_or_runs_on_is_refused_with_the_reason(query, reason, monkeypatch):
    monkeypatch.setattr(sql, "MOST_STEPS", 100_000)

    with pytest.raises(BadQuery, match=reason):
        rows_of(query)


def test_a_figure_that_the_data_shares_with_the_query_is_no_invention():
    assert rows_of("select count(*) from sales limit 4") == ["| 4 |"]


def test_a_result_is_checked_by_running_its_query_again():
    page = query_page("select count(*) as n from sales", {"sales": Origin(SALES, 0)})
    forged = replace(page, text=page.text.replace("| 4 |", "| 5 |"))

    assert [gives_the_same(page, [SALES]), gives_the_same(forged, [SALES]), gives_the_same(page, [])] == [
        True,
        False,
        None,
    ]
