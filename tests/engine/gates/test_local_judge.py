import asyncio
import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from engine.analysts import registry as judges
from engine.errors import BadInput
from engine.gates import local_judge
from engine.gates.deberta import ARCHITECTURE, Classifier
from engine.gates.local_judge import LocalJudge
from engine.text.evidence import Case, Evidence
from store.records.options import Options
from store.records.report import Judgment

WIDTH = 8
WORDS = ["[UNK]", "the", "port", "closed", "harbour", "shut"]
CASE = Case("the port closed", (Evidence("the harbour shut"),))


def tiny_model(folder, leaning=(0, 0, 0), **config):
    """Random weights; `leaning` is added to the logits of entailment, neutral and contradiction."""
    rng = np.random.default_rng(0)
    layer = "deberta.encoder.layer.0"
    dense = [f"{layer}.attention.self.{side}_proj" for side in ("query", "key", "value")]
    dense += [f"{layer}.attention.output.dense", f"{layer}.intermediate.dense", f"{layer}.output.dense", "pooler.dense"]
    norms = ["deberta.embeddings", "deberta.encoder", f"{layer}.attention.output", f"{layer}.output"]
    shapes = {f"{name}.weight": (WIDTH, WIDTH) for name in dense} | {f"{name}.bias": (WIDTH,) for name in dense}
    shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for name in norms for part in ("weight", "bias")}
    shapes |= {"deberta.embeddings.word_embeddings.weight": (len(WORDS), WIDTH), "classifier.weight": (3, WIDTH)}
    shapes |= {"deberta.encoder.rel_embeddings.weight": (16, WIDTH)}
    weights = {name: rng.normal(0, 0.5, shape).astype(np.float16) for name, shape in shapes.items()}
    save_file(weights | {"classifier.bias": np.array(leaning, np.float16)}, folder / "model.safetensors")
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "position_buckets": 8, "max_position_embeddings": 32}
    labels = {"id2label": {"0": "ENTAILMENT", "1": "NEUTRAL", "2": "CONTRADICTION"}, "layer_norm_eps": 1e-7}
    (folder / "config.json").write_text(json.dumps(ARCHITECTURE | sizes | labels | config))
    vocabulary = {
        "type": "WordLevel",
        "vocab": {word: number for number, word in enumerate(WORDS)},
        "unk_token": "[UNK]",
    }
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


@pytest.mark.parametrize(
    ("leaning", "verdict", "reason"),
    [
        ((30, 0, 0), "supported", "the quote entails it (score 1.00)"),
        ((0, 30, 0), "unsupported", "the quote does not entail it (score 0.00)"),
        ((0, 0, 30), "unsupported", "the quote contradicts it (score 0.00)"),
    ],
)
def test_the_likeliest_label_becomes_the_judgment(tmp_path, leaning, verdict, reason):
    name = tiny_model(tmp_path, leaning)

    assert LocalJudge(name).judge(CASE) == Judgment(verdict, reason, name)


def test_a_statement_made_of_its_quotes_words_needs_a_higher_score(monkeypatch):
    monkeypatch.setattr(LocalJudge, "scores", lambda *_: {"entailment": 0.9, "neutral": 0.1})
    rearranged = Case("The port closed.", (Evidence("The port closed if it froze."),))

    assert [judgment and judgment.verdict for judgment in map(LocalJudge().judge, [CASE, rearranged])] == [
        "supported",
        None,
    ]


def test_the_language_chooses_the_model(monkeypatch):
    monkeypatch.setattr(LocalJudge, "scores", lambda *_: {"entailment": 1})
    cases = [CASE, Case("港は閉鎖された。", CASE.evidence)]

    assert [LocalJudge().judge(case).judge for case in cases] == [local_judge.ENGLISH, local_judge.MULTILINGUAL]


def test_a_quote_too_long_to_read_whole_gets_no_judgment(tmp_path):
    case = Case("the port closed", (Evidence("the harbour shut " * 20),))

    assert LocalJudge(tiny_model(tmp_path, (30, 0, 0))).judge(case) is None


def test_the_model_reads_the_order_of_the_words(tmp_path):
    tiny_model(tmp_path)
    model = Classifier(tmp_path)

    assert model.scores("the port closed", "shut") != pytest.approx(model.scores("the closed port", "shut"))


def test_far_distances_share_buckets(tmp_path):
    tiny_model(tmp_path)

    assert list(Classifier(tmp_path).buckets(10)[:, 0]) == [8, 9, 10, 11, 12, 13, 13, 13, 14, 14]


def test_another_kind_of_model_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no DeBERTa-v3 entailment model"):
        LocalJudge(tiny_model(tmp_path, model_type="bart")).judge(CASE)


def test_a_folder_without_the_files_names_the_first(tmp_path):
    with pytest.raises(BadInput, match=r"has no config\.json"):
        LocalJudge(str(tmp_path)).judge(CASE)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_model_is_refused(tmp_path, file):
    name = tiny_model(tmp_path)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:40])

    with pytest.raises(BadInput, match="is damaged"):
        LocalJudge(name).judge(CASE)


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
