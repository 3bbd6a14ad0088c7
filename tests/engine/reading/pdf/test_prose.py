from pathlib import Path

import pytest
from documents import PROSE, pdf, read
from drawn_pdfs import cells, drawn, lines, picture, rule, text

FILES = Path(__file__).with_name("files")
PONDS = (
    "We sampled forty ponds in the valley over two summers and found",
    "that the mean depth of the ponds that held newts all season was",
    "1.4 metres, while the ponds that dried out before August were no",
    "deeper than 0.6 metres and held no larvae at the final visit in any",
    "of the years.",
)


def test_struck_text_is_left_out_and_underlined_text_is_not():
    markup = r"#strike[Once] The fee is \$#strike[500]750, and you #strike[may not] #underline[may] keep a dog."
    assert read(pdf(markup)).text == "The fee is $750, and you may keep a dog."


def test_a_line_that_runs_on_past_the_words_strikes_nothing():
    assert read(drawn([text(100, 700, "Sales rose."), rule(60, 703, 500)])).text == "Sales rose."


def test_a_readers_mark_strikes_text_too():
    mark = "/Subtype/StrikeOut/Rect[96 697 114 710]/QuadPoints[96 710 114 710 96 697 114 697]"
    assert read(drawn([text(60, 700, "He is not liable.", font="Mono")], annotations=[mark])).text == "He is liable."


def test_a_forms_values_follow_their_labels():
    fields = [
        "/Subtype/Widget/FT/Tx/T(a)/V(Riverside Allotments)/Rect[200 694 400 712]",
        "/Subtype/Widget/FT/Btn/T(b)/V/Yes/AS/Yes/AP<</N<</Yes<<>>>>>>/Rect[200 596 212 608]",
        "/Subtype/Widget/FT/Ch/Ff 131072/T(c)/Opt[[(n)(North)][(s)(South)]]/V(s)/Rect[200 494 300 512]",
        "/Subtype/Widget/FT/Tx/Ff 8192/T(d)/V(hunter2)/Rect[200 394 300 412]",
        "/Subtype/Widget/FT/Tx/F 2/T(e)/V(hidden)/Rect[300 394 400 412]",
    ]
    form = drawn([lines(60, 700, "Applicant:", "Charity:", "Area:", "Password:", step=100)], annotations=fields)
    assert read(form).text.split("\n\n") == [
        "Applicant: Riverside Allotments",
        "Charity: ☒",
        "Area: South",
        "Password:",
    ]


@pytest.mark.parametrize("x", [35, 420])
def test_line_numbers_in_either_margin_are_left_out(x):
    page = [text(x, 700 - 24 * n, str(n + 17), size=8) + text(60, 700 - 24 * n, line) for n, line in enumerate(PONDS)]
    assert read(drawn(page)).text == " ".join(PONDS)


def test_the_ranks_of_a_table_are_no_line_numbers():
    ranked = (f"{n}|The Society of the Friends of Pond {name}|{n * 7}" for n, name in enumerate("ABCDE", 1))
    assert "| 2 | The Society of the Friends of Pond B | 14 |" in read(drawn(cells((60, 100, 350), 700, *ranked))).text


def test_a_label_in_smaller_type_and_a_large_initial_stay_in_their_paragraphs():
    label = (
        text(60, 700, "DATES:", size=7) + text(90, 700, PONDS[0][:-6]) + lines(60, 688, f"found {PONDS[1]}", *PONDS[2:])
    )
    initial = (
        text(60, 488, "W", size=28) + text(87, 500, PONDS[0][1:]) + text(87, 488, PONDS[1]) + lines(60, 476, *PONDS[2:])
    )
    assert read(drawn([label, initial])).text.split("\n\n") == [f"DATES: {' '.join(PONDS)}", " ".join(PONDS)]


def test_a_hyphen_at_the_end_of_a_ragged_line_is_part_of_its_word():
    ragged = ("The council was told that the long-", "term cost would rise, and wanted a well-", "defined plan.")
    assert read(drawn([lines(60, 700, *ragged)])).text == (
        "The council was told that the long-term cost would rise, and wanted a well-defined plan."
    )


def test_a_document_that_breaks_words_shows_which_hyphens_are_its_own():
    broken = (
        "The council has a long-term plan. The coun-",
        "cil wants this long-",
        "term plan for its infra-",
        "structure.",
    )
    assert read(drawn([lines(60, 700, *broken)])).text == (
        "The council has a long-term plan. The council wants this long-term plan for its infrastructure."
    )


