import pytest
from dossiers import page

from engine.retrieval import closest_passages, excerpts_of
from engine.text.standalone import is_prose, refers_back
from engine.text.words import roots

FILLER = "\n\n".join(f"Paragraph {n} is about the harbour and its old stone walls." for n in range(30))
TIDES = page("Coast", f"{FILLER}\n\nThe barrage has 24 turbines. They make tidal power.\n\n{FILLER}")


def texts(passages):
    return [passage.text for passage in passages]


def test_an_excerpt_holds_the_match_with_the_sentence_that_it_leans_on():
    assert texts(excerpts_of([TIDES], "tidal power", 60)[0]) == [
        "The barrage has 24 turbines.",
        "They make tidal power.",
    ]


def test_with_no_match_an_excerpt_is_the_pages_opening():
    assert texts(excerpts_of([TIDES], "量子计算", 60)[0]) == [
        "Paragraph 0 is about the harbour and its old stone walls."
    ]


def test_the_better_page_takes_more_of_the_room_and_known_quotes_take_none():
    rich = page("Energy", "\n\n".join(f"Station {n} makes tidal power for the grid all year." for n in range(30)))
    known = "Station 0 makes tidal power for the grid all year."

    poor, good = excerpts_of([page("Town", FILLER), rich], "tidal power", 1000, [known])

    assert 0 < 3 * len(poor) < len(good)
    assert sum(len(text) for text in texts(poor + good)) <= 1000
    assert known not in texts(good)


def test_the_closest_passage_to_an_edited_statement_comes_first():
    assert texts(closest_passages(TIDES, "The barrage holds 44 turbines.", 3)) == ["The barrage has 24 turbines."]
    assert closest_passages(TIDES, "Bread is baked.", 3) == []


def test_a_doer_meets_its_deed():
    assert roots("writers director") == roots("writing directed")


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("It closes at noon.", True),
        ("However, the pier is short.", True),
        ("Crews that use this method must train.", True),
        ("その橋は長い。", True),
        ("It is possible to book a cabin.", False),
        ("There are two piers.", False),
        ("Italy has many ferries.", False),
    ],
)
def test_a_sentence_that_points_back_is_known(sentence, leans):
    assert refers_back(sentence) is leans


@pytest.mark.parametrize(
    "text",
    ["Home About Contact Us", "See the timetable for more.", "are sold at the kiosk.", "Is the pier open today?"],
)
def test_menus_signposts_fragments_and_questions_are_not_prose(text):
    assert not is_prose(text)
    assert is_prose("The pier is open today.")


def test_a_lead_in_comes_with_the_start_of_each_item():
    text = f"{FILLER}\n\nA file copy has two restrictions:\n\n1. Stop the server. It is slow.\n2. Take all tables."

    assert texts(excerpts_of([page("Care", text)], "file copy", 70)[0]) == [
        "A file copy has two restrictions:",
        "Stop the server.",
        "Take all tables.",
    ]
