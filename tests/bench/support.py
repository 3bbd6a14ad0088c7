"""Error rates of the support check.

    python tests/bench/support.py DATA [--judge] [--sets NAME...]

DATA holds cases/*.jsonl and data/claims/*.jsonl, each line {claim, evidence, label}. close_pairs.jsonl, beside this
file, is model-written and model-labelled. Of it and of the public sets, the half "held out" was never looked at.
"""

import argparse
import json
import time
from pathlib import Path

from engine.gates.local_judge import LocalJudge
from engine.support import check_support
from engine.text.evidence import Case, Evidence


def rows_in(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def sets_in(data):
    close = rows_in(Path(__file__).with_name("close_pairs.jsonl"))
    yield "close, held out", [row for row in close if int(row["id"][1:]) % 2 == 0]
    yield "close, in view", [row for row in close if int(row["id"][1:]) % 2]
    for name in ("paraphrases", "claims"):
        yield f"{name}, in view", rows_in(data / "cases" / f"{name}.jsonl")
    for name in ("fever-symmetric", "jnli", "wice", "expertqa"):
        rows = rows_in(data / "data" / "claims" / f"{name}.jsonl")
        yield f"{name}, held out", rows[1::2]


def rates(rows, verdicts):
    """In percent: false pairs passed, false pairs stopped, true pairs passed, true pairs stopped."""
    for is_true in (False, True):
        own = [v for row, v in zip(rows, verdicts, strict=True) if (row["label"] == "supported") == is_true]
        yield from (f"{100 * own.count(verdict) / len(own):.1f}" for verdict in ("supported", "unsupported"))


def measure(name, rows, judge):
    cases = [Case(row["claim"], (Evidence(row["evidence"]),)) for row in rows]
    start = time.process_time()
    verdicts = [check_support(case).verdict for case in cases]
    print_row(name, rows, "rules", verdicts, start)
    if judge:
        judgments = [judge.judge(case) if v == "unclear" else None for case, v in zip(cases, verdicts, strict=True)]
        verdicts = [judgment.verdict if judgment else v for judgment, v in zip(judgments, verdicts, strict=True)]
        print_row(name, rows, "with the local judge", verdicts, start)


def print_row(name, rows, checker, verdicts, start):
    milliseconds = 1000 * (time.process_time() - start) / len(rows)
    print(
        f"| {name} ({len(rows)}) | {checker} | {' | '.join(rates(rows, verdicts))} | {milliseconds:.1f} |", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--judge", action="store_true", help="also measure with the local judge")
    parser.add_argument("--sets", nargs="+", default=[""], metavar="NAME", help="only the sets that begin so")
    arguments = parser.parse_args()
    judge = LocalJudge() if arguments.judge else None
    print(
        "| Set | Checker | False green % | False red % | True green % | True red % | ms per pair |\n" + "|---" * 7 + "|"
    )
    for name, rows in sets_in(arguments.data):
        if name.startswith(tuple(arguments.sets)):
            measure(name, rows, judge)


if __name__ == "__main__":
    main()
