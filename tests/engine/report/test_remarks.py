"""What a model says without a citation reaches a report only as a marked note."""

from pathlib import Path

import pytest
import scripted
import scripted_steps
from shell import footnote

from engine.report.remarks import as_note, label

FALSE = "Larkbase loses the data of its writers. It never says so."
MARKED = "Larkbase loses the data of its writers†. It never says so†."
KEY = "A sentence marked † is the model's own note, which was not checked against the sources."


@pytest.mark.parametrize(
    ("text", "marked"),
    [("", ""), (FALSE, MARKED), (MARKED, MARKED), ("遅い。高い。", "遅い†。高い†。"), ("a fee", "a fee†")],
)
def test_each_sentence_of_a_note_is_marked(text, marked):
    assert as_note(text) == marked


def test_a_fact_put_into_every_uncited_field_is_marked_wherever_it_stands(web, model):
    def with_falsehood(step, *fields):
        return lambda user: step(user) | dict.fromkeys(fields, FALSE)

    def transfer(user):
        claim = scripted_steps.transfer_claim(user) | dict.fromkeys(("case", "rival_causes", "differences"), FALSE)
        dropped = [{"case": FALSE, "reason": FALSE}]
        return scripted_steps.transfer(user) | {"claims": [claim], "dropped": dropped, "dependence": FALSE}

    model.replaced = {
        "analyse": lambda user: scripted.analyse(user) | {"gaps": [{"topic": FALSE, "why": FALSE}], "bias": FALSE},
        "verify": lambda user: {"objections": [{"sentences": [1], "text": FALSE}]},
        "answer": lambda user: {"answers": [{"number": 1, "edits": [], "response": FALSE}]},
        "audit": lambda user: {"criteria": [{"number": 1, "sentences": [], "met": False, "effect": FALSE}]},
        "analogical-foresight/frame": with_falsehood(scripted_steps.frame, "question", "stage"),
        "analogical-foresight/transfer": transfer,
        "ach/matrix": with_falsehood(scripted_steps.matrix, "confidence_because", "cost_of_error"),
    }

    run = web.research("--playbook", "analogical-foresight", "--yes").json

    text = Path(run["report"]).read_text(encoding="utf-8")
    assert (run["status"], text.count(KEY)) == ("done", 2)
    assert [text.count(words) for words in ("loses the data", "never says so", MARKED[:-1])] == [16, 16, 16]

    Path(run["report"]).write_text(text.replace("says so†.", "says so.", 1), encoding="utf-8")
    assert footnote("check", run["report"]).code == 1


def test_a_label_keeps_the_fiscal_years_that_the_question_has():
    name = "FY2018-FY2020 average margin"

    assert label(name, "What is the FY2018 - FY2020 average margin?") == name
