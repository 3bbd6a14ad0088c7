"""Twice the report is twice the work, whatever its shape."""

import pytest
from counting import calls_in
from exported import checked

from engine.gates.check import run_gates

SHAPES = {
    "paragraphs": lambda size: "".join(f"The ferry sails {n} times. [1]\n\n" for n in size),
    "one marker of many citations": lambda size: " ".join([*(f"It is {n}." for n in size), *(f"[{n}]" for n in size)]),
    "a long header": lambda size: (
        f"| a | {'Fare due. ' * len(size)}|\n|-|-|\n" + "".join(f"| {n} | 9 [1] |\n" for n in size)
    ),
    "a long label": lambda size: f"| a | b |\n|-|-|\n| {'Fare due. ' * len(size)} | {'It is 9. ' * len(size)} |\n",
    "headings": lambda size: "".join(f"## Part {n}\n\n" for n in size),
    "nesting": lambda size: "".join(f"{'>' * 30} Fare {n}\n\n" for n in size),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_work_is_linear_in_the_length(shape):
    dossier, report = checked()

    def work(size):
        text = report.markdown.replace("## Gaps", f"{SHAPES[shape](size)}\n\n## Gaps")
        return calls_in(lambda: run_gates(text, dossier, report.frame))

    bare = min(work(range(1)), work(range(1)))
    assert work(range(2000, 2120)) - bare < 2.3 * (work(range(3000, 3060)) - bare) + bare
