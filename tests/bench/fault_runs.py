"""Seeded runs among faults: python tests/bench/fault_runs.py [RUNS] [FIRST_SEED]"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "kit"))
from faults import fault_run

AT_ONCE = 4  # Most of a run is spent waiting on its faults.


def one(seed):
    with tempfile.TemporaryDirectory() as folder:
        outcome = fault_run(seed, folder)
    unfinished = [outcome.message] if outcome.passing and outcome.status != "done" else []
    for breach in (*outcome.breaches, *unfinished):
        print(f"seed {seed} {outcome.faults}: {breach}", file=sys.stderr)
    return outcome


def main(runs=200, first=0):
    with ProcessPoolExecutor(AT_ONCE) as pool:
        outcomes = list(pool.map(one, range(first, first + runs)))
    print("| Faults | Runs | Ended | With a breach |\n|---|---|---|---|")
    for name, passing in (("passing", True), ("lasting (full disk, refused key, overload, dead web)", False)):
        group = [outcome for outcome in outcomes if outcome.passing == passing]
        ended = ", ".join(f"{n} {status}" for status, n in Counter(o.status for o in group).most_common())
        print(f"| {name} | {len(group)} | {ended} | {sum(bool(outcome.breaches) for outcome in group)} |")
    shares = [outcome.share_of_cap for outcome in outcomes]
    print(
        f"\nRuns that spent over half their cap: {sum(share > 0.5 for share in shares)}. The most: {max(shares):.0%}."
    )
    return any(outcome.breaches for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
