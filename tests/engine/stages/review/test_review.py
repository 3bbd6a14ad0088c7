import re
from pathlib import Path

import pytest
import scripted
from evidence_by_hand import dossier_of, last_dossier
from msgspec.structs import replace
from shell import footnote

from engine.analysts.editing import ObjectionAnswer, RaisedObjection, SentenceEdit
from engine.report.parse import parse
from engine.report.remarks import remark
from engine.stages.analyse.premises import with_needed_premises
from engine.stages.review.objections import apply_answers
from engine.stages.review.review import untranslated
from store.events import events_after
from store.records.analysis import Analysis, Conclusion
from store.records.events import ObjectionSettled

VERDICT = "The two designs suit different workloads."
BRIEFLY = ("--depth", "quick", "--review")
OBJECTION = "The verdict does not say which workloads."


def report_of(result):
    return Path(result.json["report"]).read_text(encoding="utf-8")


def number_of(user):
    return int(re.search(rf"\((\d+)\) {VERDICT}", user)[1])


def objecting(model, *texts, objection=OBJECTION, response="No source says more."):
    def answer(user):
        quotes = re.findall(r"^(c\d+) ", user, re.MULTILINE)[:2]
        edits = [{"sentence": number_of(user), "text": text, "quotes": quotes, "inference": True} for text in texts]
        return {"answers": [{"number": 1, "edits": edits, "response": response}]}

    model.replaced |= {
        "verify": lambda user: {"objections": [{"sentences": [number_of(user)], "text": objection}]},
        "answer": answer,
    }


def settled(db):
    events = (event for _, event in events_after(db, last_dossier(db).run.id))
    return [(e.objection.text, e.objection.outcome) for e in events if isinstance(e, ObjectionSettled)]


def test_the_verifier_gets_the_purpose_and_the_report_and_none_of_the_researchers_notes(web, model, db):
    def reflect(user):
        state = scripted.reflect(user)
        state["sections"][0] |= {"so_far": "A PRIVATE hunch.", "missing": ["a PRIVATE doubt"]}
        return state | {"dead_ends": [{"direction": "A PRIVATE trail", "reason": "It is cold."}]}

    model.replaced = {"read": lambda user: scripted.read(user) | {"context": ["A PRIVATE note."]}, "reflect": reflect}

    web.research(*BRIEFLY)

    (shown,) = model.messages("verify")
    assert str(last_dossier(db).state).count("PRIVATE") == 3
    assert re.fullmatch(r"<brief>\n[^<]*</brief>\n\n<report>\n[^<]*</report>", shown)
    assert ("PRIVATE" in shown, VERDICT in shown, re.search(r"\b[ca]\d+\b", shown)) == (False, True, None)
    assert ("## Gaps" in shown, model.messages("answer")) == (False, [])


def test_an_objection_that_is_right_changes_the_report(web, model, db):
    objecting(model, "Each design suits its own kind of writer.")

    result = web.research(*BRIEFLY)

    assert settled(db) == [(OBJECTION, "changed")]
    assert re.search(r"Each design suits its own kind of writer\. (\[\d\])+ \[REASONED\]", report_of(result))
    assert OBJECTION[:-1] not in report_of(result)


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ((), "We left the report as it is: No source says more†."),
        (("Larkbase suits up to 70 writers.",), "We could not settle this from the sources."),
        ((VERDICT,), "We could not settle this from the sources."),
    ],
)
def test_an_objection_that_changes_nothing_stays_visible_with_the_reason(web, model, db, edits, reason):
    objecting(model, *edits)

    result = web.research(*BRIEFLY)

    assert settled(db) == [(OBJECTION, "stands")]
    assert f"objected to “{VERDICT[:-1]}”: {OBJECTION[:-1]}†. {reason}" in report_of(result)
    assert footnote("check", result.json["report"]).code == 0


def test_an_objection_stands_if_the_gates_strike_its_answer(web, model, db):
    def judge(user):
        ruled = scripted.judge(user)
        for number in re.findall(r"^(\d+)\. .*is always best", user, re.MULTILINE):
            ruled["verdicts"][int(number) - 1]["verdict"] = "unsupported"
        return ruled

    objecting(model, VERDICT, "The simpler design is always best.")
    model.replaced["judge"] = judge

    text = report_of(web.research(*BRIEFLY))

    assert (settled(db), "is always best" in text, OBJECTION[:-1] in text) == ([(OBJECTION, "stands")], False, True)


def test_an_objection_and_its_response_cannot_bring_in_facts(web, model):
    objecting(model, objection="It ignores that Oracle is faster.", response="Larkbase has 912 users.")

    text = report_of(web.research(*BRIEFLY))

    assert "It ignores that … is faster†. We left the report as it is: Larkbase has … users†." in text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Recompiling Larkbase takes 14 hours.", "Recompiling Larkbase takes 14 hours."),
        ("H2 rests on E1.", "H2 rests on E1."),
        ("It takes 15 hours.", "It takes …."),
        ("It beat Oracle, Sybase and Ingres.", ""),
        ("1984", ""),
    ],
)
def test_a_remark_keeps_only_known_names_and_figures(text, kept):
    assert remark(text, "Larkbase cools for 14 hours.") == kept


def unmet(user):
    gap = {"number": 1, "sentences": [], "met": False, "effect": "The verdict is less sure."}
    return {"criteria": [gap | {"queries": [f"Heronstore deadlock aborted {len(user)}"]}]}


