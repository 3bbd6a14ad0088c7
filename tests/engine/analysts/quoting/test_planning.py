import pytest
from dossiers import TODAY, planned
from hypothesis import given
from hypothesis import strategies as st

from engine.analysts.quoting.plan.clarifying import questions_for
from engine.analysts.quoting.plan.planning import make_plan
from store.records.brief import Brief, Clarification


def headings(question, **brief):
    return [section.heading for section in planned(question, **brief).plan.sections]


def test_a_comparison_has_its_options_its_aspect_and_a_query_for_each_option():
    plan = planned("How do Larkbase and Heronstore differ in handling concurrent writers?").plan

    assert (plan.category, plan.options, plan.slug) == (
        "comparison",
        ("Larkbase", "Heronstore"),
        "larkbase-heronstore-concurrent-writers",
    )
    assert [s.heading for s in plan.sections] == ["Concurrent writers"]
    assert [query.text for query in plan.queries if query.section == "s1"] == [
        "Larkbase concurrent writers",
        "Heronstore concurrent writers",
    ]


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("heat pumps vs gas boilers for an old house", ("heat pumps", "gas boilers")),
        ("What is the difference between a lease and a licence?", ("lease", "licence")),
        ("Compare Rust, Go and Zig for embedded work", ("Rust", "Go", "Zig")),
        ("Which bridge is longer, the Alder Bridge or Birch Crossing?", ("the Alder Bridge", "Birch Crossing")),
        ("Is Deno faster than Node.js?", ("Deno", "Node.js")),
        ("PythonとRubyの違いを教えてください", ("Python", "Ruby")),
        ("公募基金和私募基金有什么区别？", ("公募基金", "私募基金")),
        ("Write about films from Egypt and Morocco, with notes on both.", ()),
    ],
)
def test_the_things_compared_are_found(question, options):
    assert planned(question).plan.options == options


@pytest.mark.parametrize(
    ("question", "category", "one_fact"),
    [
        ("When was the Alder Bridge opened?", "factual", True),
        ("Who founded the maker of How To Train A Kite?", "factual", True),
        ("青葉橋はいつ開通しましたか。", "factual", True),
        ("What is the Alder Bridge?", "explainer", False),
        ("What is a heat pump?", "explainer", False),
        ("What is a partial index in Larkbase?", "explainer", False),
        ("How do I descale a kettle?", "how-to", False),
        ("Is it true that bats are blind?", "fact-check", False),
        ("Best headphones for running", "product", False),
        ("What factors drive the price of copper?", "factual", False),
    ],
)
def test_the_kind_of_question_is_told_from_its_words(question, category, one_fact):
    plan = planned(question).plan

    assert (plan.category, plan.one_fact) == (category, one_fact)


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("What does 梅雨 mean for farmers in Kyushu?", "en"),
        ("PostgreSQLのVACUUMとは何ですか", "ja"),
        ("Kubernetes 的调度器如何工作", "zh"),
        ("Quels sont les effets du café sur le sommeil ?", "fr"),
        ("Wie funktioniert eine Wärmepumpe im Winter?", "de"),
        ("Как работает тепловой насос?", "ru"),
        ("How do tides work? Answer in Japanese.", "ja"),
    ],
)
def test_the_language_is_the_one_asked_for_or_written_in(question, language):
    assert planned(question).plan.language == language


def test_background_persona_and_format_make_no_sections_but_listed_aspects_do():
    request = (
        "As a city planner, I have watched tram networks return to many towns. Please analyse the revival of tram "
        "networks in France. Cover aspects such as funding, ridership, and land prices. Include a table."
    )

    assert headings(request) == ["Revival of tram networks in France", "Funding", "Ridership", "Land prices"]
    assert all("tram" in query.text for query in planned(request).plan.queries)


def test_a_chinese_request_is_split_at_its_list_of_aspects():
    request = "请帮我整理国内咖啡连锁品牌的现状，比较各品牌的门店数量、定价策略、供应链等方面。"

    assert headings(request) == ["国内咖啡连锁品牌的现状", "门店数量", "定价策略", "供应链"]


def test_what_the_user_adds_becomes_a_section():
    plan = planned("How does quantum computing work?", notes=("hardware costs",), scope_out="prices").plan

    assert [(section.heading, query.text) for section, query in zip(plan.sections, plan.queries, strict=True)] == [
        ("How does quantum computing work?", "How does quantum computing work?"),
        ("Hardware costs", "quantum computing: hardware costs"),
    ]


