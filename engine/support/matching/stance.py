"""What in a quoted sentence points against a statement: its negations, and the opposites of its words."""

from engine.support.grammar.scope import negations, scope
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match

DENYING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
SHORTEST_ROOT = 4


def quoted_negations(match: Match) -> list[Token]:
    cues = negations(match.sentence.cues)
    if match.sentence.row:  # "SSO: not yet" denies its header.
        return [cue for cue in cues if any(word.clause == cue.clause for word in match.used)]
    return [cue for cue in cues if not match.used.isdisjoint(scope(cue, match.sentence))]


def are_opposed(match: Match, word: Token, other: Token) -> bool:
    if other.key in match.words.opposed.get(word.key, ()):
        return True
    if word.text[-3:] != other.text[-3:]:
        return False
    short, long = sorted((word.text.lower(), other.text.lower()), key=len)
    return len(short) >= SHORTEST_ROOT and long.endswith(short) and long[: -len(short)] in DENYING_PREFIXES


def opposites(match: Match) -> list[tuple[Token, Token]]:
    """Words of the statement whose opposite stands in the clause that it was taken from."""
    clauses = {word.clause for word in match.used}
    spare = [other for other in match.sentence.words if other not in match.used and other.clause in clauses]
    strays = [*match.missing, *(word for word in match.pairs if is_displaced(match, word))]
    return [(word, other) for word in strays if not word.name for other in spare if are_opposed(match, word, other)]


def is_displaced(match: Match, word: Token) -> bool:
    """The quote has the word, but its opposite in this place. In "reads and writes" each has its own."""
    if word.key not in match.words.opposed:
        return False
    quoted = match.pairs[word]
    before, after = (match.beside(quoted, side) for side in (-1, 1))
    listed = any(other and are_opposed(match, word, other) for other in (before, after))
    own_clause = before and before.segment != quoted.segment and after in match.used
    return not listed and not own_clause and any(are_opposed(match, word, other) for other in match.in_place_of(word))
