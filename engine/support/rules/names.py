"""Names: one that is merely absent is for a judge, one that takes another's place is a fault."""

import re
from collections.abc import Iterator, Sequence

from engine.support.faults import disagreement, unclear, unsupported
from engine.support.figures.numerals import DIGIT
from engine.support.grammar.phrases import spelled_out
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import lexicon
from engine.support.matching.match import Match
from engine.support.matching.quotes import Quoted, sentences_of, stock
from engine.text.evidence import Support
from engine.text.words import fold

LONGEST_ACRONYM = 4  # A translator may bring these in: DB, OS, API.
LONGEST_ENDING = 4  # That makes an adjective of a name.


def may_be_name(word: Token) -> bool:
    """For a word that has its capital from standing first: it is no plural, abstract noun or listed word."""
    known = lexicon("en")
    listed = word.key in known.groups["common"] or word.key in known.opposed
    inflected = re.search("[^sui]s$|ed$", word.text) or word.text.endswith(tuple(known.groups["endings"]))
    return word.text.istitle() and word.text.isascii() and not listed and not inflected


def looks_named(word: Token) -> bool:
    return not word.value and (word.name or word.text[0].isupper())


def name_faults(match: Match) -> Iterator[Support]:
    for word in filter(looks_named, match.missing) if match.sentence.language != "other" else ():
        for rival in match.in_place_of(word):
            if looks_named(rival) and rival.role == word.role:
                ours, theirs = spelled_out(word, match.part.sentence), spelled_out(rival, match.sentence)
                alone = all(other.name or other is word for other in match.foreign)
                distinct = (word.name or rival.name) and not match.sentence.row and not could_be_one_name(ours, theirs)
                known = word in match.source.quote or word in match.source.frame
                yield disagreement(f"the quote has “{theirs}”, not “{ours}”", certain=alone and distinct and not known)


def could_be_one_name(one: str, other: str) -> bool:
    """As an acronym, a short form or an adjective: WAL, Tim for Timothy, Italian for Italy."""
    ours, theirs = fold(one).split(), fold(other).split()
    rests = (" ".join(word for word in name if word not in rest) for name, rest in ((ours, theirs), (theirs, ours)))
    short, long = sorted(rests, key=len)
    if not short or DIGIT.search(short + long):
        return not short
    letters, root = iter(long), short[: max(LONGEST_ACRONYM, len(short) - 2)]
    abbreviates = len(short) <= LONGEST_ACRONYM and short[0] == long[0] and all(letter in letters for letter in short)
    derives = long.startswith(short) or (long.startswith(root) and len(long) - len(root) <= LONGEST_ENDING)
    return abbreviates or derives or short in "".join(word[0] for word in long.split())


def translated_name_faults(sentence: ParsedSentence, sources: Sequence[Quoted]) -> Iterator[Support]:
    """Latin names survive translation into Japanese or Chinese."""
    absent = [word for word in sentence.words if word.name and not any(word in source for source in sources)]
    if not absent:
        return
    own = stock((sentence,))
    quoted = sentences_of([source.quote for source in sources])
    # A row's headers have capitals and are no names.
    names = [word for each in quoted for word in each.words if word.name and not (each.row and word.text.istitle())]
    rivals = [name for name in names if name not in own and (not name.text.isupper() or DIGIT.search(name.text))]
    for word in absent:
        distinct = word.text.isascii() and (len(word.text) > LONGEST_ACRONYM or DIGIT.search(word.text))
        alias = any(could_be_one_name(word.text, name.text) for name in names)
        if rivals and distinct and not alias and sentence.language in ("ja", "zh"):
            yield unsupported(f"the quote has “{rivals[0].text}”, not “{word.text}”")
        yield unclear(f"“{word.text}” is not in the quote")
