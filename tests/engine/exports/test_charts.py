import pytest
from exported import checked

from engine.exports.document.charts import charts_of
from engine.exports.document.compose import compose


def charts(markdown):
    dossier, report = checked("\n---\n".join(["", markdown.replace("@", "[1] [SOURCED]"), "", ""]))
    found = [chart for part in compose(dossier, report).parts for chart in charts_of(part)]
    return [(c.kind, c.title, [(p.label, round(p.start, 2), round(p.end, 2)) for p in c.points]) for c in found]


def column(*cells):
    return "| Firm | Sales |\n|---|---|\n" + "".join(f"| {n} | {c} @ |\n" for n, c in zip("XYZ", cells, strict=True))


@pytest.mark.parametrize(
    ("cells", "bars"),
    [
        (("$500 million", "$1 billion", "$2 billion"), [(0, 0.25), (0, 0.5), (0, 1)]),
        (("-10%", "10%", "30%"), [(0, 0.25), (0.25, 0.5), (0.25, 1)]),
        (("5,000万円", "1億円", "2億円"), [(0, 0.25), (0, 0.5), (0, 1)]),
    ],
)
def test_a_column_of_like_figures_is_drawn_from_zero(cells, bars):
    assert charts(column(*cells)) == [("bars", "Sales", [(n, *bar) for n, bar in zip("XYZ", bars, strict=True)])]


@pytest.mark.parametrize(
    "markdown",
    [
        column("$5", "€6", "$7"),
        column("$5 a month", "$50 a year", "$7 a month"),
        column("5 to 9", "6", "7"),
        column("version 3.1", "version 3.2", "version 4.0"),
        column("5", "unknown", "7"),
        column("5", "6", "7").replace("6 @", "6"),
        column("5", "6", "7").replace("6 @", "6 [9] [SOURCED]"),
        "- The log holds 1000 pages. @\n- The cache holds 2000 pages. @\n- The heap holds 2048 pages. @",
        "- It opened in 1990. @\n- It closed in 1980. @\n- It was sold in 2001. @",
    ],
)
def test_unlike_uncited_or_unsupported_figures_are_not_drawn(markdown):
    assert charts(markdown) == []


def test_a_row_of_figures_and_a_list_of_one_measure_by_date_are_series():
    row = "| Measure | 2022 | 2023 | 2024 |\n|---|---|---|---|\n| Riders | 100 @ | 200 @ | 400 @ |"
    items = "".join(
        f"- In {year} the line carried {n} riders. @\n" for year, n in ((2022, 100), (2023, 200), (2024, 400))
    )

    points = [("2022", 0, 0.25), ("2023", 0, 0.5), ("2024", 0, 1)]
    assert [*charts(row), *charts(items)] == [("bars", "Riders", points), ("bars", "", points)]


@pytest.mark.parametrize(
    ("items", "labels"),
    [
        (("2000: it opened.", "In July 2002, it grew.", "It closed in 2010."), ("2000", "July 2002", "2010")),
        (("2000年、開業した。", "2002年7月に拡大した。", "2010年に閉じた。"), ("2000年", "2002年7月", "2010年")),
    ],
)
def test_dated_events_in_order_are_a_timeline_to_scale(items, labels):
    points = [(label, at, at) for label, at in zip(labels, (0, 0.25, 1), strict=True)]
    assert charts("".join(f"1. {item} @\n" for item in items)) == [("timeline", "", points)]
