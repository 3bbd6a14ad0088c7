"""Evidence grids."""

import csv
import io
import threading

import contracts
import pytest
import scripted
from contracts import NOTICE, PETS, REPAIRS
from processes import start, wait_until
from python_calamine import CalamineWorkbook
from shell import footnote

from engine.api.grids import sort_key
from store.records.collection import GridCell


@pytest.fixture
def leases(tmp_path, monkeypatch):
    contracts.teach(monkeypatch)
    folder = contracts.write_leases(tmp_path / "leases")
    assert footnote("collection", "add", "contracts", folder).code == 0
    return folder


def grid(*columns, flags=()):
    return footnote("grid", "contracts", *(part for each in columns for part in ("--column", each)), "--json", *flags)


def cells(result, column=0):
    return [(cell["answer"], cell["verdict"]) for row in result.json["rows"] for cell in [row["cells"][column]]]


def test_with_no_model_a_cell_is_the_best_quote_and_is_never_green(leases):
    result = grid(REPAIRS, "Which ferry sails to Holm?")

    assert cells(result) == [
        ("The landlord bears the cost of all repairs to the roof, the pipes and the heating.", "quoted"),
        ("The tenant shall pay for all repairs inside the unit.", "quoted"),
        ("The landlord and the tenant share the cost of repairs equally.", "quoted"),
    ]
    assert (result.code, cells(result, 1)) == (0, [("", "not found")] * 3)


def test_a_model_answers_and_only_new_or_changed_cells_are_worked_out_again(model, leases):
    grid(NOTICE, flags=["--model", "none"])
    first = grid(PETS, flags=["--sort", NOTICE.lower()])
    assert cells(first) == [("30 days", "supported"), ("three months", "supported"), ("one year", "supported")]
    assert cells(first, 1)[0] == ("", "not found")
    assert [len(model.messages(task)) for task in ("restate", "cell", "judge")] == [2, 6, 3]

    model.asked.clear()
    assert (grid().json["run"], model.asked) == (None, [])
    (leases / "birch-quay.md").write_text("The notice period is one year.", encoding="utf-8")
    (leases / "cedar-yard.md").unlink()

    assert cells(grid()) == [("three months", "supported"), ("one year", "supported")]
    assert len(model.messages("cell")) == 2


@pytest.mark.parametrize(
    ("change", "judged", "flags", "verdict"),
    [
        ({"answer": "45 days"}, "supported", [], "unsupported"),
        ({"doubt": "it may be the landlord's notice"}, "supported", [], "unclear"),
        ({}, "unsupported", [], "unsupported"),
        ({}, "supported", ["--judge", "none"], "unclear"),
        ({"passages": [99]}, "supported", [], "quoted"),
    ],
)
def test_a_cell_is_green_only_if_the_rules_the_reader_and_the_judge_all_agree(
    model, leases, change, judged, flags, verdict
):
    model.replaced = {"cell": lambda user: contracts.cell(user) | change, "judge": lambda u: scripted.judge(u, judged)}

    result = grid(NOTICE, flags=flags)

    assert ({each for _, each in cells(result)}, result.code) == ({verdict}, int(verdict == "unsupported"))


def test_in_a_long_document_the_model_sees_the_opening_and_the_row_with_its_unit(model, tmp_path, monkeypatch):
    contracts.teach(monkeypatch)
    filler = "\n\n".join(f"Shop {n} was painted green in the spring, and its door was oiled." for n in range(500))
    rows = "".join(f"| Stock of item {n} | {n} |\n" for n in range(60))
    table = f"Amounts are in thousands of euros.\n\n| Line | 2031 |\n|---|---|\n{rows}| Total revenue | 8,214 |"
    (tmp_path / "a.md").write_text(f"Annual report of Quillon for 2031.\n\n{filler}\n\n{table}\n", encoding="utf-8")
    footnote("collection", "add", "contracts", "a.md")
    model.replaced["cell"] = lambda user: {"passages": [], "answer": ""}

    cell = grid("What were the sales?").json["rows"][0]["cells"][0]

    wanted = ("report of Quillon", "in thousands of euros", "Total revenue | 2031: 8,214")
    assert [text in model.messages("cell")[0] for text in wanted] == [True] * 3
    assert cell["reason"] == "the model saw no answer in the passages closest to the column"


@pytest.mark.parametrize(("answer", "verdict"), [("$17,606 million", "supported"), ("$17,660 million", "unsupported")])
def test_a_figure_may_take_its_scale_from_its_tables_header(model, tmp_path, monkeypatch, answer, verdict):
    contracts.teach(monkeypatch)
    (tmp_path / "a.md").write_text("| (in millions) | 2031 |\n|---|---|\n| Revenue | $17,606 |\n", encoding="utf-8")
    footnote("collection", "add", "contracts", "a.md")
    model.replaced["cell"] = lambda user: {"passages": [1], "answer": answer}

    assert cells(grid("Revenue")) == [(answer, verdict)]
    assert "“(in millions): Revenue | 2031: $17,606”" in footnote("grid", "contracts").out


