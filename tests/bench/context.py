"""With no chat model, is what a page disowns kept from the report, and are disagreements and later sources seen?

Each line has `question` and `pages` (HTML). A line of the report that holds `disowned` must hold `cue`, both sides of a
`contradiction` must stand under Contradictions, and `newer` must come before `older` in the summary.
"""

from researching import arguments, print_table, research
from small_webs import faults_in, serving


def main():
    args, cases = arguments(__doc__, search=False)
    outcomes, passed = [], 0
    for case in cases:
        with serving(case["pages"]) as search:
            outcomes.append(research(case["question"], search))
        faults = list(faults_in(outcomes[-1].report.markdown, case)) if outcomes[-1].report else ["no report"]
        passed += not faults
        if faults and args.misses:
            print(case["id"], faults, flush=True)
    print_table("The case holds", passed, outcomes)


if __name__ == "__main__":
    main()