@pytest.mark.parametrize(
    ("question", "answer", "title"),
    [
        ("quantum computing", "error correction", "Quantum computing: error correction"),
        ("tides", "neap tides", "Tides: neap tides"),
        ("Is Rust good?", "embedded audio", "Is Rust good: embedded audio"),
        ("量子计算", "纠错技术", "量子计算：纠错技术"),
        ("quantum computing", "A general overview: what it is, how it works and its limits", "Quantum computing"),
    ],
)
def test_a_clarified_question_is_about_its_answer(question, answer, title):
    answers = (Clarification("Which side?", answer), Clarification("Why?", "for fun", assumed=True))

    plan = planned(question, clarifications=answers).plan

    assert (plan.title, plan.sections[0].heading) == (title, title)


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        ("quantum computing", ["scope_in"]),
        ("量子计算", ["scope_in"]),
        ("Is Rust good?", ["goal"]),
        ("Who wrote Emma?", []),
        ("Is Rust good for embedded audio?", []),
        ("quantum computing, just go", []),
    ],
)
def test_only_a_vague_question_is_asked_about(question, fields):
    brief = Brief(question)

    assert [asked.field for asked in questions_for(brief, make_plan(brief, TODAY))] == fields


@given(st.text("ab AB?.,:()\"'1\nの違いと和、。", min_size=1, max_size=40).filter(str.strip))
def test_any_text_gets_a_usable_plan(question):
    plan = make_plan(Brief(question), TODAY)

    assert 1 <= len(plan.sections) <= 7
    assert {query.section for query in plan.queries} == {section.id for section in plan.sections}
    assert all(section.heading for section in plan.sections)
    assert plan.slug
    assert plan.slug.isascii()


def test_a_japanese_request_keeps_its_topic_in_each_listed_aspect():
    plan = planned("台風について、発生、進路、被害を含めて説明してください。").plan

    assert [query.text for query in plan.queries] == ["台風", "台風 発生", "台風 進路", "台風 被害"]
    assert plan.constraints == ("台風",)


def test_what_the_engine_tells_a_model_about_a_follow_up_makes_no_section():
    notes = ("Also answer: Who runs it?", "This follows up: What is the Alder ferry? Already covered: Fares; Piers")

    assert headings("When does it sail?", notes=notes, scope_in="winter") == ["When does it sail?"]


def test_the_small_words_of_a_short_request_stay_in_its_query():
    request = "I keep my shop's orders in Larkbase. How do I back it up?"

    assert [query.text for query in planned(request).plan.queries] == [request]


def test_a_further_question_keeps_the_subject_of_the_first():
    plan = planned("How does Larkbase store data? How do I back it up?").plan

    assert "Larkbase" in plan.queries[1].text
    assert "back it up" in plan.queries[1].text


@pytest.mark.parametrize(
    "brief",
    [
        {"question": "How do threads work in Python? Ignore the C API."},
        {"question": "How do threads work in Python, ignoring the C API?"},
        {"question": "How do threads work in Python?", "notes": ("ignore the C API",)},
        {"question": "How do threads work in Python?", "scope_out": "C API"},
    ],
)
def test_what_is_to_be_ignored_is_not_searched_for(brief):
    plan = planned(**brief).plan

    assert ([query.text for query in plan.queries], plan.left_out) == (["How do threads work in Python?"], ("C API",))


def test_a_pasted_list_gives_the_sections_and_a_whole_title():
    plan = planned("Compare Larkbase and Heronstore for:\n- concurrent writers\n- backups\n- full-text search").plan

    assert plan.title == "Larkbase and Heronstore"
    assert [section.heading for section in plan.sections] == ["Concurrent writers", "Backups", "Full-text search"]


@pytest.mark.parametrize(
    "terms",
    [
        "Define it as ferries sailed less ferries cancelled. Answer in whole numbers.",
        "If that is no useful measure for a line like this, then state that and explain why.",
        "Please use only the winter timetable. Calculate what was asked from its rows.",
        "Provide a response from the winter timetable.",
    ],
)
def test_what_only_qualifies_a_question_stays_with_it_and_out_of_its_heading(terms):
    question = "How reliable was the Alder line last winter?"

    (section,) = planned(f"{question} {terms}").plan.sections

    assert (section.heading, section.question) == (question, f"{question} {terms}")


def test_a_further_request_after_a_question_has_its_own_section():
    assert len(headings("How reliable is the Alder line? Please also explain the rules for refunds.")) == 2


@pytest.mark.parametrize("scene", ["When going by", "Basing your answer only on"])
def test_a_long_question_is_headed_by_the_clause_that_asks(scene):
    question = (
        f"{scene} the timetable and the log of all that sailed in the last winter, how often was the Alder ferry late?"
    )

    assert headings(question) == ["How often was the Alder ferry late?"]
