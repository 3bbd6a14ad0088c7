import pytest
from dossiers import RANKER, page

from engine.retrieval import Ranker, closest_passages, excerpts_of
from engine.text.standalone import is_prose, refers_back
from engine.text.stretches import stretches
from engine.text.words import roots
from store.records.options import LocalModels, Options

FILLER = "\n\n".join(f"Paragraph {n} is about the harbour and its old stone walls." for n in range(30))
TIDES = page("Coast", f"{FILLER}\n\nThe barrage has 24 turbines. They make tidal power.\n\n{FILLER}")


def texts(passages):
    return [passage.text for passage in passages]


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


BY_WORDS = Ranker(Options(models=LocalModels(embedding="none")))


def best(ranker, question, *pages):
    first = ranker.rank(question, pages)[0]
    return pages[first.page].text[first.stretch.start : first.stretch.end]


def test_meaning_finds_what_shares_no_word_with_the_question():
    text = f"{FILLER}\n\n## Upkeep\n\nThe landlord shall repair the structure of the building.\n\n## Sea\n\n{FILLER}"

    assert "landlord shall repair" in best(RANKER, "Who has to fix the leaking roof?", page("Lease", text))


def test_a_word_of_like_meaning_makes_a_stretch_a_candidate():
    text = f"{FILLER}\n\n## Upkeep\n\nEach directory is emptied at night."

    (first, *_) = RANKER.rank("When is a folder cleared?", [page("Coast", text)], candidates=1)

    assert first.stretch.headings == ("Upkeep",)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Wann enden die Verträge?", "Der Vertrag endet im Mai."),
        ("Quels sont les chevaux?", "Le cheval est noir."),
        ("青葉橋の長さは？", "青葉橋は320メートルある。"),
    ],
)
def test_without_a_model_each_language_is_matched_by_its_own_stems(question, answer):
    assert best(BY_WORDS, question, page("Coast", f"{FILLER}\n\n## Other\n\n{answer}")) == answer


def test_a_page_on_another_product_is_not_taken_for_the_one_named():
    other = page("Backups", "To back up a database, copy its file while no writer is at work.", site="Heronstore")

    (named,), (unnamed,) = (
        RANKER.rank(f"How do I back up a {name} database?", [other]) for name in ("Heronstore", "Oracle")
    )

    assert unnamed.closeness < 0.44 < 0.6 < named.closeness


def test_a_row_is_ranked_with_its_caption_and_headers_and_code_keeps_its_lines():
    rows = "".join(f"| Ferry {n} | {n} |\n" for n in range(200))
    fleet = page(
        "Fleet", f"## Sizes\n\nTable 2: decks\n\n| Name | Cars |\n| --- | --- |\n{rows}\n## Use\n\n```\na\n  b\n```"
    )

    *_, table, code = (stretch.read_in(fleet) for stretch in stretches(fleet.text))

    assert table.startswith("Fleet > Sizes\nTable 2: decks\n| Name | Cars |\n| Ferry 1")
    assert code.rstrip() == "Fleet > Use\na\n  b"


def test_each_page_gets_some_of_the_room_the_better_takes_more_and_known_quotes_take_none():
    rich = page("Energy", "\n\n".join(f"Station {n} makes tidal power for the grid all year." for n in range(60)))
    known, pages = "Station 0 makes tidal power for the grid all year.", [page("Town", FILLER), rich]

    poor, good = excerpts_of(pages, RANKER.rank("tidal power", pages), 2_500, [known])

    assert 0 < 2 * len(poor) < len(good)
    assert sum(len(text) for text in texts(poor + good)) < 2_600
    assert known not in texts(good)
