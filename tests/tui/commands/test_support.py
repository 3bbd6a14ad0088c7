import io
import json

import pytest
from shell import footnote

PAIRS = [
    {"id": "a", "claim": "高さは634mだ。", "evidence": "高さは634mだ。"},
    {"id": 7, "claim": "The limit is 2 GB.", "evidence": ["The limit is 2 MB."], "label": "ignored"},
    {"claim": "The port was shut down.", "evidence": "The harbour was closed."},
]
TEXT = "".join(f"{json.dumps(pair, ensure_ascii=False)}\n" for pair in PAIRS)
NOTICED = "the quote lacks “port”, “shut down”; the statement leaves out “harbour”, “closed”"
VERDICTS = [
    {"id": "a", "verdict": "supported", "reason": "it is the quote, word for word"},
    {"id": 7, "verdict": "unsupported", "reason": "the quote has “2 MB”, not “2 GB”"},
    {
        "id": 3,
        "verdict": "unclear",
        "reason": NOTICED,
    },
]


def support(tmp_path, data, *flags):
    (tmp_path / "pairs.jsonl").write_bytes(data)
    return footnote("support", tmp_path / "pairs.jsonl", *flags)


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_each_line_gets_a_verdict_however_the_file_was_saved(tmp_path, encoding):
    result = support(tmp_path, f"{TEXT}\n".replace("\n", "\r\n").encode(encoding))

    assert (result.code, lines(result), result.err) == (0, VERDICTS, "")


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))

    assert lines(footnote("support", "-")) == VERDICTS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "Line 4: JSON is malformed"),
        (b'{"id": 1, "evidence": "x"}', "Line 4: Object missing required field `claim`"),
        (b'{"claim": 5, "evidence": "x"}', "Line 4: Expected `str`, got `int` - at `$.claim`"),
        (b'{"claim": "caf\xe9", "evidence": "x"}', "Line 4 is not UTF-8 or UTF-16 text"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_printed(tmp_path, line, cause):
    result = support(tmp_path, TEXT.encode() + line)

    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"footnote: {cause}")


def test_the_model_judges_only_what_is_unclear(tmp_path, model):
    result = support(tmp_path, TEXT.encode(), "--judge", "model")

    assert [line["verdict"] for line in lines(result)] == ["supported", "unsupported", "supported"]
    assert [(task, "2 GB" in asked, "The port" in asked) for task, asked in model.asked] == [("judge", False, True)]


def test_judging_by_a_model_needs_one(tmp_path):
    result = support(tmp_path, TEXT.encode(), "--judge", "model")

    assert (result.code, result.out) == (2, "")
    assert "no model to judge with" in result.err
