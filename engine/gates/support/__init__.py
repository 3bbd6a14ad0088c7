"""Whether quotes support a statement, by rule."""

import re

from engine.gates.evidence import Case, Evidence, Support
from engine.gates.support.identity import is_verbatim


def new_facts(text: str, known: str) -> list[str]:
    facts = re.findall(r"\d[\d.,]*\d|\d|(?<=[a-z,] )[A-Z]\w+", text)
    return [fact for fact in dict.fromkeys(facts) if fact.lower() not in known.lower()]


def check_support(case: Case) -> Support:
    if any(is_verbatim(case.statement, evidence.quote) for evidence in case.evidence):
        return Support("supported", "it is the quote, word for word")
    known = " ".join(" ".join((e.quote, e.before, *e.frame)) for e in case.evidence)
    if new := new_facts(case.statement, known):
        return Support("unsupported", f"“{new[0]}” is not in the quote")
    if case.inference:
        return Support("supported", "it adds no figure or name to its premises")
    return Support("unclear", "it is worded differently from the quote")


def clash(one: Evidence, other: Evidence) -> str | None:
    return None
