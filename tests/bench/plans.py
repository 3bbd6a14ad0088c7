"""Plans with no model for real requests. Each line has `prompt` and `language`. Only form is scored: read --show."""

import argparse
import json
from datetime import date
from pathlib import Path

from engine.analysts.quoting.plan.clarifying import questions_for
from engine.analysts.quoting.plan.planning import make_plan
from engine.text.words import word_count
from store.records.brief import Brief


def checks(case, brief, plan):
    searched = {query.section for query in plan.queries}
    return {
        "The right language": plan.language == case["language"],
        "No clarifying question": not questions_for(brief, plan),
        "1 to 7 sections, each with a query": len(plan.sections) <= 7 and searched == {s.id for s in plan.sections},
        "Whole headings of at most 22 words": all(
            word_count(section.heading) <= 22 and not section.heading.endswith("…") for section in plan.sections
        ),
        "Queries of at most 25 words": all(word_count(query.text) <= 25 for query in plan.queries),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--show", action="store_true", help="print each plan")
    args = parser.parse_args()
    results = []
    for case in map(json.loads, args.questions.read_text(encoding="utf-8").splitlines()):
        brief = Brief(case["prompt"])
        plan = make_plan(brief, date.today())
        results.append(checks(case, brief, plan))
        if args.show:
            print(f"{plan.title} ({plan.category})", *(name for name, passed in results[-1].items() if not passed))
            for section in plan.sections:
                print("  -", section.heading, [query.text for query in plan.queries if query.section == section.id])
    print(f"| Check | Plans that pass, of {len(results)} |\n|---|---|")
    for name in results[0]:
        print(f"| {name} | {sum(result[name] for result in results)} |")


if __name__ == "__main__":
    main()
