"""With no model, does the Executive Summary hold the answer? Each line has `question` and `answers`."""

from researching import arguments, print_table, research

from engine.text.words import fold


def main():
    args, cases = arguments(__doc__)
    outcomes = [research(case["question"], args.search, None) for case in cases]
    passed = 0
    for case, outcome in zip(cases, outcomes, strict=True):
        summary = fold(outcome.summary)
        found = any(fold(answer) in summary for answer in case["answers"])
        passed += found
        if not found and args.misses:
            print(case["question"], case["answers"])
    print_table("The summary holds the answer", passed, outcomes)


if __name__ == "__main__":
    main()
