"""Does research with no model reach every page that a question needs? Each line has `question` and `pages` (titles)."""

from researching import arguments, print_table, research

FIRST = 8


def titles_cited(outcome):
    """In the order in which the report's text first cites them."""
    statements = sorted(outcome.report.check.statements, key=lambda s: s.line) if outcome.report else []
    numbers = dict.fromkeys(number for statement in statements for number in statement.citations)
    return [outcome.dossier.sources[number].page.title for number in numbers]


def main():
    args, cases = arguments(__doc__)
    outcomes = [research(case["question"], args.search, "standard") for case in cases]
    passed = 0
    for case, outcome in zip(cases, outcomes, strict=True):
        missed = set(case["pages"]) - set(titles_cited(outcome)[:FIRST])
        passed += not missed
        if missed and args.misses:
            print(case["question"], sorted(missed))
    print_table(f"Every needed page among the first {FIRST} cited", passed, outcomes)


if __name__ == "__main__":
    main()
