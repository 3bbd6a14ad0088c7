import pytest
from counting import calls_in
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.support import check_support, clash, new_facts
from engine.text.evidence import Case, Evidence

PIECES = [
    "not ", "no ", "may ", "if ", "only ", "and ", "but ", "which ", "is ", "the ", "by ",
    "than ", "rose ", "Acme ", "Borg's ", "1", "0", "2.5", "1e99", "2^999", "^", "-", "$", "%",
    " to ", " million ", "half ", "May ", "2020", "/", ":", " | ", ". ", "(", ")", "\n", "万",
    "十", "約", "年", "月", "令和", "は", "が", "ない", "、", "。", "不", "比", "被", "，", "²", "½", "ß", "İ",
    "nicht ", "٣", "\u0301", "\u0000", "?", ", ", "二", "零", "割", "億", ".", ",", "'", " km",
    "twenty ", "third", "th", "x10^", "-1", "~", "v", "+", "between ", " and a half", "[1]", "①",
    "〇", " -v ", " + ", "a single ",
]  # fmt: skip
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(texts.filter(str.strip), texts)
def test_a_quote_supports_itself_in_any_script(quote, before):
    assert check_support(Case(quote, (Evidence(quote, before),))).verdict == "supported"


@settings(max_examples=150)
@given(texts, texts, texts, st.lists(texts, max_size=2).map(tuple), st.booleans())
def test_no_text_crashes_the_check(statement, quote, before, headers, inference):
    evidence = Evidence(f"{quote} {statement}", before, headers)

    assert check_support(Case(statement, (evidence,), headers, inference)).reason
    assert clash(Evidence(statement), evidence) != ""
    assert new_facts(statement, statement) == []


@given(
    st.integers(11, 10**12),
    st.integers(11, 10**12),
    st.sampled_from(["It holds {:,} rows.", "行数は{}件だ。", "共有{}行。"]),
)
def test_a_figure_is_supported_by_itself_alone(said, quoted, sentence):
    case = Case(sentence.format(said), (Evidence(sentence.replace(":,", "").format(quoted)),))

    assert (check_support(case).verdict == "supported") == (said == quoted)


def steps(case):
    return calls_in(lambda: check_support(case))


@pytest.mark.parametrize(
    "piece", ["Acme did not sell {} units. ", "Acme sold {} units and ", "売上は{}円ではない。", "Seat count: {} | "]
)
def test_the_work_is_linear_in_the_length(piece):
    def case(length):
        text = "".join(piece.format(length * 1000 + number) for number in range(length))
        return Case(f"Yet {text}", (Evidence(text),))

    steps(case(1))
    assert steps(case(140)) < 2.3 * steps(case(70))
