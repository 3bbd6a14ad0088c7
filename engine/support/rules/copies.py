"""A sentence with exactly the words of a quoted one. It is no paraphrase, so any difference in it is certain."""

from engine.support.faults import unsupported
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.matching.quotes import Quoted
from engine.support.rules.certainty import DOUBTS, FREQUENCIES, SHARES
from engine.text.evidence import Support

MOST_ORIGINALS = 3


def originals(sentence: ParsedSentence, source: Quoted) -> list[ParsedSentence]:
    if sentence.words and sentence.words[-1] not in source.quote:
        return []
    closest = source.quote.closest(sentence.words, MOST_ORIGINALS) if sentence.words else []
    return [other for other in closest if not other.too_long and words(other) == words(sentence)]


def words(sentence: ParsedSentence) -> list[object]:
    return [word.value or word.key for word in sentence.words]


def is_faithful(copy: ParsedSentence, original: ParsedSentence) -> bool:
    """The small words agree as well."""

    def outline(each: ParsedSentence) -> list[object]:
        places = [(word.text.lower(), word.role, word.lead, word.auxiliary) for word in each.words]
        cues = [(cue.text.lower(), cue.at) for cue in each.cues]
        return [places, cues, each.openers, each.people, "?" in each.text, each.text.count(" the ")]

    return outline(copy) == outline(original)


def copy_fault(copy: ParsedSentence, original: ParsedSentence) -> Support | None:
    """One negation put in or taken out, or one hedge taken out."""
    added, dropped = surplus(copy, original), surplus(original, copy)
    if [cue.key for cue in added] == ["plain"] and not dropped:
        return unsupported(f"the statement says “{added[0].text}” and the quote does not")
    if [cue.key for cue in dropped] == ["plain"] and not added:
        return unsupported(f"the quote says “{dropped[0].text}” and the statement does not")
    hedge = len(dropped) == 1 and dropped[0].key in (*DOUBTS, *FREQUENCIES, *SHARES) and dropped[0].key != "many"
    if hedge and all(cue.key in ("will", "always", "all", "sure") for cue in added):
        return unsupported(f"the statement drops “{dropped[0].text}”")
    return None


def surplus(sentence: ParsedSentence, other: ParsedSentence) -> list[Token]:
    """The cues of `sentence` that have no like in `other`. One that has only moved is not among them."""
    spare = list(other.cues)
    unmatched = list(sentence.cues)
    for same_place in (True, False):
        for cue in tuple(unmatched):
            if like := next((o for o in spare if o.key == cue.key and (o.at == cue.at or not same_place)), None):
                spare.remove(like)
                unmatched.remove(cue)
    return unmatched
