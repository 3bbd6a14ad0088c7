"""With no chat model, is a page with the evidence cited early? Each line has `question`, `file` and `pages`."""

from researching import arguments, print_table, research

FIRST = 5


def main():
    args, cases = arguments(__doc__, search=False)
    cases, outcomes, passed = [case for case in cases if case["pages"]], [], 0
    for case in cases:
        outcomes.append(research(case["question"], sources=[next(args.questions.parent.rglob(case["file"]))]))
        cited = list(dict.fromkeys(quote.page for quote in outcomes[-1].quotes))[:FIRST]
        passed += (found := not set(cited).isdisjoint(case["pages"]))
        if not found and args.misses:
            print(case["question"][:120], case["pages"], cited, flush=True)
    print_table(f"A page with the evidence among the first {FIRST} cited", passed, outcomes)


if __name__ == "__main__":
    main()
