"""Words of one quoted sentence that are all there, but are not said of each other."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from engine.support.faults import unclear
from engine.support.figures.figure import Figure
from engine.support.grammar.endings import is_adverb, is_verb
from engine.support.grammar.phrases import continues, listed_role, spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support


def splice_faults(match: Match) -> Iterator[Support]:
    sentence = match.sentence
    every = (list(words) for _, words in groupby(sentence.words, key=lambda word: word.segment))
    touched = [words for words in every if not match.used.isdisjoint(words)]
    if sentence.row:
        yield from cell_faults(match, touched)
        return
    if "respectively" in sentence.text and "respectively" not in match.part.sentence.text:
        yield unclear("the quote pairs its items with “respectively”")
    yield from mixed_names(match)
    yield from alternatives(match)
    yield from false_lists(match)
    yield from borrowed_complements(match)
    yield from strayed_modifiers(match)
    for words in touched[1:]:
        if other := other_subject(match, words, touched[0]):
            yield unclear(f"the quote says that of “{spelled_out(other, sentence)}”")


def borrowed_complements(match: Match) -> Iterator[Support]:
    """The 1990 of "Lind, who founded Acme, retired in 1990" belongs to "retired"."""
    for earlier, quoted in pairwise(match.pairs.values()):
        before = [word for word in match.sentence.words[: quoted.at] if word.segment == quoted.segment]
        if earlier.segment != quoted.segment and match.used.isdisjoint(before) and any(map(is_verb, before[:1])):
            yield unclear(f"“{quoted.text}” belongs to “{before[0].text}” in the quote")


def alternatives(match: Match) -> Iterator[Support]:
    """ "Deleted or renamed" is neither "deleted" nor "deleted and renamed"."""
    said = "or" in match.part.sentence.openers.values()
    denied = any(cue.kind == "negation" or cue.key == "can" for cue in match.part.cues)
    for before, after in pairwise(match.sentence.words):
        opener = match.sentence.openers[after.segment] if after.segment != before.segment else ""
        priced = any(word.value for word in match.used)  # "$40 a month or $400 a year": both hold.
        if opener == "or" and not said and not denied and not priced and {before, after} & match.used:
            yield unclear(f"the quote says “{before.text} or {after.text}”")


def false_lists(match: Match) -> Iterator[Support]:
    """ "Acme and Borg opened a plant" is not "Acme opened a plant for Borg"."""
    for first, second in pairwise(match.pairs):
        joined = first.segment != second.segment and match.part.sentence.openers[second.segment] in ("and", "or")
        if joined and first.clause == second.clause and second.name and match.sentence.language == "en":
            ours = {listed_role(word, match.part.sentence) for word in (first, second)}
            theirs = {listed_role(match.pairs[word], match.sentence) for word in (first, second)}
            if len(ours) < len(theirs):
                yield unclear(f"the quote does not list “{second.text}” with “{first.text}”")


def mixed_names(match: Match) -> Iterator[Support]:
    """ "Anna Berg" is neither "Anna Lind" nor "Sara Berg"."""
    for first, last in pairwise(match.pairs):
        if first.name and last.name and last.at == first.at + 1 and continues(first, last):
            start, end = sorted(match.pairs[word].at for word in (first, last))
            if not all(word.text[0].isupper() for word in match.sentence.words[start:end]):
                yield unclear(f"“{first.text} {last.text}” is not one name in the quote")


def strayed_modifiers(match: Match) -> Iterator[Support]:
    """ "The stolen car hit a van" is not "The car hit a stolen van"."""
    for word, head in pairwise(match.part.words) if match.sentence.language == "en" else ():
        if word in match.pairs and head in match.pairs and describes(word, head, match):
            phrase = [match.pairs[word]]
            while (following := match.beside(phrase[-1], 1)) and continues(phrase[-1], following):
                phrase.append(following)
            if len(phrase) > 1 and match.pairs[head] not in phrase:
                yield unclear(f"“{word.text}” belongs to “{phrase[1].text}” in the quote")


def describes(word: Token, head: Token, match: Match) -> bool:
    """As an adjective or a count does the word after it."""
    if not continues(word, head) or word.name or head.value:
        return False
    if isinstance(word.value, Figure) and not word.value.label and not word.value.year:
        return not head.text.endswith("ed")
    acts = is_verb(word) and word is not match.part.words[0] and word.lead != "article"
    return not (acts or is_verb(head) or is_adverb(word))


def cell_faults(match: Match, touched: list[list[Token]]) -> Iterator[Support]:
    for words in touched:
        colon = next((at for at, word in enumerate(words) if word.lead == ":"), 0)
        header, value = words[:colon], words[colon:]
        if match.used.isdisjoint(value):
            yield unclear(f"the cell says “{' '.join(word.text for word in value)}”")
        elif header and words is not touched[0] and match.used.isdisjoint(header) and not is_blank(header, match):
            yield unclear(f"the quote gives “{value[0].text}” under “{' '.join(word.text for word in header)}”")


def is_blank(header: list[Token], match: Match) -> bool:
    return all(word.key in match.words.groups["blank"] for word in header)


def other_subject(match: Match, words: list[Token], earliest: list[Token]) -> Token | None:
    """The subject of a later clause, when the statement joins that clause to an earlier one."""
    said = {word.key for word in match.part.words}
    new_clause = words[0].clause != earliest[0].clause
    if match.sentence.language == "ja":
        return next((word for word in words if word.role == "subject" and word.key not in said and new_clause), None)
    if (
        words[0].lead in ("auxiliary", "pronoun")
        or words[0].role
        or match.sentence.openers[words[0].segment] == "relative"
    ):
        return None
    if words[0] in match.used:
        subject = {match.pairs.get(word) for word in match.part.subject}
        borrowed = any(word in match.used and word not in subject for word in earliest) and not earliest[0].role
        opens = not (before := match.beside(words[0], -1)) or before.clause != words[0].clause
        return earliest[0] if new_clause and opens and words[0] in subject and borrowed else None
    counted = match.sentence.openers[words[0].segment] == "and" and any(word.value for word in words)
    return (
        words[0]
        if (new_clause or counted) and words[0].key not in said and not is_verb(words[0]) and not is_adverb(words[0])
        else None
    )
