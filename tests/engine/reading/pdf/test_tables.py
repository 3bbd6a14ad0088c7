import random

import pytest
from documents import PROSE, pdf, read
from drawn_pdfs import cells, drawn, lines, rule, text

TABLE = "| Region | Notes | Sales |\n| --- | --- | --- |\n"
XS = (60, 200, 270, 340, 410)
BODY = ("Alder|410|385|120|164", "Birch|275|240|310|352", "Cedar|198|151|88|97")


def rows(data):
    """The lines of the text, with a table's cells parted by bare bars and without its rule."""
    kept = (line for line in read(data).text.split("\n") if line and not line.startswith("| ---"))
    return ["|".join(map(str.strip, line[1:-1].split("|"))) if line[0] == "|" else line for line in kept]


def test_table_rows_keep_their_headers_through_wrapped_and_empty_cells():
    stored = read(
        pdf("""Sales rose.
#table(columns: (2.5cm, 4cm, 2cm), align: (left, left, right), [Region], [Notes], [Sales],
[North and far west], [A long note that has to wrap over lines], [1,200], [South], [], [35], [East], [New], [7])""")
    ).text
    assert stored == (
        f"Sales rose.\n\n{TABLE}| North and far west | A long note that has to wrap over lines | 1,200 |\n"
        "| South |  | 35 |\n| East | New | 7 |"
    )


def test_closely_set_figures_stay_in_their_columns():
    cells = "[Size], [64], [128], [256], [Old], [4.02], [3.81], [4.01], [New], [3.40], [3.24], [3.57]"
    assert read(pdf(f"#table(columns: 4, inset: (x: 3pt, y: 5pt), {cells})")).text == (
        "| Size | 64 | 128 | 256 |\n| --- | --- | --- | --- |\n"
        "| Old | 4.02 | 3.81 | 4.01 |\n| New | 3.40 | 3.24 | 3.57 |"
    )


def test_a_financial_statement_keeps_its_years_over_its_figures():
    markup = r"""#table(columns: (4cm, 5mm, 2cm, 5mm, 2cm), stroke: none, align: (left, left, right, left, right),
    [], [], [2024], [], [2023], [Revenue:], [], [], [], [],
    [Products], [\$], [12,345], [\$], [11,020], [Services], [], [(512)], [], [—])"""
    assert read(pdf(markup)).text.splitlines() == [
        "|  | 2024 | 2023 |",
        "| --- | --- | --- |",
        "| Revenue: |  |  |",
        "| Products | $12,345 | $11,020 |",
        "| Services | (512) | — |",
    ]


def test_a_table_that_runs_over_a_page_keeps_its_header():
    rows = ", ".join(f"[R{n}], [ok], [{n}]" for n in range(12))
    stored = read(pdf(f"#set page(height: 7cm)\n#table(columns: 3, [Region], [Notes], [Sales], {rows})")).text
    assert [page[: len(TABLE)] for page in stored.split("\n\f\n")] == [TABLE, TABLE]


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_drawing_does_not_matter(seed):
    grid = [text(225, 714, "Coal"), text(367, 714, "Gas"), *cells(XS, 700, "Plant|2023|2024|2023|2024", *BODY)]
    random.Random(seed).shuffle(grid)
    assert rows(drawn([text(60, 760, PROSE), *grid])) == [PROSE, "Plant|Coal 2023|Coal 2024|Gas 2023|Gas 2024", *BODY]


def test_a_rule_under_a_group_shows_which_columns_it_heads():
    group = [text(275, 716, "Sold"), rule(195, 712, 385)]
    assert rows(drawn([*group, *cells(XS, 700, "Plant|Coal|Gas|Oil|Staff", *BODY)]))[0] == (
        "Plant|Sold Coal|Sold Gas|Sold Oil|Staff"
    )


def test_the_upper_line_of_one_header_is_not_spread_over_its_neighbours():
    page = [text(270, 711, "Retained"), *cells(XS, 700, "Plant|Stock|Profit|Debt|Total", *BODY)]
    assert rows(drawn(page))[0] == "Plant|Stock|Retained Profit|Debt|Total"


