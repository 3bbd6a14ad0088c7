"""Whatever a page draws, the layout gives storable text. `parse` has no net that would hide a crash."""

import re
from contextlib import suppress

import pytest
from drawn_pdfs import cells, drawn, picture, rule, text
from hypothesis import given
from hypothesis import strategies as st

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.files import parse
from engine.reading.pdf.ocr import scans
from engine.text.passages import passages
from store.records.options import Limits

WORDS = st.sampled_from([
    "", "", "1", "2", "2.5", "(4)", "2023", "2024", "$", "%", "—", "•", "Name", "Total:", "(in millions)", "Table 1.",
    "Contents", "broken-", "of the", "A", "......", "------", "1 2 3", "a line of prose that runs on for some way yet",
])  # fmt: skip
XS, YS = st.integers(0, 16).map(lambda n: 50 + 25 * n), st.integers(0, 24).map(lambda n: 600 + 6 * n)
FONTS = st.sampled_from(["Plain", "Plain", "Bold", "Mono", "Vertical"])
TURNS = st.sampled_from(["1 0 0 1"] * 5 + ["0 1 -1 0", "-1 0 0 -1", "0 0 0 0"])
GRIDS = st.builds(
    lambda left, width, top, rows, step, font: "".join(
        cells(range(left, 600, width), top, *rows, step=step, font=font)
    ),
    *(XS, st.sampled_from([25, 50, 100]), YS),
    st.lists(st.lists(WORDS, min_size=1, max_size=5).map("|".join), min_size=1, max_size=7),
    *(st.sampled_from([6, 12, 18]), FONTS),
)
THINGS = st.one_of(
    GRIDS,
    st.builds(text, XS, YS, WORDS, st.sampled_from([0, 6, 10, 10, 30]), FONTS, TURNS),
    st.builds(lambda y: rule(45, y + 9, 500), YS),
    st.builds(lambda x, bottom, top: rule(x - 3, bottom - 70, x - 3, top + 9), XS, YS, YS),
    st.builds(rule, XS, YS, XS, st.none() | YS),
    st.builds(picture, XS, YS, st.sampled_from([0, 20, 500]), st.sampled_from([10, 500])),
)
PAGES = st.lists(st.lists(THINGS, max_size=12), min_size=1, max_size=3)


@pytest.fixture(autouse=True, scope="module")
def without_ocr():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scans, "is_installed", lambda: False)
        yield


def stored_text(data):
    stored = parse(RawDocument(data, "https://a.example/a.pdf", Limits())).text
    assert not layout.INVISIBLE.search(stored)
    assert all(stored[passage.start : passage.end].strip() for passage in passages(stored))
    return stored


@given(PAGES)
def test_any_arrangement_of_words_and_lines(pages):
    with suppress(Unreadable):
        assert stored_text(drawn(*pages)).count("\f") == len(pages) - 1


@given(
    PAGES,
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from([b"", b"-", b"9" * 30, b"<", b"/", b"\xff"])), max_size=6),
)
def test_a_damaged_file(pages, changes):
    data = bytearray(drawn(*pages, annotations=["/Subtype/Widget/FT/Tx/T(a)/V(Typed)/Rect[200 694 400 712]"]))
    for place, new in changes:
        at = 9 + int(place * (len(data) - 9))
        data[at : at + 1] = new
    with suppress(Unreadable):
        stored_text(bytes(data))


@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4), min_size=2, max_size=6), st.randoms())
def test_a_figure_stands_under_its_own_year_or_under_none(filled, chance):
    years = range(2021, 2025)
    body = [
        [f"{year % 100}.{row}" * kept for year, kept in zip(years, own, strict=True)] for row, own in enumerate(filled)
    ]
    rows = ["|".join(["Plant", *map(str, years)]), *("|".join(["Alder", *row]) for row in body)]
    grid = cells((60, 200, 270, 340, 410), 700, *rows)
    chance.shuffle(grid)
    stored = stored_text(drawn(grid))
    assert sorted(re.findall(r"\d\d\.\d", stored)) == sorted(cell for row in body for cell in row if cell)
    pairs = (pair for passage in passages(stored) for pair in re.findall(r"([^|:]*): (\d\d)\.\d", passage.text))
    assert all(header.strip() == f"20{year}" for header, year in pairs)
