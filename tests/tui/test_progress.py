from stored_runs import ENGLISH, events_of

from store.records import events
from store.records.rounds import Skip
from tui.progress import SourceRow, fold, replay_stops


def test_a_source_is_listed_when_read_and_numbered_when_its_round_ends():
    history = events_of(ENGLISH)
    url, end = "https://alder.example/handbook", replay_stops(history)[1]

    assert fold(history[: end - 1]).sources[url] == SourceRow(
        url, "Alder ferry handbook", "primary", "2025-11", None, 2
    )
    assert fold(history[:end]).sources[url] == SourceRow(url, "Alder ferry handbook", "primary", "2025-11", 1, 2)


def test_a_page_that_one_researcher_skipped_and_another_read_counts_as_read():
    skipped, read = events.PageSkipped(1, Skip("u", "T", "off topic")), events.PageRead(1, "u", "T", "primary", "")

    assert fold([skipped, read]).sources == fold([read, skipped]).sources == {"u": SourceRow("u", "T", "primary")}


def test_a_part_that_is_written_again_replaces_its_draft_from_the_offset():
    pieces = [(0, "One two"), (7, " three"), (4, "four")]

    assert fold(events.TextWritten(2, "H", *piece) for piece in pieces).draft == {2: ("H", "One four")}


def test_a_replay_stops_at_the_plan_and_after_each_round():
    history = events_of(ENGLISH)

    assert [len(fold(history[:stop]).ended_rounds) for stop in replay_stops(history)] == [0, 1, 2]


def test_a_round_that_a_later_one_closed_is_not_open():
    *history, ended = events_of(ENGLISH)[: replay_stops(events_of(ENGLISH))[2]]
    merged = [event for event in history if not isinstance(event, events.RoundEnded)]

    assert (fold(merged).open_round.number, fold([*merged, ended]).open_round) == (2, None)
