from dossiers import RANKER, after_reading, page, planned

from engine.analysts.base import Opened
from engine.analysts.quoting.picking import pick_evidence
from engine.analysts.quoting.reflection import reflect
from store.records.evidence import BEARS, Link

KITE = page("The Paper Kite", "The Paper Kite is a 1961 Danish film directed by Ole Brandt and starring Mia Holm.")
BRANDT = page("Ole Brandt", "Ole Brandt was a maker of comedies. He was born in Aarhus. He kept bees.")
HOLM = page("Mia Holm", "Mia Holm was an actress.")
BIRTHPLACE = "Where was the director of The Paper Kite born?"


def picks(question, *pages):
    dossier = planned(question)
    return [
        pick
        for pick in pick_evidence(RANKER, dossier, dossier.plan.sections[0], Opened(pages)).picks
        if pick.weight >= BEARS
    ]


def test_a_sentence_that_points_back_comes_with_the_one_before():
    text = "Tides rise twice daily.\n\nThe barrage has 24 turbines. They turn tidal flow into power for the town."

    assert picks("How is tidal flow turned into power?", page("Notes", text))[0].text == (
        "The barrage has 24 turbines. They turn tidal flow into power for the town."
    )


def test_menus_signposts_and_pages_on_other_things_give_nothing():
    menu = "Tidal Power Home\n\nSubscribe to our newsletter on tidal power.\n\nSection 2 describes tidal power plants."

    assert (
        picks("What is tidal power?", page("Home", menu), page("Bread", "Bread is baked from flour and water.")) == []
    )


def test_a_definition_beats_a_passing_mention():
    mention = page("Grid", "The regulator also reviewed fees for cables that carry tidal power to the mainland.")
    entry = page("Tidal power", "Tidal power is electricity drawn from the rise and fall of the sea.")

    assert picks("What is tidal power?", mention, entry)[0].page == 1


def test_the_value_is_quoted_with_the_sentence_that_names_it():
    text = "## Settings\n\n### idle_timeout\n\nThe time before an idle link is closed. The default is 90 seconds."

    assert picks("What is the default idle timeout?", page("Settings", text))[0].text == (
        "The time before an idle link is closed. The default is 90 seconds."
    )


def test_a_table_row_is_read_with_its_headers():
    text = "| Ferry | Cars |\n| --- | --- |\n| Alder | 40 |\n| Birch | 65 |"

    assert picks("How many cars does the Birch ferry carry?", page("Fleet", text))[0].text == "Ferry: Birch | Cars: 65"


def test_a_japanese_answer_is_found_without_spaces():
    text = "青葉橋は市の北部にある。橋の長さは320メートルである。青葉橋は1962年に開通した。"

    dossier = after_reading(planned("青葉橋はいつ開通しましたか。"), page("青葉橋", text))

    assert "1962年に開通" in dossier.claims["c1"].text


def test_a_page_belongs_to_the_option_that_its_site_names():
    alder = page("Winter", "Winter sailings leave twice a day from the north pier.", "a.org", site="Alder")
    birch = page("Ice", "Winter sailings stop when the sound is frozen.", "b.org", site="Birch")

    found = picks("How do Alder and Birch differ in winter sailings?", alder, birch)

    assert sorted((pick.page, pick.option) for pick in found) == [(0, "Alder"), (1, "Birch")]


def test_the_name_beside_the_questions_word_is_searched_next():
    reflection = reflect(RANKER, after_reading(planned(BIRTHPLACE), KITE))

    assert reflection.answered == frozenset()
    assert (reflection.queries[0].text, reflection.queries[0].purpose) == ("Ole Brandt", "lead")


def test_the_page_of_a_lead_is_read_for_what_was_left_open():
    dossier = after_reading(planned(BIRTHPLACE), KITE)

    found = pick_evidence(RANKER, dossier, dossier.plan.sections[0], Opened([HOLM, BRANDT])).picks

    assert any(pick.page == 1 and "born in Aarhus" in pick.text and pick.weight >= BEARS for pick in found)


def test_an_option_with_no_evidence_is_missing_and_searched_first():
    alder = page("Winter", "Alder winter sailings leave twice a day from the north pier.")

    reflection = reflect(RANKER, after_reading(planned("How do Alder and Birch differ in winter sailings?"), alder))

    assert (reflection.missing["s1"], reflection.answered) == (("Birch",), frozenset())
    assert reflection.queries[0].text.startswith("Birch ")


def test_a_title_with_small_words_in_it_is_known_by_its_page():
    kites = page("Kites and Crows", "Kites and Crows is a 1961 comedy directed by Ole Brandt.")

    reflection = reflect(
        RANKER, after_reading(planned("Why did the director of Kites and Crows leave Denmark?"), kites)
    )

    assert reflection.queries[0].text == "Ole Brandt"


