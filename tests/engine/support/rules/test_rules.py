"""Each rule alone. In the whole check, one rule often hides that another has stopped working."""

import pytest

from engine.support.grammar.parts import parts_of
from engine.support.grammar.sentences import read
from engine.support.matching.quotes import quoted
from engine.support.rules.binding import binding_faults
from engine.support.rules.certainty import certainty_faults
from engine.support.rules.coverage import coverage_faults
from engine.support.rules.direction import direction_faults
from engine.support.rules.generics import generic_faults
from engine.support.rules.names import name_faults
from engine.support.rules.negation import negation_faults
from engine.support.rules.omissions import omission_faults
from engine.support.rules.predicates import predicate_faults
from engine.support.rules.quantities import paired_figure_faults
from engine.support.rules.roles import role_faults
from engine.support.rules.splices import splice_faults
from engine.support.statement import matches
from engine.text.evidence import Evidence

# A rule, a quote, a statement that it lets by, and one that it stops.
RULES = [
    (binding_faults, "Acme costs $40 and Borg costs $25.", "Borg costs $25.", "Borg costs $40."),
    (certainty_faults, "The drug may work.", "The drug might work.", "The drug works."),
    (coverage_faults, "Acme bought a mill.", "Acme purchased a mill.", "Acme painted a mill."),
    (direction_faults, "Sales fell.", "Sales declined.", "Sales rose."),
    (generic_faults, "Unlogged tables are lost at once.", "Unlogged tables are lost.", "Tables are lost."),
    (name_faults, "The firm sued Borg.", "The company sued Borg.", "The firm sued Cygnus."),
    (negation_faults, "The server needs no port.", "The server does not need a port.", "The server needs a port."),
    (omission_faults, "Kay is the new vice president.", "Kay is the vice president.", "Kay is the president."),
    (paired_figure_faults, "The ratio is now 3:1.", "The ratio is 3:1.", "The ratio is 1:3."),
    (predicate_faults, "The head of Acme resigned today.", "The head of Acme resigned.", "Acme resigned."),
    (role_faults, "Acme sued Borg.", "Borg was sued by Acme.", "Borg sued Acme."),
    (splice_faults, "The stolen car hit a van.", "The car hit a van.", "The car hit a stolen van."),
]


@pytest.mark.parametrize(("rule", "quote", "true", "false"), RULES, ids=[rule.__name__ for rule, *_ in RULES])
def test_a_rule_stops_its_fault_and_lets_a_paraphrase_by(rule, quote, true, false):
    def is_stopped(statement):
        return any(rule(matches(parts_of(read(statement)[0])[0], [quoted(Evidence(quote))])[0]))

    assert (is_stopped(true), is_stopped(false)) == (False, True)
