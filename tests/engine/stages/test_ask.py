"""Questions to the stored sources."""

import editing
import pytest
from editing import TIMEOUT, number_of, numbers
from shell import footnote

QUESTION = "What is the busy timeout of a Larkbase writer?"
NO_ANSWER = "We found no answer to the question"


@pytest.fixture
def model(model, monkeypatch):
    editing.teach(monkeypatch)
    return model


def ask(about, question, *flags):
    return footnote("ask", about, question, "--json", *flags)


def test_an_answer_is_a_gated_child_run_that_cites_its_parents_numbers_and_fetches_nothing(web, finished):
    first = finished()
    web.server.requests.clear()

    result = ask("last", QUESTION)

    assert (result.code, result.json["kind"], result.json["parent"], web.server.requests) == (
        0,
        "ask",
        first.json["id"],
        [],
    )
    assert result.json["answered"] == "yes"
    assert f"“{TIMEOUT}” [{number_of(first, '/locking')}] [SOURCED]" in result.json["answer"].partition("\n")[0]
    assert set(footnote("check", result.json["report"], "--json").json["gates"].values()) == {"pass"}


@pytest.mark.parametrize("question", ["What is the capital of Peru?", "How much does a Larkbase licence cost?"])
def test_what_the_sources_do_not_say_is_not_answered(finished, question):
    finished()

    result = ask("last", question)

    assert (result.code, result.json["answered"] != "yes") == (0, True)
    assert result.json["answered"] == "no" or "Larkbase" in question


def test_a_distrusted_source_answers_nothing(finished):
    first = finished()
    footnote("distrust", "last", number_of(first, "/locking"))

    assert "5000" not in ask("last", QUESTION).json["answer"]


def test_all_runs_can_be_asked_and_a_follow_up_keeps_the_subject(finished):
    assert ask("all", QUESTION).json["answer"].startswith(NO_ANSWER)
    finished()

    answers = [
        ask("all", "When does Heronstore detect a deadlock?"),
        ask("last", "How many connections does it accept?"),
    ]

    assert ["after 1 second" in answers[0].json["answer"], "100 concurrent" in answers[1].json["answer"]] == [
        True,
        True,
    ]
    assert [answer.json["parent"] for answer in answers] == [None, None]


def test_a_model_sees_the_earlier_turns_and_what_it_makes_up_is_caught(model, finished):
    run = finished().json["id"]
    model.replaced["answer"] = lambda user: {
        "sentences": [
            {"passages": numbers(user, "busy timeout of", r"\[(\d+)\] "), "text": TIMEOUT.replace("5000", "70")},
            {"passages": [999], "text": "Larkbase is free."},
        ],
        "missing": "how to change the timeout",
    }

    first = ask(run, QUESTION)
    ask(run, "And why?")

    assert first.json["answer"].split(" [")[0] == f"The sources answer the question only in part.\n\n> {TIMEOUT}"
    assert "We found no evidence on how to change the timeout†." in editing.text_of(first)
    assert f"Asked: {QUESTION}\nAnswered: {TIMEOUT}" in model.messages("restate")[1]


def test_a_model_that_finds_no_answer_is_believed_and_one_that_fails_is_replaced(model, finished):
    finished()
    assert ask("last", QUESTION).json["answer"].startswith(NO_ANSWER)

    model.replaced = dict.fromkeys(("restate", "answer"), lambda user: "Colourless green ideas.")

    assert TIMEOUT in ask("last", QUESTION).json["answer"]
