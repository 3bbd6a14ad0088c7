"""With no chat model, are questions in everyday words answered, and does the run know whether they are?

Each line has `question` and `answer`, a pattern that a right summary holds, or null where the sources lack the subject.
"""

import re
from collections import Counter
from pathlib import Path

from researching import arguments, research


def places(parser):
    parser.add_argument("--search", help="the address of a SearXNG-style search on loopback")
    parser.add_argument("--source", action="append", default=[], help="a folder to research instead")
    parser.add_argument("--database", type=Path, help="where the folders' index is kept from run to run")


def main():
    args, cases = arguments(__doc__, search=False, more=places)
    counts = Counter()
    for case in cases:
        outcome = research(case["question"], args.search, sources=args.source, database=args.database)
        answered = outcome.report.frame.answered if outcome.report else "no"
        kind = "absent" if not case["answer"] else "right" if re.search(case["answer"], outcome.summary) else "wrong"
        counts.update([kind, answered, (kind, answered)])
        if args.misses and (kind, answered) not in (("right", "yes"), ("absent", "no")):
            print(kind, answered, case["question"], flush=True)
    print("| Summary holds the answer | Runs that say yes and are right | Right runs that say yes | Absent, and no |")
    print("|---|---|---|---|")
    shares = (
        (counts["right"], counts["right"] + counts["wrong"]),
        (counts["right", "yes"], counts["yes"]),
        (counts["right", "yes"], counts["right"]),
        (counts["absent", "no"], counts["absent"]),
    )
    print("|", " | ".join(f"{part} of {whole} ({part / (whole or 1):.0%})" for part, whole in shares), "|")


if __name__ == "__main__":
    main()