def test_a_gap_that_defeats_the_purpose_sends_the_run_back_inside_its_budget_until_nothing_new_is_found(web, model, db):
    model.replaced = {"audit": unmet, "read": lambda user: scripted.read(user, 0 if model.messages("audit") else 8)}

    result = web.research("--depth", "deep")

    dossier = last_dossier(db)
    assert (len(model.messages("audit")), dossier.plan.budget.rounds) == (2, 5)
    assert [s.query.text[:27] for s in dossier.rounds[-1].searches][:1] == ["Heronstore deadlock aborted"]
    assert "“Say how each handles a second writer†” is not met. The verdict is less sure†." in report_of(result)
    assert len(list(Path().glob("*.md"))) == 1


def test_with_no_round_left_the_gap_is_only_stated(web, model):
    model.replaced = {"audit": unmet}

    result = web.research(*BRIEFLY)

    assert (result.json["stats"]["rounds"], "is not met" in report_of(result)) == (1, True)


def test_a_criterion_is_not_met_by_the_auditors_word_alone(web, model, db):
    model.replaced = {"audit": lambda user: {"criteria": [{"number": 1, "sentences": [999], "met": True}]}}

    web.research(*BRIEFLY)

    assert [each.status for each in last_dossier(db).analysis.review.criteria] == ["open"]


@pytest.mark.parametrize(
    ("language", "own"),
    [("ja", "窯は十四時間かけて冷ましてから開けます。"), ("ko", "가마는 열네 시간 동안 식힌 다음에 문을 엽니다.")],
)
def test_only_prose_in_another_script_is_sent_for_mending(language, own):
    dossier = dossier_of({"https://a.example/": "The kiln cools for 14 hours before it is opened."})
    dossier = replace(dossier, plan=replace(dossier.plan, language=language))
    body = parse(f"{own} [1] [SOURCED]\n\nThe kiln cools for 14 hours before it is opened. [1] [SOURCED]")

    assert [raised.sentences for raised in untranslated(body, dossier)] == [(2,)]


def test_of_two_answers_that_change_a_sentence_in_different_ways_the_second_leaves_its_objection_standing():
    dossier = dossier_of({"https://a.example/": "The kiln cools for 14 hours before it is opened."})
    wordings = ["The kiln cools for 14 hours.", "The kiln cools before it is opened.", "The kiln cools for 14 hours."]
    answers = {
        n: ObjectionAnswer(n + 1, (SentenceEdit(1, text, ("c1",)),), "Mended.") for n, text in enumerate(wordings)
    }

    body, _, objections = apply_answers(
        [RaisedObjection((1,), "It is vague.")] * 3, answers, parse("It cools. [1]"), dossier
    )

    assert (body[0].text, [each.outcome for each in objections]) == (wordings[0], ["changed", "stands", "changed"])


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (("--depth", "quick"), "off", None),
        ((*BRIEFLY, "--model", "none"), "skipped", "was skipped, as it needs a model."),
        (BRIEFLY, "failed", "could not be completed."),
    ],
)
def test_a_review_that_was_not_made_shows_as_such(web, model, db, flags, status, said):
    model.replaced = {"verify": lambda user: "nonsense"}

    line = re.search(r"The independent review (.*?\.)", report_of(web.research(*flags)))

    assert (last_dossier(db).analysis.review.status, line and line[1]) == (status, said)


def test_a_conclusions_id_does_not_make_any_sentence_an_inference(web, model):
    model.replaced = {"write": lambda user: scripted.write(user) + "\n\nNobody should ever trust it. [a1]"}

    text = report_of(web.research("--depth", "quick", "--judge", "none"))

    assert re.search(r"Nobody should ever trust it\. (\[\d\])+ \[REASONED\] \[UNCHECKED\]", text)


def test_the_judge_of_an_inference_sees_what_the_user_reported(web, model):
    model.replaced = {"write": lambda user: scripted.write(user) + "\n\nThat fits a nightly import. [a1]"}

    web.research("--depth", "quick", question="Our nightly import stalls. Is Larkbase or Heronstore better at writers?")

    assert "(The user's own account; undated) “Our nightly import stalls.”" in model.messages("judge")[0]
    assert "better at writers" not in model.messages("judge")[0]


@pytest.mark.parametrize(("text", "premises"), [("So use Firebrick.", ("c1", "c2")), ("So allow 14 hours.", ("c1",))])
def test_a_conclusion_gains_the_premise_for_a_name_but_never_for_a_figure(text, premises):
    dossier = dossier_of({"https://a.example/": "The kiln cracked. A wall of Firebrick cools in 14 hours."})
    dossier = replace(dossier, analysis=Analysis((Conclusion("a1", text, ("c1",)),)))

    assert with_needed_premises(dossier).analysis.conclusions[0].premises == premises


def test_gaps_and_criteria_are_true_of_the_text_as_the_review_left_it(web, model):
    def answer(user):
        id, name, rest = re.search(r"^(c\d+) .*“(Larkbase|Heronstore)(.*)”$", user, re.MULTILINE).groups()
        edit = {"sentence": number_of(user), "text": f"`{name}`{rest}", "quotes": [id]}
        return {"answers": [{"number": 1, "edits": [edit], "response": ""}]}

    def audit(user):
        found = [int(n) for n in re.findall(r"\((\d+)\) `", user)]
        return {"criteria": [{"number": n, "sentences": found, "met": bool(found)} for n in (1, 2)]}

    def verify(user):
        return {"objections": [{"sentences": [number_of(user)], "text": OBJECTION}]}

    model.replaced = {"verify": verify, "answer": answer, "audit": audit}

    text = report_of(web.research(*BRIEFLY))

    assert re.search(r"(?<!\\)`(Larkbase|Heronstore)` ", text)
    assert [words in text for words in ("measured throughput", "is not met", "criteria met")] == [False, False, True]
    assert text.index("criteria met") > text.index("## Sources")
