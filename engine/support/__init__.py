"""Whether quotes support a statement, by rule. docs/support.md says what the rules are.

They pass a copy, stop a plain error, and leave the rest to a judge with what they noticed.
"""

from engine.support.cells import cell_verdict, header_doubt
from engine.support.contradiction import clash
from engine.support.differences import noticed
from engine.support.disowning import dropped_label
from engine.support.facts import new_facts
from engine.support.inference import inference_verdict
from engine.support.plain_errors import plain_error
from engine.support.verbatim import is_copy, is_verbatim
from engine.text.evidence import Case, Support

__all__ = ["check_support", "clash", "new_facts"]


def check_support(case: Case) -> Support:
    # An inference may also rest on what has no quote, such as the words of the brief.
    evidence = [each for each in case.evidence if each.quote.strip() or case.inference]
    if not evidence:
        return Support("unsupported", "there is no quote")
    if case.inference:
        return inference_verdict(case.statement, evidence)
    labels = {each: dropped_label(case.statement, each) for each in evidence}
    if not (asserted := [each for each in evidence if not labels[each]]):
        return Support("unclear", f"its page sets the quote apart as “{labels[evidence[0]]}”")
    for fits, reason in ((is_verbatim, "word for word"), (is_copy, "but for spelling")):
        if copied := [each for each in asserted if fits(case.statement, each.quote)]:
            return header_doubt(case.headers, copied) or Support("supported", f"it is the quote, {reason}")
    if case.headers and (verdict := cell_verdict(case.statement, case.headers, asserted)):
        return verdict
    if error := plain_error(case.statement, asserted):
        return Support("unsupported", error)
    return Support("unclear", noticed(case.statement, asserted))
