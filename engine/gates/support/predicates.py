"""Whether the quote asserts the statement's predicate of the statement's subject. English only."""

from collections.abc import Iterator

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.clauses import is_adverb, is_verb
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import unclear


def predicate_faults(match: Match) -> Iterator[Support]:
    if match.sentence.language != "en" or match.sentence.row or not match.pairs:
        return
    said, quoted = match.part.sentence.people, match.sentence.people
    if said and quoted and not said & quoted:
        yield unclear(f"the quote says “{min(quoted)}”, not “{min(said)}”")
    subject = [word for word in match.part.subject if word in match.pairs and not word.role]
    rest = [word for word in match.pairs if word not in match.part.subject and subject and word.at > subject[-1].at]
    if frame := embedding(match.pairs[subject[0] if subject else next(iter(match.pairs))], match):
        yield unclear(f"the quote has it under “{frame.text} that”")
    if not rest or (verb := match.pairs[rest[0]]).at < (doer := match.pairs[subject[-1]]).at:
        return
    between = [word for word in match.sentence.words[doer.at + 1 : verb.at] if is_left_out(word, match)]
    if other := head_of(doer, verb, match) or nearer_subject(doer, verb, rest[0], between):
        yield unclear(f"the quote says that of “{spelled_out(other, match.sentence)}”")
    # "Is awaiting approval", "was cut by $5". After "is a", more words only describe.
    between = [word for word in between if word.auxiliary and word.segment == verb.segment]
    if between and between[0].lead == "auxiliary" and not between[0].name and not between[0].value:
        yield unclear(f"the statement drops “{between[0].text}”")
    if rest[0].auxiliary in ("is", "are") and verb.auxiliary in ("was", "were"):
        yield unclear(f"the quote says “{verb.auxiliary}”, not “{rest[0].auxiliary}”")


def is_left_out(word: Token, match: Match) -> bool:
    return word not in match.used and not is_adverb(word) and word.key not in match.words.groups["light"]


def embedding(word: Token, match: Match) -> Token | None:
    """The word that a clause hangs on, unless it is one that vouches for the clause, as "showed that" does."""
    frame = word.under
    return frame if frame and frame not in match.used and frame.key not in match.words.groups["vouching"] else None


def head_of(doer: Token, verb: Token, match: Match) -> Token | None:
    """ "The head of Acme resigned", "Berg, who debated Lind, won"."""
    words = match.sentence.words[: doer.at]
    before = [word for word in words if word.segment == doer.segment and word not in match.used]
    if not before:
        return None
    governed = doer.role not in ("", "by") and not before[0].role
    # "Suppose the data is encrypted": the clause hangs on a word, without a "that".
    start = match.sentence.words[before[-1].at + 1]
    hangs = start.lead == "article" and not start.under and not before[-1].role and not is_adverb(before[-1])
    return before[0] if governed or hangs or (verb.segment != doer.segment and any(map(is_verb, before))) else None


def nearer_subject(doer: Token, verb: Token, said: Token, between: list[Token]) -> Token | None:
    """ "Alice's brother founded it", "Revenue growth was 8%", "Acme sued a bank"."""
    for word in between:
        stray = not word.auxiliary and word.role in ("", doer.role) and not word.value
        surname = word.name and word.at == doer.at + 1 and word.segment == doer.segment and not word.lead
        if stray and word.segment in (doer.segment, verb.segment) and not (surname and doer.role != "of"):
            # "Acme makes tools and sells them" has one subject for two verbs.
            second = is_verb(verb) or is_verb(said) or verb.clause != word.clause
            return None if is_verb(word) and verb.segment != word.segment and second else word
    return None