@pytest.mark.parametrize("typographic", ["true", "false"])
def test_a_raised_figure_never_joins_the_number_before_it(typographic):
    markup = f"#set super(typographic: {typographic})\nAbout 10#super[6] cells grew in 2019.#super[12] Most died."
    assert read(pdf(markup)).text == "About 10^6 cells grew in 2019. Most died."


def test_a_fraction_in_a_line_keeps_its_bar_and_a_formula_on_several_levels_leaves_a_mark():
    markup = "Add $1/2$ cup of water.\n\nThe mean of all the samples is $ m = (sum_(i=1)^n x_i) / n $ for each pond."
    assert read(pdf(markup)).text.split("\n\n") == [
        "Add 1/2 cup of water.",
        "The mean of all the samples is [formula] for each pond.",
    ]


def test_pictures_leave_marks_in_their_places():
    sentence = text(60, 700, "The rate is") + picture(111, 698, 30, 11) + text(144, 700, "a year.")
    page = [sentence, picture(60, 500, 300, 150), text(60, 470, PROSE)]
    assert read(drawn(page)).text.split("\n\n") == ["The rate is [picture] a year.", "[picture]", PROSE]


def test_korean_lines_are_joined_with_a_space_only_where_one_was():
    assert (
        "여객선 운항 실적을 검토하였으며 지난해 이용객은 모두 사십만"
        in read((FILES / "cjk-lines.pdf").read_bytes()).text
    )


def test_arabic_comes_in_the_order_of_its_letters():
    assert read((FILES / "right-to-left.pdf").read_bytes()).text == "ارتفعت الأسعار خلال العام الماضي في كل الأسواق."


JAPANESE = ("港の委員会は春に会議を開き、昨年の利用", "者は四十万人だったと発表した。来年は船", "を替える。")


def test_japanese_lines_are_joined_without_their_readings():
    page = [text(60, 700, JAPANESE[0], font="Japanese"), text(60, 692, "しゃ", size=5, font="Japanese")]
    page.append(lines(60, 682, *JAPANESE[1:], step=18, font="Japanese"))
    assert read(drawn(page)).text == "".join(JAPANESE)


def test_vertical_japanese_is_read_down_and_then_leftwards():
    page = [text(500 - 17 * n, 700, line, font="Vertical") for n, line in enumerate(JAPANESE)]
    assert read(drawn(page)).text == "".join(JAPANESE)


def test_in_justified_english_a_dictionary_tells_compounds_from_broken_words():
    broken = ("the five-", "year dis-", "appear a-", "mong end-", "to-end.")
    assert read(drawn([lines(60, 700, *broken, font="Mono")])).text == "the five-year disappear among end-to-end."


def test_figures_names_and_brackets_keep_their_direction_in_a_leftward_line():
    stored = read((FILES / "mixed-directions.pdf").read_bytes()).text
    assert stored == "ارتفعت الأسعار بنسبة 12.5% خلال عام 2023 في كل الأسواق (حسب تقرير World Bank الأخير) هذا العام."


def test_a_unit_or_a_bold_item_is_no_heading():
    bold = lines(60, 760, "STATEMENTS OF INCOME", "(In millions)", "• Sales rose by a tenth", step=30, font="Bold")
    assert read(
        drawn([bold, lines(60, 600, "Costs fell in every region that we serve, as they did before.")])
    ).text == (
        "# STATEMENTS OF INCOME\n\n(In millions)\n\n- Sales rose by a tenth\n\n"
        "Costs fell in every region that we serve, as they did before."
    )


def test_an_appendix_in_larger_type_is_no_run_of_headings():
    line = "The company may borrow more money from the same bank on day {} of the year.".format
    appendix = lines(60, 760, *map(line, range(10)), size=12, step=14) + lines(60, 560, "It may also lend", size=12)
    stored = read(drawn([lines(60, 760, *map(line, range(10, 50)))], [appendix])).text
    assert stored.endswith("\n\nIt may also lend")


def test_lettered_items_stay_apart():
    items = ("The tenant must do the following things in each year of the lease:", "(a) paint the door", "(b) pay")
    assert read(drawn([lines(60, 760, *items)])).text.split("\n\n") == list(items)
