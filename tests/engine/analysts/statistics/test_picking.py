from dossiers import after_reading, page, planned
from msgspec.structs import replace

from engine.analysts.statistics.pick.picking import pick_evidence
from engine.analysts.statistics.reflect.reflection import reflect
from store.records.plan import Budget

KITE = page("The Paper Kite", "The Paper Kite is a 1961 Danish film directed by Ole Brandt and starring Mia Holm.")
BRANDT = page("Ole Brandt", "Ole Brandt was a maker of comedies. He was born in Aarhus. He kept bees.")
HOLM = page("Mia Holm", "Mia Holm was an actress.")
BIRTHPLACE = "Where was the director of The Paper Kite born?"


def picks(question, *pages):
    dossier = planned(question)
    return sorted(pick_evidence(dossier, dossier.plan.sections[0], pages).picks, key=lambda pick: -pick.weight)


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

    assert picks("What is tidal power?", mention, entry)[0].excerpt == 1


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

    assert "1962年に開通" in picks("青葉橋はいつ開通しましたか。", page("青葉橋", text))[0].text


def test_a_page_belongs_to_the_option_that_its_site_names():
    alder = page("Winter", "Winter sailings leave twice a day from the north pier.", "a.org", site="Alder")
    birch = page("Ice", "Winter sailings stop when the sound is frozen.", "b.org", site="Birch")

    found = picks("How do Alder and Birch differ in winter sailings?", alder, birch)

    assert sorted((pick.excerpt, pick.option) for pick in found) == [(0, "Alder"), (1, "Birch")]


def test_a_denial_of_the_thesis_refutes_it():
    text = "Bats are not blind, and many see well at dusk.\n\nSome cave bats are blind from birth in rare cases."

    found = picks("Is it true that bats are blind?", page("Sight", text))

    assert sorted((pick.start, pick.polarity) for pick in found) == [(0, "refutes"), (48, "supports")]


def test_the_name_beside_the_questions_word_is_searched_next():
    reflection = reflect(after_reading(planned(BIRTHPLACE), KITE))

    assert reflection.answered == frozenset()
    assert (reflection.queries[0].text, reflection.queries[0].purpose) == ("Ole Brandt director", "lead")
    assert [query.purpose for query in reflection.queries[:3]].count("refute") == 1


def test_the_page_of_a_lead_is_read_for_what_was_left_open():
    dossier = after_reading(planned(BIRTHPLACE), KITE)

    found = pick_evidence(dossier, dossier.plan.sections[0], [HOLM, BRANDT]).picks
    best = max(found, key=lambda pick: pick.weight)

    assert (best.excerpt, "born in Aarhus" in best.text) == (1, True)
    assert reflect(after_reading(dossier, BRANDT, HOLM)).answered == {"s1"}


def test_an_option_with_no_evidence_is_missing_and_searched_first():
    alder = page("Winter", "Alder winter sailings leave twice a day from the north pier.")

    reflection = reflect(after_reading(planned("How do Alder and Birch differ in winter sailings?"), alder))

    assert (reflection.missing["s1"], reflection.answered) == (("Birch",), frozenset())
    assert reflection.queries[0].text.startswith("Birch ")


def test_a_title_with_small_words_in_it_is_known_by_its_page():
    kites = page("Kites and Crows", "Kites and Crows is a 1961 comedy directed by Ole Brandt.")

    reflection = reflect(after_reading(planned("Why did the director of Kites and Crows leave Denmark?"), kites))

    assert reflection.queries[0].text == "Ole Brandt director"


def test_an_aspect_asked_for_by_name_is_matched_by_its_own_words():
    dossier = planned("Explain tidal power, including turbines, cables and costs.")
    text = "Tidal power is drawn from the sea.\n\nBuried cables bring the current ashore."

    found = pick_evidence(dossier, dossier.plan.sections[2], [page("Tidal power", text)]).picks

    assert max(found, key=lambda pick: pick.weight).text == "Buried cables bring the current ashore."


def test_a_name_that_the_options_are_compared_on_has_to_be_in_the_quote():
    text = (
        "Alder has JSON functions for nested JSON values.\n\n## Sums\n\nAlder supports parallel sums of large tables."
    )

    found = picks("Compare Alder and Birch on JSON support", page("Functions", text, site="Alder"))

    assert found[0].text == "Alder has JSON functions for nested JSON values."
    assert all(pick.weight < 0.6 * found[0].weight for pick in found[1:])


def test_a_quote_under_a_heading_such_as_limitations_belongs_to_that_facet():
    text = "Tidal power is drawn from the sea.\n\n## Limitations\n\nFew coasts have the range that tidal power takes."

    dossier = after_reading(planned("What is tidal power?"), page("Tidal power", text))

    headings = {section.id: section.heading for section in dossier.plan.sections}
    assert sorted(headings[claim.section] for claim in dossier.claims.values()) == [
        "Limits and pitfalls",
        "Tidal power",
    ]


def test_quotes_on_its_subject_do_not_settle_a_thesis():
    near = page("Sight", "Bats hunt moths at dusk, and fruit bats have large eyes.")
    dossier = after_reading(planned("Is it true that fruit bats have poor eyes?"), near)
    last_round = replace(dossier, plan=replace(dossier.plan, budget=Budget(rounds=1)))

    assert [claim.polarity for claim in dossier.claims.values()] == ["neutral"]
    assert reflect(last_round).answered == frozenset()