def test_an_estimate_calls_nobody_and_a_cap_pauses_the_job_until_it_is_raised(model, leases):
    estimate = grid(NOTICE, REPAIRS, PETS, flags=["--estimate"]).json
    assert (estimate["cells"], estimate["max_cost"], model.asked) == (9, 5, [])
    model.replaced["cell"] = lambda user: contracts.cell(user) | {"padding": list(range(3_500))}

    capped = grid(flags=["--max-tokens", 24_000])
    stats = capped.json["run"]["stats"]
    assert (capped.code, stats["input_tokens"] + stats["output_tokens"] <= 24_000) == (4, True)
    assert 0 < len(model.messages("cell")) < 9

    resumed = footnote("resume", "last", "--max-tokens", 500_000, "--json")
    assert (resumed.code, len(model.messages("cell"))) == (0, 9)
    assert {verdict for _, verdict in cells(resumed, 1)} == {"supported"}


def test_with_no_cap_given_the_default_one_holds(model, leases):
    footnote("config", "set", "caps.standard.cost", "0.0065")
    model.replaced["cell"] = lambda user: contracts.cell(user) | {"padding": list(range(1_000))}

    result = grid(NOTICE, REPAIRS, PETS, flags=["--model", "anthropic:claude-haiku-5-5"])

    assert (result.code, result.json["run"]["stats"]["cost"] <= 0.0065, "--max-cost" in result.err) == (4, True, True)


def test_a_killed_job_goes_on_and_repeats_no_finished_call(local_model, leases):
    held = threading.Event()

    def hold_the_last(user):
        return held.wait(60) and contracts.cell(user) if REPAIRS in user and "Cedar" in user else contracts.cell(user)

    def green():
        shown = footnote("show", "last", "--json")
        return 0 if shown.code else shown.out.count('"supported"')

    local_model.replaced["cell"] = hold_the_last
    with start("grid", "contracts", "--column", NOTICE, "--column", REPAIRS) as process:
        wait_until(lambda: green() == 4 and len(local_model.messages("cell")) == 6)
        process.kill()
    held.set()
    local_model.asked.clear()

    result = grid()

    assert ([task for task, _ in local_model.asked], result.out.count('"supported"')) == (["cell", "judge"], 6)
    assert len(footnote("runs", "--json").json) == 1


def test_exports_hold_the_quotes_as_text_and_are_not_taken_for_documents(model, leases, tmp_path):
    hostile = "{=1+1} | <b>one year"
    (leases / "=cmd.txt").write_text(hostile, encoding="utf-8")
    grid(NOTICE, flags=["--out", leases / "grid.xlsx"])
    assert [footnote("export", "contracts", "--out", leases / f"grid.{each}").code for each in ("csv", "md")] == [0, 0]

    book, quote = CalamineWorkbook.from_path(leases / "grid.xlsx"), "“The tenant may terminate this lease on 30 days'"
    table, quotes = (book.get_sheet_by_name(name, load_merged_cells=True).to_python() for name in ("Grid", "Quotes"))
    assert (table[1], table[3]) == (["=cmd.txt", "✓ one year"], ["birch-quay.md", "✓ 30 days"])
    assert quotes[1][4] == f"“{hostile}”"
    rows = list(csv.reader(io.StringIO((leases / "grid.csv").read_text("utf-8-sig"))))
    assert (rows[1][0], rows[3][:3], rows[3][3].startswith(quote)) == (
        "'=cmd.txt", ["birch-quay.md", "30 days", "supported"], True,
    )  # fmt: skip
    markdown = (leases / "grid.md").read_text("utf-8")
    assert "| birch-quay.md | ✓ 30 days [3] |" in markdown
    assert (f"3. birch-quay.md, {NOTICE}: {quote}" in markdown, "<b>" in markdown) == (True, False)
    assert str(tmp_path) not in markdown + str(rows)
    assert len(grid().json["rows"]) == 4
    assert footnote("export", "contracts", "--out", leases / "grid.md").code == 2


def test_answers_sort_by_what_they_mean():
    answers = [
        "5 March 2030",
        "1 April 2030",
        "950 euros",
        "€1,300",
        "10 days",
        "two months",
        "90 days",
        "1 year",
        "No",
    ]

    assert sorted(set(answers), key=lambda each: sort_key(GridCell(each, "supported", ""))) == answers


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "no columns yet"),
        (["--column", " "], "column is empty"),
        (["--drop", "Rent"], "no column 'Rent'"),
        (["--column", "Rent", "--sort", "Size"], "no column 'Size'"),
        (["--column", "Rent", "--out", "grid.pdf"], ".xlsx, .csv or .md"),
    ],
)
def test_bad_input_is_refused_before_any_work(leases, flags, cause):
    result = footnote("grid", "contracts", *flags)

    assert (result.code, cause in result.err, footnote("runs", "--json").json) == (2, True, [])
