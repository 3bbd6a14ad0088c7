"""Error rates of the support check.

    python tests/bench/support.py DATA [--judge] [--scores FILE]

DATA holds cases/claims.jsonl and data/claims/*.jsonl, each line {claim, evidence, label}.
"""

import argparse
import json
import time
from pathlib import Path

from engine.gates.local_judge import LocalJudge
from engine.support import check_support
from engine.text.evidence import Case, Evidence
from store.records.options import Options

HALF_HELD_OUT = ("fever-symmetric", "jnli", "wice")  # Every second pair of these was never looked at.
OWN = Path(__file__).parent.parent / "engine" / "gates" / "support" / "cases.jsonl"


def percent(verdicts, wanted):
    return 100 * verdicts.count(wanted) / len(verdicts)


def split(rows, verdicts):
    """The verdicts on the true pairs, and on the false."""
    return [
        [v for row, v in zip(rows, verdicts, strict=True) if (row["label"] == "supported") == true]
        for true in (True, False)
    ]


def remember(judge, path):
    """Keeps the model's scores in a file, so that a change to the rules is measured in seconds."""
    path.touch()
    known = {tuple(key): value for key, value in map(json.loads, path.read_text("utf-8").splitlines())}
    compute = judge.scores

    def scores(*key):
        if key not in known:
            known[key] = compute(*key)
            with path.open("a", encoding="utf-8") as file:
                print(json.dumps([key, known[key]]), file=file)
        return known[key]

    judge.scores = scores


def measure(name, path, judge):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    cases = [Case(row["claim"], (Evidence(row["evidence"]),)) for row in rows]
    start = time.process_time()
    verdicts = [check_support(case).verdict for case in cases]
    milliseconds = 1000 * (time.process_time() - start) / len(rows)
    true, false = split(rows, verdicts)
    cells = [
        f"{share:.1f}"
        for share in (percent(false, "supported"), percent(true, "supported"), percent(true, "unsupported"))
    ]
    unseen_true, unseen_false = split(rows[1::2], verdicts[1::2])
    unseen = f"{percent(unseen_false, 'supported'):.1f} / {percent(unseen_true, 'supported'):.1f}"
    cells += [unseen if name in HALF_HELD_OUT else "", f"{milliseconds:.2f}"]
    if judge:
        judgments = [judge.judge(case) if v == "unclear" else None for case, v in zip(cases, verdicts, strict=True)]
        true, false = split(rows, [j.verdict if j else v for j, v in zip(judgments, verdicts, strict=True)])
        false_green = percent(false, "supported")
        cells += [f"{(percent(true, 'supported') + 100 - false_green) / 2:.1f}", f"{false_green:.1f}"]
    print(f"| {name} ({len(rows)}) | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--judge", nargs="?", const="", metavar="NAME", help="also measure with the local judge")
    parser.add_argument("--scores", type=Path, help="a file in which to keep the judge's scores")
    arguments = parser.parse_args()
    judge = None if arguments.judge is None else LocalJudge(options=Options(judge_model=arguments.judge))
    if judge and arguments.scores:
        remember(judge, arguments.scores)
    # Loads the word lists and compiles the patterns.
    for text in (
        "On 3 May 2020 it's about $1m, 2020-05-03 é.",
        "2020年の高さは1mだ。",
        "高度为1米。",
        "Es ist nicht 1 m.",
    ):
        check_support(Case(f"{text} {text}", (Evidence(text),)))
    columns = ["Set", "False green %", "True green %", "True called unsupported %"]
    columns += ["Held-out half: false / true green %", "ms per pair"]
    columns += ["With the judge: balanced accuracy %", "With the judge: false green %"] if judge else []
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    measure("cases", arguments.data / "cases" / "claims.jsonl", judge)
    for name in (*HALF_HELD_OUT, "expertqa"):
        measure(name, arguments.data / "data" / "claims" / f"{name}.jsonl", judge)
    measure("own cases", OWN, judge)


if __name__ == "__main__":
    main()
