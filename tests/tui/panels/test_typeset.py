from engine.report.parse import parse
from tui.panels.typeset import Typesetter

TABLE = "| Ferry | Winter service |\n|---|---|\n| Alder | Sails twice a day from the old pier [1] |\n"


def typeset(markdown, width):
    return [line.plain.rstrip() for line in Typesetter(parse(markdown), ()).lines(width)]


def test_neighbouring_sentences_share_a_marker_as_in_the_file():
    text = "It **sails**. It docks. [1] [SOURCED] It waits. [2, p. 4] [VERIFIED]"

    assert typeset(text, 80) == ["It sails. It docks. [1] [SOURCED] It waits. [2, p. 4] [VERIFIED]"]


def test_a_table_wraps_its_long_column():
    assert typeset(TABLE, 30) == [
        "Ferry │ Winter service",
        "──────┼───────────────────────",
        "Alder │ Sails twice a day from",
        "      │ the old pier [1]",
    ]


def test_a_table_too_wide_for_columns_becomes_records():
    assert typeset(TABLE, 20) == ["Alder", "  Winter service:", "  Sails twice a day", "  from the old pier", "  [1]"]


def test_lists_quotes_call_outs_and_code_keep_their_shape():
    markdown = "- one two three\n\n> four five six\n\n> [!warning]\n> Mind it.\n\n```\n[b]x\n```\n"

    assert typeset(markdown, 12) == [
        *("• one two", "  three", ""),
        *("│ four five", "│ six", ""),
        *("│ [!warning]", "│ Mind it.", ""),
        "  [b]x",
    ]