def test_ruled_cells_are_repeated_in_each_row_and_column_that_they_cover():
    markup = """#table(columns: 4, align: center + horizon,
    table.cell(rowspan: 2)[Site], table.cell(rowspan: 2)[Plan], table.cell(colspan: 2)[Price], [Low], [High],
    table.cell(rowspan: 2)[North], [Basic], [5], [9], [Plus], table.cell(colspan: 2)[50 GB],
    [South], [Basic], [6], [8], [West], [Plus], [7], [11])"""
    assert rows(pdf(markup)) == [
        "Site|Plan|Price Low|Price High",
        "North|Basic|5|9",
        "North|Plus|50 GB|50 GB",
        "South|Basic|6|8",
        "West|Plus|7|11",
    ]


@pytest.mark.parametrize("stroke", ["1pt", "none"])
def test_wrapped_headers_and_long_section_rows_leave_the_table_whole(stroke):
    section = "Disorders of the stomach, the bowel and the liver"
    markup = f"""#table(columns: (3cm, 2cm, 2cm, 2cm), stroke: {stroke}, align: bottom,
    [Side effect], [Cases at a low dose], [Cases at a high dose], [Placebo], [Headache], [12], [19], [8],
    table.cell(colspan: 4)[{section}], [Nausea], [7], [22], [5], [Cramp], [1], [4], [1])"""
    assert rows(pdf(markup)) == [
        "Side effect|Cases at a low dose|Cases at a high dose|Placebo",
        "Headache|12|19|8",
        f"{section}|||",
        "Nausea|7|22|5",
        "Cramp|1|4|1",
    ]


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        ("Ash|10|25|31|47", *BODY),
        ("Ann Roe|Chair|Leeds", "Bo Lind|Clerk|York", "Cy Hall|Member|Hull"),
        ("Name:|Acme", "Staff:|120", "Sites:|4"),
    ],
)
def test_a_row_of_data_is_no_header(body):
    assert rows(drawn(cells(XS, 700, *body))) == ["|" * body[0].count("|"), *body]


def test_a_row_of_words_before_the_first_figures_stays_a_row():
    table = ("Plan|Basic|Plus", "Support|Mail|Phone", "Seats|1|3", "Price|5|9")
    assert rows(drawn(cells(XS, 700, *table))) == list(table)


def test_a_table_of_words_has_a_header_if_its_type_shows_one():
    body = ("Ann Roe|Chair|Leeds", "Bo Lind|Clerk|York")
    page = [*cells(XS, 714, "Name|Role|Town", font="Bold"), *cells(XS, 700, *body)]
    assert rows(drawn(page)) == ["Name|Role|Town", *body]


def test_figures_under_a_second_header_do_not_keep_the_first():
    table = ("|2024|2023", "Sales|410|385", "Costs|275|240", "|2022|2021", "Sales|198|151", "Costs|88|97")
    stored = read(drawn(cells(XS, 700, *table))).text
    assert [part.split("\n")[0] for part in stored.split("\n\n")] == ["|  | 2024 | 2023 |", "|  | 2022 | 2021 |"]


def test_a_new_period_across_the_figures_takes_the_place_of_the_old():
    page = [text(275, 714, "Year to June 2024"), *cells(XS, 700, "Plant|Coal|Gas|Oil|Wind", *BODY[:2])]
    page += [text(275, 658, "Year to June 2023"), *cells(XS, 644, BODY[2])]
    header = "Plant|" + "|".join(f"Year to June {{0}} {name}" for name in ("Coal", "Gas", "Oil", "Wind"))
    assert rows(drawn(page)) == [header.format(2024), *BODY[:2], header.format(2023), BODY[2]]


def test_the_header_of_an_empty_column_is_not_given_to_its_neighbour():
    assert rows(drawn(cells(XS, 700, "Plant|2022|2023|2024", "Alder|410||120", "Birch|275||310")))[:2] == [
        "Plant|2022|2024",
        "Alder|410|120",
    ]


@pytest.mark.parametrize("position", ["top", "bottom"])
def test_each_caption_is_stored_just_above_its_own_table(position):
    figure = (
        "#figure(table(columns: 2, stroke: none, [Method], [Score], [Wren], [{}], [Heron], [0.5]), caption: [{}.])\n"
    )
    markup = f"#set figure.caption(position: {position})\n" + figure.format(0.1, "North") + figure.format(0.2, "South")
    assert rows(pdf(markup)) == [
        *("Table 1: North.", "Method|Score", "Wren|0.1", "Heron|0.5"),
        *("Table 2: South.", "Method|Score", "Wren|0.2", "Heron|0.5"),
    ]


