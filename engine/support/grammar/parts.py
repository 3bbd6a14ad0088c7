"""A statement cut into the parts that are checked one by one."""

from dataclasses import dataclass
from itertools import groupby, takewhile

from engine.support.grammar.endings import is_verb
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token

LONGEST_SUBJECT = 4
SHORTEST_PART = 2  # Words. A shorter clause stays with its neighbour.


@dataclass(frozen=True, slots=True)
class ClausePart:
    words: tuple[Token, ...]
    cues: tuple[Token, ...]
    subject: tuple[Token, ...]
    sentence: ParsedSentence


def parts_of(sentence: ParsedSentence) -> list[ClausePart]:
    """A clause that leaves out its subject gets that of the one before, so that no other can slip in."""
    groups: list[list[Token]] = []
    for _, clause in groupby(sentence.words, key=lambda word: word.clause):
        if groups and len(groups[-1]) < SHORTEST_PART and not sentence.row:
            groups[-1] += clause
        else:
            groups.append(list(clause))
    cues = {clause: list(found) for clause, found in groupby(sentence.cues, key=lambda cue: cue.clause)}
    setting = opening_phrase(groups[0], sentence) if groups else []
    parts: list[ClausePart] = []
    for number, words in enumerate(groups):
        last = groups[number + 1][0].clause if number + 1 < len(groups) else max([words[-1].clause, *cues]) + 1
        own = [cue for clause in range(words[0].clause if number else 0, last) for cue in cues.get(clause, ())]
        if not parts:
            subject = words[:LONGEST_SUBJECT] if sentence.row else subject_of(words[len(setting) :], sentence)
        elif has_subject(words, sentence):
            subject, words = subject_of(words, sentence), setting + words
        else:
            subject = list(parts[-1].subject)
            words = setting + subject + words
        parts.append(ClausePart(tuple(words), tuple(own), tuple(subject), sentence))
    return parts


def opening_phrase(words: list[Token], sentence: ParsedSentence) -> list[Token]:
    """As "In WAL mode," which holds for every clause after it."""
    first = list(takewhile(lambda word: word.segment == words[0].segment, words))
    fronted = words[0].role and len(first) < len(words) and sentence.language != "ja"
    return (
        first
        if fronted and len(first) <= LONGEST_SUBJECT and sentence.openers[words[len(first)].segment] == ","
        else []
    )


def subject_of(words: list[Token], sentence: ParsedSentence) -> list[Token]:
    if sentence.language == "ja":
        ends = [at for at, word in enumerate(words[: 3 * LONGEST_SUBJECT]) if word.role == "subject"]
        return [words[at] for at in ends if at - ends[0] == ends.index(at)]
    if sentence.language == "zh":
        return words[:1] if words[0].name else words[:2]
    if words[0].lead in ("pronoun", "auxiliary"):
        return []
    subject = words[:1]
    for word in words[1:LONGEST_SUBJECT]:
        after_name = subject[-1].name and not word.name and word.kind == "word" and subject[-1].role != "of"
        if (
            word.lead == "auxiliary"
            or word.auxiliary != words[0].auxiliary
            or (is_verb(word) and not comes_before_verb(word, sentence))
            or word.segment != words[0].segment
            or (after_name and word is words[-1])
        ):
            break
        subject.append(word)
    return subject if len(subject) < len(words) else subject[:1]


def comes_before_verb(word: Token, sentence: ParsedSentence) -> bool:
    """Then a word that ends in "s" is a plural: "database systems can"."""
    following = sentence.words[word.at + 1 : word.at + 2]
    modal = any(cue.at == word.at + 1 and cue.segment == word.segment and is_verb(cue) for cue in sentence.cues)
    return word.text.endswith("s") and (
        modal or any(o.lead == "auxiliary" and o.segment == word.segment for o in following)
    )


def has_subject(words: list[Token], sentence: ParsedSentence) -> bool:
    first = words[0]
    if sentence.row or sentence.openers[first.segment] == "relative":
        return not sentence.row
    if sentence.language == "ja":
        return any(word.role == "subject" for word in words)
    if first.lead in ("pronoun", "auxiliary") or first.role not in ("", "of"):
        return False
    verb_follows = any(word.lead == "auxiliary" for word in words[1:LONGEST_SUBJECT]) or (
        not is_verb(first) and any(map(is_verb, words[1:2])) and len(words) > 2
    )
    return first.name or (first.lead == "article" and len(words) > 2) or verb_follows