def test_an_aspect_asked_for_by_name_is_matched_by_its_own_words():
    dossier = planned("Explain tidal power, including turbines, cables and costs.")
    text = "Tidal power is drawn from the sea.\n\nBuried cables bring the current ashore."

    found = pick_evidence(RANKER, dossier, dossier.plan.sections[2], Opened([page("Tidal power", text)])).picks

    assert "Buried cables bring the current ashore." in [pick.text for pick in found if pick.weight >= BEARS]


def test_a_link_is_followed_by_its_meaning_and_only_within_its_site():
    links = (
        Link("Turbine maintenance", "https://example.org/maintenance"),
        Link("Turbine servicing", "https://elsewhere.net/servicing"),
        Link("Our staff", "https://example.org/staff"),
    )
    home = page("Turbines", "Turbines wear out and have to be looked after by trained crews.", links=links)

    queries = reflect(RANKER, after_reading(planned("How are turbines serviced?"), home)).queries

    assert [query.text for query in queries if query.purpose == "lead"] == ["https://example.org/maintenance"]


def test_a_close_sentence_on_another_subject_is_not_taken_at_a_second_look():
    text = "Larkbase has many tools. To read a file line by line, loop over the file. Tables can be renamed at will."

    assert picks("How do I read a file line by line in Heronscript?", page("Larkbase tools", text)) == []


def test_a_lead_is_taken_from_a_sentence_that_opens_with_its_cue():
    kite = page("The Paper Kite", "The Paper Kite is a 1961 film. Directed by Ole Brandt, it stars Mia Holm.")

    assert reflect(RANKER, after_reading(planned(BIRTHPLACE), kite)).queries[0].text == "Ole Brandt"


def test_the_part_of_a_document_that_a_question_names_gains_on_the_rest(monkeypatch):
    text = "## Outlook\n\nInventories may rise.\n\n## Consolidated Balance Sheets\n\nInventories were 57."

    def lead():
        ranked = RANKER.rank("How large are inventories, by the balance sheet?", [page("Report", text)])
        scores = {each.stretch.headings[-1]: each.score for each in ranked}
        return scores["Consolidated Balance Sheets"] - scores["Outlook"]

    with_names = lead()
    monkeypatch.setattr("engine.retrieval.naming.NAMED_PART", 0)

    assert with_names > lead() + 0.1


def test_every_row_that_a_question_names_is_quoted_and_no_row_that_only_shares_words():
    wanted = "Total current assets", "Total current liabilities"
    labels = "Other current assets", "Total assets", "Debt", *wanted
    table = "|  | 2031 | 2030 |\n| --- | --- | --- |\n" + "".join(f"| {label} | 412 | 388 |\n" for label in labels)
    question = "By the balance sheet, what is the working capital? Define it as " + " less ".join(wanted)

    best = picks(question, page("Report", f"## Balance sheet\n\n{table}"))[:2]

    assert {pick.text.partition(" | ")[0] for pick in best} == set(wanted)


def test_a_loose_match_is_no_first_find_but_adds_to_one():
    question = "How do I send a push notification to a phone?"
    loose = page("NOTIFY", "Use the NOTIFY command to send a notification event to a client that listens.")
    close = page("Push", "To send a push notification to a phone, post its token and your text to the gateway.")

    assert picks(question, loose) == []
    assert picks(question, close)
    dossier = after_reading(planned(question), close)
    assert pick_evidence(RANKER, dossier, dossier.plan.sections[0], Opened([loose])).picks[0].weight >= BEARS


def test_an_entry_under_another_title_is_known_by_the_name_that_it_opens_with():
    alias = page("Olaf the Younger", "# Olaf the Younger\n\nOle Brandt, or Olaf the Younger, kept bees in Aarhus.")

    assert {pick.page for pick in picks(BIRTHPLACE, KITE, alias)} == {0, 1}


def test_a_lead_is_found_far_down_a_long_entry():
    filler = "\n\n".join(f"The kite in scene {n} is red, and it flies over the dunes for an hour." for n in range(60))
    kite = page(
        "The Paper Kite", f"The Paper Kite is a 1961 film.\n\n{filler}\n\n## Making\n\nIt was directed by Ole Brandt."
    )

    assert reflect(RANKER, after_reading(planned(BIRTHPLACE), kite)).queries[0].text == "Ole Brandt"


def test_a_pointer_in_brackets_is_not_quoted():
    text = "(See tidal power plants for more information.)"

    assert picks("What are tidal power plants?", page("Tidal power plants", text)) == []