def test_a_table_in_one_column_of_the_page_takes_nothing_from_the_other():
    table = "#table(columns: 3, stroke: none, [Region], [Notes], [Sales], [North], [New], [7], [South], [Old], [35])"
    markup = f"#set page(columns: 2)\n#set par(justify: true)\n{PROSE}\n{table}\n#colbreak()\n{PROSE} {PROSE} {PROSE}"
    assert rows(pdf(markup)) == [PROSE, "Region|Notes|Sales", "North|New|7", "South|Old|35", " ".join([PROSE] * 3)]


def test_a_table_on_its_side_is_read_with_its_ruling():
    table = "table(columns: 3, [Plan], [Basic], [Plus], [Seats], [1], [3], [Room], table.cell(colspan: 2)[50 GB])"
    assert rows(pdf(f"#rotate(-90deg, reflow: true, {table})")) == ["Plan|Basic|Plus", "Seats|1|3", "Room|50 GB|50 GB"]


def test_typed_figures_are_a_table_and_aligned_code_is_not():
    table = (
        "Plant       Coal    Gas",
        "-" * 23,
        "Alder        410  1,385",
        "Birch        275    240",
        "Cedar         98    151",
    )
    code = ("name   = read(file)", "count  = len(name)", "result = count + 1")
    page = [
        lines(60, 780, PROSE, PROSE, step=30),
        lines(60, 700, *table, font="Mono"),
        lines(60, 500, *code, font="Mono"),
    ]
    assert rows(drawn(page))[2:] == [
        *("Plant|Coal|Gas", "Alder|410|1,385", "Birch|275|240", "Cedar|98|151"),
        *("```", *code, "```"),
    ]


def test_the_labels_of_a_chart_are_no_table():
    labels = cells(XS, 700, "|Coal|Gas", "80|72|", "60||55", "40|38|", "20||21")
    assert "|" not in read(drawn([*labels, "200 640 m 240 690 l 290 650 l S "])).text


def test_groups_of_different_widths_are_known_by_the_header_that_opens_each():
    page = cells((*XS, 480), 714, "|Men||Women", "Age|Low|High|Low|Mid|High", "Young|1|2|3|4|9", "Old|5|6|7|8|3")
    assert rows(drawn(page))[0] == "Age|Men Low|Men High|Women Low|Women Mid|Women High"


def test_a_year_over_each_section_joins_the_header_of_its_rows():
    page = cells(XS, 700, "Plant|Coal|Gas|Oil|Wind", "2024:", *BODY[:2], "2023:", BODY[2])
    assert rows(drawn(page)) == ["Plant 2024:|Coal|Gas|Oil|Wind", *BODY[:2], "Plant 2023:|Coal|Gas|Oil|Wind", BODY[2]]


def test_a_row_that_is_repeated_on_the_next_page_is_the_header():
    pages = (cells(XS, 700, "Name|Role|Town", f"{name}|Chair|Leeds", "Bo Lind|Clerk|York") for name in ("Ann", "Cy"))
    assert [page[:22] for page in read(drawn(*pages)).text.split("\n\f\n")] == ["| Name | Role | Town |"] * 2


def test_ruled_tables_side_by_side_stay_apart():
    left, right = (
        "table(columns: 2, [Plant], [Coal], [A], [1], [B], [5])",
        "table(columns: 2, [Town], [Jobs], [Rye], [7], [Diss], [9])",
    )
    assert rows(pdf(f"#grid(columns: 2, gutter: 1cm, {left}, {right})")) == [
        *("Plant|Coal", "A|1", "B|5"),
        *("Town|Jobs", "Rye|7", "Diss|9"),
    ]


def test_signs_stay_with_their_own_figures_and_marks_of_notes_are_dropped():
    page = cells((60, 200, 224, 260, 300), 700, "|Rise||Sales|Abroad", "Alder|12 %|$|410|35", "Birch|9 %|$|275|24")
    assert rows(drawn([*page, text(316, 689, "3", size=6)]))[1:] == ["Alder|12 %|$410|35", "Birch|9 %|$275|24"]


