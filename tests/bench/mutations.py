"""How many green statements of real runs stay green when one thing in them is changed.

    python tests/bench/mutations.py FOOTNOTE_DB [--show]

The changes are made with patterns of their own, which share nothing with the rules that they test.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from engine.support import check_support
from engine.text.evidence import Case
from engine.text.passages import evidence_at
from store.database import open_database
from store.dossiers import load_dossier
from store.reports import load_report
from store.runs import find_run

MONTHS = "January|February|March|April|June|July|August|September|October|November|December"
UNITS = (
    "bytes",
    "kilobytes",
    "megabytes",
    "gigabytes",
    "terabytes",
    "bits",
    "kB",
    "KB",
    "MB",
    "GB",
    "seconds",
    "milliseconds",
    "minutes",
    "hours",
    "days",
    "years",
    "%",
)
NAMES = ("Oracle", "MariaDB", "Firebird", "Redis", "Solaris")
HEDGES = (
    "may|might|can|could|should|usually|typically|normally|generally|often|sometimes|probably|likely|possibly"
    r"|about(?= \d)|approximately|some|most"
)
AUXILIARY = r"\b(?:is|are|was|were|does|do|will|must|should|has|have)\b(?! not| no\b| never|n['’]t)"


def other(choices, current, rng):
    return rng.choice([choice for choice in choices if choice.lower() != current.lower()])


def changed_number(digits, rng):
    return str(rng.choice([int(digits) + 1, int(digits) * 10 + 5, int(digits) * 2 + 1]))


def changes(statement, rng):
    """By kind, patterns and what to put in place of a match."""
    numbers, names = re.findall(r"\b\d+\b", statement), re.findall(r"\b[A-Z][a-z]*[A-Z]\w+", statement)
    return {
        "figure": [
            (r"(?<![\w.-])(?!(?:19|20)\d\d\b)\d+", lambda found: changed_number(found, rng)),
            (r"(?<![\w.-])\d+\b", lambda found: other([*numbers, "7", "8"], found, rng)),
            (r"\b(?:two|three|four|five|ten)\b", lambda found: other(("six", "nine"), found, rng)),
        ],
        "unit": [
            (
                rf"(?:(?<=\d)|(?<=\d ))(?:{'|'.join(UNITS)})(?!\w)",
                lambda found: other(("MB", "hours", "GB"), found[0] + "B", rng),
            )
        ],
        "name": [
            (r"\b[A-Z][a-z]*[A-Z]\w+|(?<=[a-z] )[A-Z][a-z]+", lambda found: other(NAMES, found, rng)),
            (r"\b[A-Z][a-z]*[A-Z]\w+", lambda found: other([*names, "SQLite", "PostgreSQL"], found, rng)),
        ],
        "date": [
            (r"\b(?:19|20)\d\d\b", lambda found: str(int(found) + rng.choice((-1, 1, 10)))),
            (rf"\b(?:{MONTHS})\b", lambda found: other(MONTHS.split("|"), found, rng)),
        ],
        "negation": [
            (r" (?:not|never)\b(?! only| just)|(?<=can)not|(?<=[sdeo])n['’]t\b|\b[Nn]o (?=[a-z])", lambda _: ""),
            (AUXILIARY, lambda found: f"{found} not"),
        ],
        "hedge": [
            (
                rf"\b(?:{HEDGES}) (?!the\b)",
                lambda found: "will " if found.strip() in ("may", "might", "can", "could", "should") else "",
            ),
            (r"\b(?:usually|typically|normally|generally|often|sometimes)\b", lambda _: "always"),
            (r"\b(?:will|must)\b", lambda _: "might"),
            (r"\b(?:is|are)\b", lambda found: f"{found} {rng.choice(('probably', 'sometimes', 'allegedly'))}"),
        ],
    }


def mutants(statement, rng):
    for kind, ways in changes(statement, rng).items():
        for pattern, replacement in ways:
            if places := list(re.finditer(pattern, statement)):
                place = rng.choice(places)
                yield kind, statement[: place.start()] + replacement(place[0]) + statement[place.end() :]


def green_cases(path):
    db = open_database(path)
    for (run_id,) in db.execute("select distinct run_id from reports order by rowid").fetchall():
        sources = load_dossier(db, find_run(db, run_id)).sources
        for statement in load_report(db, run_id).check.statements:
            evidence = tuple(
                evidence_at(sources[quote.source].page, quote.start, quote.end) for quote in statement.quotes
            )
            if (
                statement.verdict == "supported"
                and check_support(case := Case(statement.text, evidence)).verdict == "supported"
            ):
                yield case


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("--show", action="store_true", help="print the changed statements that stay green")
    arguments = parser.parse_args()
    if not arguments.database.is_file():
        parser.error(f"{arguments.database} is no file")
    rng, counts = random.Random(0), Counter()
    cases = list(dict.fromkeys(green_cases(arguments.database)))
    for case in cases:
        for kind, statement in mutants(case.statement, rng):
            verdict = check_support(Case(statement, case.evidence)).verdict
            counts.update([(kind, verdict), ("all", verdict)])
            if verdict == "supported" and arguments.show:
                print(f"{kind}: {statement}\n  was: {case.statement}")
    print(f"{len(cases)} green statements\n")
    print("| Change | Statements | No longer green % | Unsupported % |\n|---|---|---|---|")
    for kind in (*changes("", rng), "all"):
        green, unclear, red = (counts[kind, verdict] for verdict in ("supported", "unclear", "unsupported"))
        if total := green + unclear + red:
            print(f"| {kind} | {total} | {100 * (unclear + red) / total:.1f} | {100 * red / total:.1f} |")


if __name__ == "__main__":
    main()
