import pytest

from engine.reading.tex import from_tex, tex_text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\sqrt{a^2+b^2}", "√(a^2+b^2)"),
        (r"\frac12 mv^2", "(1/2) mv^2"),
        (r"x^{n+1}y", "x^(n+1) y"),
        (r"3.2\times10^{-4}\,\mathrm{m}", "3.2×10^-4 m"),
        (r"\left(\alpha\neq 0\right)", "(α≠ 0)"),
        (r"20^\circ", "20°"),
        (r"\unheard{5}", r"\unheard(5)"),
        ("{" * 500, "[formula]"),
    ],
)
def test_a_formula_is_one_line(source, expected):
    assert from_tex(source) == expected


def test_text_reads_as_it_is_printed():
    source = r"G\"odel's \emph{caf\'e}---is \sout{not }open~\cite[p.~2]{a} for 4\%\footnote{Or $\pi$.} of \SI{5}{kg}."
    assert tex_text(source) == "Gödel's café—is open  for 4% (Or π.) of 5 kg."
