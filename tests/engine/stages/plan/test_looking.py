"""A plan made after looking, and what the user and reflection do to it."""

from pathlib import Path

import pytest
import scripted
from directing import dossier_in
from shell import footnote
from web import QUESTION

QUICK = ("--depth", "quick")


def queries_sent(web):
    return [request.query["q"] for request in web.server.requests if request.path == "/search"]


def test_the_planner_sees_scouted_pages_and_the_users_sources_whose_words_stay_private(web, model, db):
    Path("notes").mkdir()
    Path("notes/deal.md").write_text("# Deal\n\nThe Larkbase writers of Zorvak meet a checkpoint stall.\n")
    queries = ["Larkbase Zorvak", "Larkbase checkpoint stall"]
    model.replaced = {
        "scout": lambda user: {"queries": ["Larkbase journal"], "vocabulary": ["checkpoint stall"]},
        "plan": lambda user: (
            scripted.plan(user)
            | {
                "sections": [{"heading": "Stalls", "question": "Why do writers stall?", "queries": queries}],
                "clarify": [{"question": "Whose?", "recommended": "Those of Zorvak"}],
            }
        ),
    }

    web.research("--source", "notes", "--no-review", "--yes")

    (shown,) = model.messages("plan")
    assert all(text in shown for text in ("deal.md", "writers of Zorvak", "once it reaches 1200 pages"))
    assert "Zorvak" not in model.messages("scout")[0] + " ".join(queries_sent(web))
    assert queries_sent(web)[:2] == ["Larkbase journal", queries[1]]
    assert web.downloads().count("/journal") == 1


def test_the_interview_fits_the_topic_and_a_recommended_answer_fills_its_field(web, model, db):
    asked = [
        {"question": "Which Larkbase version?", "recommended": "Version 4", "field": "scope_in"},
        {"question": "May I use paid sources?", "recommended": "yes", "field": "allow_paid"},
    ]
    model.replaced["interview"] = lambda user: {"questions": asked}

    waiting = web.research(*QUICK, "--interview").json
    footnote("answer", "last", "Version 4", "yes")

    brief = dossier_in(db).run.brief
    assert [each["text"] for each in waiting["questions"]] == [each["question"] for each in asked]
    assert (brief.scope_in, brief.allow_paid) == ("Version 4", False)


@pytest.mark.parametrize("name", ["none", "anthropic:claude-sonnet-5-6"])
def test_the_report_has_the_users_outline(web, model, name):
    Path("outline.md").write_text("1. Deadlocks\n2. Write locks\n3. Conclusion\n")

    run = web.research(*QUICK, "--model", name, "--outline", "outline.md").json

    headings = [line[3:] for line in Path(run["report"]).read_text(encoding="utf-8").splitlines() if line[:3] == "## "]
    assert headings[headings.index("Deadlocks") :][:3] == ["Deadlocks", "Write locks", "Contradictions"]


def test_after_leaves_out_older_pages(web):
    late, early = (web.research(*QUICK, "--after", day) for day in ("2025-03-06", "2025-03-05"))

    assert (late.json["status"], "before the start of the period" in late.json["message"]) == ("failed", True)
    assert "Pages dated before 2025-03-05 were left out" in Path(early.json["report"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--after", "2025-02-01", "--before", "2025-01-01"), "after its end"),
        ([flag for n in range(8) for flag in ("--outline", f"Part {n}")], "has 8 sections"),
    ],
)
def test_a_period_or_an_outline_that_cannot_be_kept_is_refused(flags, said):
    result = footnote("research", QUESTION, *flags)

    assert (result.code, said in result.err) == (2, True)


def test_reflection_merges_and_adds_sections_but_none_on_another_subject(web, model, db):
    new = [
        {"heading": "Deadlocks", "question": "How does Heronstore end a deadlock?", "queries": ["Heronstore deadlock"]},
        {"heading": "Tulips", "question": "Where do tulips grow?", "queries": ["tulips"]},
    ]
    changes = {"new_sections": new, "merges": [{"section": "s2", "into": "s1"}]}
    model.replaced["reflect"] = lambda user: scripted.reflect(user) | (changes if "Round: 1 " in user else {})

    run = web.research("--no-review").json

    dossier = dossier_in(db)
    assert [(each.id, each.merged) for each in dossier.plan.sections] == [("s1", ("s2",)), ("s3", ())]
    assert ({claim.section for claim in dossier.claims.values()}, run["status"]) == ({"s1", "s3"}, "done")
    assert "tulips" not in queries_sent(web)


def test_what_an_expert_would_miss_is_searched_though_its_section_is_answered(web, model, db):
    def reflect(user):
        state = scripted.reflect(user)
        state["sections"][0] |= {"overlooked": ["Larkbase checkpoint starvation"] * ("Round: 1 " in user)}
        return state

    model.replaced["reflect"] = reflect

    web.research("--no-review")

    first = dossier_in(db).rounds[0].sections[0]
    assert (first.answered, first.sufficient) == (True, False)
    assert "Larkbase checkpoint starvation" in queries_sent(web)
