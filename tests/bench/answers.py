"""With no model, does the Executive Summary hold the answer? Each line has `question` and `answers`."""

from researching import arguments, print_table, research

from engine.report.inline import plain
from engine.text.words import fold

MOST_CHARS = 2_000


def summary_of(outcome):
    """The first section, as far as a reader is expected to read."""
    return outcome.report.markdown.split("\n## ")[1].partition("\n")[2][:MOST_CHARS] if outcome.report else ""


def main():
    args, cases = arguments(__doc__)
    outcomes = [research(case["question"], args.search, None) for case in cases]
    passed = 0
    for case, outcome in zip(cases, outcomes, strict=True):
        summary = fold(" ".join(map(plain, summary_of(outcome).splitlines())))
        found = any(fold(answer) in summary for answer in case["answers"])
        passed += found
        if not found and args.misses:
            print(case["question"], case["answers"])
    print_table("The summary holds the answer", passed, outcomes)


if __name__ == "__main__":
    main()
