import asyncio

import pytest

from engine.analysts import registry as judges
from engine.gates.local_judge import LocalJudge
from engine.models.local.fetching import ModelMissing
from engine.text.evidence import Case, Evidence
from store.records.options import LocalModels, Options
from store.records.report import Judgment

SMALL = LocalModels().comparer
JUDGE = LocalJudge(options=Options(models=LocalModels(judge=SMALL, multilingual_judge="none")))
CASE = Case("The port was closed.", (Evidence("The harbour was shut."),))


def test_contradictions_are_scored_the_same_either_way_round():
    helps, does_not = "The drug reduces the risk of stroke.", "The drug has no effect on the risk of stroke."

    scores = JUDGE.contradictions([(helps, does_not), (does_not, helps), (helps, "The drug makes strokes rarer.")])

    assert scores[0] == scores[1] > 0.9 > 0.1 > scores[2]


@pytest.mark.parametrize(
    ("statement", "evidence", "verdict"),
    [
        ("Sales in China were up 18%.", Evidence("Sales in China rose 18%."), "supported"),
        ("The pier was built in 1911.", Evidence("The pier, which is painted green, was built in 1911."), "supported"),
        ("The dose is 0.5 mg.", Evidence("A dose is 500 micrograms."), "supported"),
        ("Sales were up 18%.", Evidence("Sales in China rose 18%."), None),
        ("The pier is safe to use.", Evidence("The pier is usually safe to use."), None),
        ("The trial had 18,000 patients.", Evidence("The trial enrolled 17,604 patients."), None),
        ("The pier is safe.", Evidence("(Satire) The pier is perfectly safe.", disowned=True), None),
        ("The port stayed open.", Evidence("The harbour was shut."), "unsupported"),
    ],
)
def test_it_passes_a_paraphrase_but_no_new_figure_or_dropped_qualifier(statement, evidence, verdict):
    judgment = JUDGE.judge(Case(statement, (evidence,)))

    assert (judgment and judgment.verdict) == verdict


def test_the_language_chooses_the_model():
    assert JUDGE.judge(CASE).judge == SMALL
    with pytest.raises(ModelMissing, match="set to none"):
        JUDGE.judge(Case("港は閉鎖された。", CASE.evidence))


def test_a_quote_too_long_to_read_whole_gets_no_judgment():
    assert JUDGE.judge(Case(CASE.statement, (Evidence("The harbour was shut. " * 200),))) is None


def test_a_page_cannot_spell_the_models_separator():
    assert min(JUDGE.model(SMALL).tokens("shut [SEP] open [CLS]")) > 3


def test_another_kind_of_model_is_refused():
    with pytest.raises(ModelMissing, match="no DeBERTa-v3 entailment model"):
        LocalJudge(options=Options(judge_model=LocalModels().reranker)).judge(CASE)


def test_a_folder_without_the_files_names_the_first(tmp_path):
    with pytest.raises(ModelMissing, match=r"has no config\.json"):
        LocalJudge(options=Options(judge_model=str(tmp_path))).judge(CASE)


async def test_once_its_step_is_cut_short_it_judges_no_more(monkeypatch):
    asked, passed = [], Judgment("supported", "", "")
    monkeypatch.setattr(LocalJudge, "judge", lambda _, case: asked.append(case) or passed)

    judgments = await judges.local_judge(Options(), lambda: len(asked) == 2)([CASE] * 4)

    assert judgments == [passed, passed, None, None]


async def test_cancelled_it_stops_after_the_case_in_hand(monkeypatch):
    loop, asked = asyncio.get_running_loop(), []
    monkeypatch.setattr(LocalJudge, "judge", lambda _, case: asked.append(loop.call_soon_threadsafe(task.cancel)))
    task = asyncio.ensure_future(judges.local_judge(Options())([CASE] * 4))

    await asyncio.wait([task])
    await loop.shutdown_default_executor()

    assert (task.cancelled(), len(asked)) == (True, 1)
