from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.content import Content

from tui.widgets.wrap import fit, wrap


def wrapped(text, width, *openings):
    return [line.plain for line in wrap(Content(text), width, *openings)]


def test_japanese_fills_its_lines_and_no_line_starts_with_a_full_stop():
    assert wrapped("WAL は書き込みを速くする。読み手は待たない。", 12) == [
        "WAL は書き込",
        "みを速くす",
        "る。読み手は",
        "待たない。",
    ]


def test_an_item_hangs_under_its_bullet():
    assert wrapped("one two three", 9, "- ") == ["- one two", "  three"]


@given(st.text("ab 語。「-", max_size=60), st.integers(2, 20))
def test_no_line_is_too_wide_and_only_spaces_are_lost(text, width):
    lines = wrapped(text, width)

    assert max(map(cell_len, lines)) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@given(st.text("ab 語", max_size=20), st.integers(0, 12), st.booleans())
def test_a_cell_has_its_width_even_when_cut_inside_a_wide_character(text, width, right):
    assert cell_len(fit(Content(text), width, right=right).plain) == width
