"""Whether the quote asserts the statement's predicate of the statement's subject. English only."""

from collections.abc import Iterator

from engine.support.faults import unclear
from engine.support.grammar.endings import is_adverb, is_participle, is_verb
from engine.support.grammar.phrases import BEING, phrase_of, spelled_out
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.support.rules.arguments import argument_faults
from engine.text.evidence import Support

HAVING = ("has", "have", "had")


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
    if not rest:
        return
    verb, doer = match.pairs[rest[0]], match.pairs[subject[-1]]
    if lost := lost_head(rest, match):
        yield unclear(f"the statement drops “{lost.text}”")
    if rest[0].key in match.words.groups["doers"] and rest[0].key != verb.key:
        return  # Its kinship was found by who does what.
    if rest[0].text.endswith("ed") and rest[0].key == verb.key and not is_participle(verb) and is_noun(verb, match):
        yield unclear(f"the quote says “{verb.text}”, not “{rest[0].text}”")
    if has_article(rest[0], match.part.sentence, "the") and has_article(verb, match.sentence, "a", "an"):
        yield unclear(f"the quote does not say that it is the only “{verb.text}”")
    if many := next((word for word in rest if is_multiplied(word, doer, match)), None):
        yield unclear(f"the quote has one “{match.pairs[many].text}”")
    yield from argument_faults(rest, doer, match)
    if is_aside(doer, verb, match):
        yield unclear(f"the quote has “{spelled_out(doer, match.sentence)}” only in brackets")
    if verb.at < doer.at:
        if not is_inverted(rest[0], verb, doer, match):
            yield unclear(f"the quote does not say “{rest[0].text}” of “{spelled_out(doer, match.sentence)}”")
        return
    if rest[0].auxiliary in BEING and verb.auxiliary in HAVING and not is_participle(verb) and verb.role == "in":
        yield unclear(f"the quote says “{verb.auxiliary}”, not “{rest[0].auxiliary}”")
    if is_means(verb, doer, match):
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


def has_article(word: Token, sentence: ParsedSentence, *articles: str) -> bool:
    first = phrase_of(word, sentence)[0]
    return first.lead == "article" and any(f" {article} {first.text}" in sentence.text for article in articles)


def is_multiplied(word: Token, doer: Token, match: Match) -> bool:
    """ "Acme owns a factory" is not "Acme owns factories"."""
    quoted = match.pairs[word]
    plural = word.key == quoted.key and word.text.endswith("s") and not quoted.text.endswith("s") and not word.name
    # "A writer takes a lock" is a rule, and does mean that writers take locks.
    if not plural or not doer.text[0].isupper() or doer.text.endswith("s"):
        return False
    return quoted is phrase_of(quoted, match.sentence)[-1] and has_article(quoted, match.sentence, "a", "an")


def is_inverted(said: Token, verb: Token, doer: Token, match: Match) -> bool:
    """The quote has the predicate before the subject, and still says the one of the other."""
    sentence = match.sentence
    own, theirs = phrase_of(doer, sentence), phrase_of(verb, sentence)
    if verb in own:  # "The singer Kay Dane", but not "Critics praise Kay Dane".
        acting = any(map(is_verb, own[: own.index(doer)])) or verb.text.endswith("s")
        return not (acting and doer.name and said.auxiliary in BEING and not is_participle(said))
    between = [word for word in sentence.words[verb.at + 1 : own[0].at] if is_left_out(word, match)]
    if verb.segment == 0 and is_participle(verb) and not verb.lead and verb.at == 0 and not doer.role:
        return all(word.role or word.name or word.value for word in between)  # "Born in Lyon, Dane".
    if said.auxiliary in BEING and not is_participle(said):
        if said.role:  # "In Zandor, Norvale is".
            return bool(verb.role) and not doer.role and not between
        # "Her album, Tides" and "The capital is Norvale".
        apposed = sentence.openers[doer.segment] in (",", "(") and doer.segment == verb.segment + 1
        apposed = apposed and all(word in own for word in sentence.words if word.segment == doer.segment)
        equated = doer.auxiliary in BEING and not verb.auxiliary and not verb.role
        return not doer.role and (apposed or equated) and all(word in theirs or word.role == "of" for word in between)
    if doer.auxiliary not in ("", verb.auxiliary) or (
        said.auxiliary in BEING and own[0].at != verb.at + 1 and doer.segment != verb.segment
    ):
        return False
    # Other items of its list may come first, or a second verb: "written and directed by Lind and Berg".
    twin = match.beside(verb, 1)
    twin = twin if twin and twin.segment != verb.segment and is_participle(verb) and is_participle(twin) else None
    return all(word.name or word.value or word is twin or word in theirs or word.role == "in" for word in between)


def is_aside(doer: Token, verb: Token, match: Match) -> bool:
    """Lyon is no writer in "Lind (born in 1954, Lyon) is a writer". What opens the bracket may be another name."""
    openers = match.sentence.openers
    closed = ")" in (openers[segment] for segment in range(doer.segment + 1, verb.segment + 1))
    opened = "(" in (openers[segment] for segment in range(doer.segment + 1, verb.segment + 1))
    first = phrase_of(doer, match.sentence)[0]
    opens = openers[doer.segment] == "(" and not (
        first.at and match.sentence.words[first.at - 1].segment == doer.segment
    )
    return closed and not opened and not opens


def is_noun(word: Token, match: Match) -> bool:
    """ "A 2011 film" was not "filmed in 2011"."""
    return word.auxiliary in BEING and not word.role and phrase_of(word, match.sentence)[0].lead == "article"


def lost_head(predicate: list[Token], match: Match) -> Token | None:
    """ "A bank regulator" is no bank, though "a comedy film" is a comedy."""
    said = phrase_of(predicate[0], match.part.sentence)
    if said[0].lead != "article" or said[0].auxiliary not in BEING or said[0].role or said[-1] not in match.pairs:
        return None
    head = phrase_of(match.pairs[said[-1]], match.sentence)[-1]
    plain = is_left_out(head, match) and not head.name and not head.value and not is_verb(head)
    return head if plain and head.key not in match.words.groups["works"] else None


def is_means(verb: Token, doer: Token, match: Match) -> bool:
    """Who "isolates writers by locking the file", or "uses locks to serialize writes", does both."""
    words = match.sentence.words[doer.at + 1 : verb.at]
    if not words or verb.clause != doer.clause or verb.under is not doer.under or head_of(doer, verb, match):
        return False
    if any(word.role != "with" for word, other in match.pairs.items() if other in words):
        return False
    using = words[0].key == "use" and verb.role == "to" and verb.lead == "role"
    direct = all(word.segment == doer.segment and not word.auxiliary for word in words)
    # Any denial or hedge of the first verb reaches the second too.
    return direct and is_verb(words[0]) and not any(map(is_verb, words[1:-1])) and (verb.means or using)


def is_left_out(word: Token, match: Match) -> bool:
    return word not in match.used and not is_adverb(word) and word.key not in match.words.groups["light"]


def embedding(word: Token, match: Match) -> Token | None:
    """The word that a clause hangs on, unless it is one that vouches for the clause, as "showed that" does."""
    frame = word.under
    if frame and word.role == "by" and (first := match.beside(frame, 1)) and first.lead == "auxiliary":
        return None  # "A band that was formed by Moss".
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
