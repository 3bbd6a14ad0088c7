"""Answers from stored sources, with no model."""

import pytest
from dossiers import after_reading, page, planned

from engine.analysts.statistics.answering import answering_quotes
from engine.text.keywords import search_words

SETTINGS = page(
    "Settings",
    "### max_idle_links\n\nCaps the idle links. A link that waits for idle_timeout by default counts twice.\n\n"
    "### idle_timeout\n\nThe time before a link is closed. The default is 90 seconds.\n\n"
    "## Logging\n\nEnable the journal with the journal command. For example:\n\n```\njournal on\n```\n\n"
    "A journal slot must be freed by hand when its journal reader has gone.\n\n"
    "A journal slot is a bookmark in the stream of changes.",
)


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("What is the default of idle_timeout?", ["The time before a link is closed. The default is 90 seconds."]),
        ("What is a journal slot?", ["A journal slot is a bookmark in the stream of changes."]),
        ("How do I enable the journal?", ["Enable the journal with the journal command."]),
        ("Which airline uses the journal?", []),
    ],
)
def test_the_best_passage_comes_first_and_reads_whole(question, best):
    quotes = answering_quotes(after_reading(planned(question), SETTINGS), search_words(question))

    assert [SETTINGS.text[quote.start : quote.end] for quote in quotes[:1]] == best
