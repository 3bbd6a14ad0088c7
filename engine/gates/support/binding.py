"""Whether figures and names belong to the same things in statement and quote."""

from collections.abc import Iterator
from itertools import combinations, groupby

from engine.gates.evidence import Support
from engine.gates.support.alignment import Match, spelled_out
from engine.gates.support.amounts import comparable
from engine.gates.support.clauses import is_verb
from engine.gates.support.tokens import Token
from engine.gates.support.verdicts import disagreement, unclear

POINTED_ROLES = ("from", "to", "by", "than")


def binding_faults(match: Match) -> Iterator[Support]:
    yield from exchanges(match)
    yield from misplaced(match)
    yield from splices(match)
    yield from lost_heads(match)


def exchanges(match: Match) -> Iterator[Support]:
    """Two words that have changed places: buyer and bought, start and end."""
    pairs = [(word, other) for word, other in match.pairs.items() if not word.glued]
    passive = ["by" in {word.role for word in side if not word.value} for side in (match.pairs, match.used)]
    exact = not match.foreign
    for (first, (a, qa)), (last, (b, qb)) in combinations(enumerate(pairs), 2):
        if a.key == b.key or qa is qb:
            continue
        alike = (is_named(a, qa) and is_named(b, qb)) or bool(a.value and b.value and comparable(a.value, b.value))
        crossed = qa.at > qb.at
        pivot = [q for word, q in pairs[first + 1 : last] if min(qa.at, qb.at) < q.at < max(qa.at, qb.at)]
        if a.role != b.role:
            swapped = (a.role, b.role) == (qb.role, qa.role) and (crossed or match.sentence.language == "ja")
            swapped = swapped and (alike or "of" not in (a.role, b.role) or bool(pivot))
        else:
            plain = qa.role == qb.role == a.role and qa.clause == qb.clause and a.segment == b.segment
            swapped = plain and crossed and bool(pivot) and passive[0] == passive[1]
        if passive[0] != passive[1] and not crossed and not b.value and not match.sentence.row:
            swapped = swapped or (bool(pivot) and {b.role, qb.role} == {"", "by"} and a.role == qa.role == "" and not is_verb(b) and first == 0)
        if swapped:
            reason = f"“{spelled_out(a, match.part.sentence)}” and “{spelled_out(b, match.part.sentence)}” are the other way round in the quote"
            simple = len(pairs) <= 4 and last - first == 2 and not a.role
            yield disagreement(reason, certain=exact and (alike or simple or {a.role, b.role} == {"subject", "object"}))
    for word, other in match.pairs.items():
        roles = {word.role, other.role}
        if (word.value or word.name) and len(roles) == 2 and roles <= set(POINTED_ROLES):
            yield disagreement(f"the quote has “{other.role} {other.text}”, not “{word.role} {word.text}”", certain=exact and bool(word.value) and "than" not in roles)
        elif len(roles) == 2 and ("than" in roles or (word.value and roles in ({"to", ""}, {"from", ""}, {"from", "in"}, {"to", "in"}, {"by", "in"}) and match.sentence.language != "ja")):
            yield unclear(f"“{word.text}” has another role in the quote")


def is_named(word: Token, other: Token) -> bool:
    return word.name or other.name


def are_rivals(word: Token, other: Token) -> bool:
    if word.value or other.value:
        return bool(word.value and other.value and comparable(word.value, other.value))
    return other.text[0].isupper() and (other.name or other.at == 0) and word.text[0].isupper()


def misplaced(match: Match) -> Iterator[Support]:
    """A figure or name that the quote has, but for something else."""
    for word, quoted in match.pairs.items():
        if not (word.value or is_named(word, quoted)):
            continue
        for side in (-1, 1):
            neighbour = match.neighbour(word, side)
            if neighbour not in match.pairs or not (rival := match.beside(anchor := match.pairs[neighbour], -side)):
                continue
            if rival is quoted or rival.key == quoted.key or rival.segment != anchor.segment or not are_rivals(quoted, rival):
                continue
            own = match.beside(quoted, side)
            listed = not own or own.segment != quoted.segment  # "$40 and $400" share the words before them.
            same_name = not word.value and rival.segment == quoted.segment and abs(rival.at - quoted.at) <= 2 and rival.role == quoted.role
            if listed or same_name or (own and own.key == anchor.key) or (rival.role != word.role and quoted.role == word.role):
                continue
            if rival in match.used and rival.segment == quoted.segment:
                continue
            reason = f"the quote has “{rival.text}” with “{spelled_out(anchor, match.sentence)}”, not “{word.text}”"
            yield disagreement(reason, certain=bool(word.value) and not match.foreign and rival.role == quoted.role)


