"""Whether quotes support a statement, by rule. docs/support.md says what the rules are.

`figures` and `grammar` read a text, `matching` lays a statement beside a quoted sentence, and `rules` finds the faults.
"""

from engine.support.cells import cell_fault, header_fault
from engine.support.contradiction import clash
from engine.support.facts import new_facts
from engine.support.faults import unsupported
from engine.support.grammar.sentences import words_of
from engine.support.inference import inference_fault
from engine.support.matching.quotes import quoted
from engine.support.rules.topic import is_off_topic
from engine.support.statement import statement_fault
from engine.support.verbatim import is_verbatim
from engine.text.evidence import Case, Support

__all__ = ["adds_no_word", "check_support", "clash", "new_facts"]


def adds_no_word(case: Case) -> bool:
    """Every word and figure of the statement is somewhere in its evidence."""
    sources = [quoted(each) for each in case.evidence]
    return all(any(word in source for source in sources) for word in words_of(case.statement))


def check_support(case: Case) -> Support:
    # An inference may also rest on what has no quote, such as the words of the brief.
    evidence = [each for each in case.evidence if each.quote.strip() or case.inference]
    if not evidence:
        return unsupported("there is no quote")
    if copied := [each for each in evidence if is_verbatim(case.statement, each.quote)]:
        in_table = case.headers and not case.inference
        fault = header_fault(case.headers, [quoted(each) for each in copied]) if in_table else None
        return fault or Support("supported", "it is the quote, word for word")
    sources = [quoted(each) for each in evidence]
    if case.inference:
        return inference_fault(case.statement, sources) or Support("supported", "it adds nothing to its premises")
    fault = (
        cell_fault(case.statement, case.headers, sources) if case.headers else statement_fault(case.statement, sources)
    )
    if fault and fault.verdict == "unclear" and is_off_topic(case.statement, case.headers, sources):
        return unsupported("the quote is about something else")
    return fault or Support("supported", "the quote has its words, figures and names")
