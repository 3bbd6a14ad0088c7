"""Prints figures beside their targets, which are upper limits."""


def print_table(rows):
    print("| What | Target | Measured | Met |\n|---|---|---|---|")
    for what, target, measured in rows:
        print(f"| {what} | {target:,} | {measured:,} | {'yes' if measured <= target else 'no'} |")