def test_a_wrapped_label_goes_with_the_figures_by_its_last_line():
    page = cells(
        (60, 160, 220),
        700,
        "|2024|2023",
        "Included in earnings|5|7",
        "Included in other",
        "kinds of income|3|4",
        step=12,
    )
    assert rows(drawn(page))[1:] == ["Included in earnings|5|7", "Included in other kinds of income|3|4"]


def test_a_unit_after_a_year_stays_in_its_header():
    header = cells((60, 200, 290), 700, "Plant|2022 $ million|2023 $ million")
    body = cells((60, 248, 338), 686, "Alder|410|385", "Birch|275|240")
    assert rows(drawn([*header, *body]))[0] == "Plant|2022 $ million|2023 $ million"


def test_a_sentence_that_ends_in_a_year_and_a_unit_is_no_header():
    opening = "The output of each plant was as follows in fiscal 2024 and 2023 ($ in millions):"
    grid = cells((60, 340, 410), 700, "Plant|2024|2023", "Alder|410|385", "Birch|275|240")
    assert rows(drawn([text(60, 720, opening), *grid]))[:2] == [opening, "Plant|2024|2023"]


def test_ordinals_head_their_columns():
    grid = cells(XS, 700, "|1st|2nd|3rd|4th", *BODY, "", "|1st|2nd|3rd|4th", *BODY)
    assert rows(drawn(grid)) == 2 * ["|1st|2nd|3rd|4th", *BODY]
    assert read(drawn(grid)).text.startswith("|  | 1st | 2nd | 3rd | 4th |\n| ---")


def test_what_stands_above_a_heading_is_no_part_of_the_header_under_it():
    dates = cells((60, 340), 770, "Record date|Payable date", "March 9, 2018|April 2, 2018")
    grid = cells(XS, 716, "Plant|Q1|Q2|Q3|Q4", *BODY)
    assert "Plant|Q1|Q2|Q3|Q4" in rows(drawn([*dates, text(60, 736, "Note 17. Output", 12, "Bold"), *grid]))


def test_a_tall_first_row_with_no_figure_is_no_part_of_the_header():
    markup = """#table(columns: (5cm, 4cm), align: center + horizon, [*Date*], [*Ratio*],
    [Each day from the start up to the end of 2024], [Not applicable], [March 2025], [5.50], [June 2025], [5.25])"""
    assert rows(pdf(markup))[:2] == ["Date|Ratio", "Each day from the start up to the end of 2024|Not applicable"]


@pytest.mark.parametrize("years", ["Year|2023||2022|", "Year||2023||2022"])
def test_a_year_over_one_column_of_its_pair_heads_both(years):
    page = cells(XS, 700, "|Shares|Amount|Shares|Amount", years, font="Bold") + cells(XS, 672, *BODY)
    assert rows(drawn(page))[0] == "Year|Shares 2023|Amount 2023|Shares 2022|Amount 2022"


def test_a_year_is_not_given_to_a_column_with_a_name_on_its_own_line():
    page = cells(XS, 686, "Year|2023|Change|2022|Change", font="Bold") + cells(XS, 672, *BODY)
    assert rows(drawn(page))[0] == "Year|2023|Change|2022|Change"


def test_years_that_touch_are_parted():
    page = [text(170, 686, "FISCAL 2021 FISCAL 2020", font="Bold"), *cells(XS[3:], 686, "Plan|Best", font="Bold")]
    assert rows(drawn(page + cells(XS, 672, *BODY)))[0] == "|FISCAL 2021|FISCAL 2020|Plan|Best"


def test_a_day_stays_with_the_year_under_it():
    page = cells(XS, 700, "|June 30,|||June 30,", "|2022|Bought|Sold|2023", step=12, font="Bold")
    assert rows(drawn(page + cells(XS, 672, *BODY)))[0] == "|June 30, 2022|Bought|Sold|June 30, 2023"


def test_a_period_over_an_amount_and_its_share_heads_both():
    head = [*cells(XS, 686, "|2023|2022", font="Bold"), text(343, 686, "2023 vs. 2022", font="Bold")]
    assert rows(drawn(head + cells(XS, 672, *BODY)))[0] == "|2023|2022|2023 vs. 2022|2023 vs. 2022"