def splices(match: Match) -> Iterator[Support]:
    """Words taken from two clauses that are about different things."""
    sentence = match.sentence
    segments = {segment: list(words) for segment, words in groupby(sentence.words, key=lambda word: word.segment)}
    touched = sorted({word.segment for word in match.used})
    said = {word.key for word in match.part.words}
    for segment in touched[1:]:
        words, opener = segments[segment], sentence.openers[segment]
        first = next(word for word in words if word in match.used)
        skipped = [word for word in words[: first.at - words[0].at] if word.key not in said]
        new_clause = first.clause != segments[touched[0]][0].clause
        if sentence.row:
            if (first.value or first.lead == ":") and skipped and len(skipped) == first.at - words[0].at:
                yield unclear(f"the quote gives “{first.text}” under “{' '.join(word.text for word in skipped)}”")
        elif sentence.language == "ja":
            if stranger := next((word for word in words if word.role == "subject" and word.key not in said and new_clause), None):
                yield unclear(f"the quote says that of “{spelled_out(stranger, sentence)}”")
        elif skipped and (new_clause or (opener == "and" and any(word.value for word in words))) and words[0].lead not in ("auxiliary", "pronoun") and (not is_verb(words[0]) or len(skipped) < first.at - words[0].at):
            yield unclear(f"the quote says that of “{spelled_out(skipped[0], sentence)}”")
    for word, quoted in match.pairs.items():
        if word.value and (rival := figure_of_the_rest(match, word, quoted, segments)):
            yield disagreement(f"the quote has “{rival.text}” for that, not “{word.text}”", certain=not match.foreign)
    if "respectively" in sentence.text and "respectively" not in match.part.sentence.text:
        yield unclear("the quote pairs its items with “respectively”")
    if sentence.row:
        for segment in touched:
            words = segments[segment]
            value = next((words[at:] for at, word in enumerate(words) if word.lead == ":"), words if len(touched) == 1 else [])
            if value and match.used.isdisjoint(value):
                yield unclear(f"the cell says “{' '.join(word.text for word in value)}”")


def figure_of_the_rest(match: Match, word: Token, quoted: Token, segments: dict[int, list[Token]]) -> Token | None:
    """Another figure, whose own words the statement uses while it skips those of this one."""
    said = {other.key for other in match.part.words if not other.value}
    own = {other.key for other in segments[quoted.segment] if not other.value}
    for rival in match.sentence.words:
        if rival.value and rival.segment != quoted.segment and rival not in match.used and are_rivals(word, rival):
            its = {other.key for other in segments[rival.segment] if not other.value}
            if (its - own) & said and own - its and not (own - its) & said:
                return rival
    return None


def lost_heads(match: Match) -> Iterator[Support]:
    """ "The head of Acme resigned" does not say that Acme did, nor "$40 a month" that $40 is all."""
    periods = match.words.groups["periods"]
    subject = [word for word in match.part.subject if word in match.pairs and not word.role and not word.value]
    for word in subject[-1:] if match.sentence.language == "en" and not match.sentence.row else ():
        quoted = match.pairs[word]
        phrase = [other for other in match.sentence.words if other.segment == quoted.segment]
        following = match.beside(quoted, 1)
        if quoted.role not in ("", "by") and phrase[0] not in match.used and not phrase[0].role and any(other.at > quoted.at and other.lead == "auxiliary" or other.at > quoted.at and is_verb(other) for other in match.used):
            yield unclear(f"the quote says that of “{phrase[0].text}”")
        elif quoted.role == "of" and following and following not in match.used and following.lead != "auxiliary" and following.role != "of":
            yield unclear(f"the quote says that of “{following.text}”")
    for word, quoted in match.pairs.items():
        for side in (-1, 1) if word.value else ():
            other = match.beside(quoted, side)
            if other and other not in match.used and other.segment == quoted.segment and (other.key in periods or other.key in ("per", "maximum", "minimum", "averag", "median")):
                yield unclear(f"the statement drops “{other.text}” from “{quoted.text}”")
