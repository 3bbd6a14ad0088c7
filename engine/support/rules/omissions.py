"""Words that a statement may not leave out, since what remains would say something else."""

from collections.abc import Iterator

from engine.support.faults import unclear
from engine.support.figures.figure import Figure
from engine.support.grammar.phrases import BEING, is_measure, is_superlative, phrase_of, spelled_out
from engine.support.grammar.tokens import Token
from engine.support.matching.match import Match
from engine.text.evidence import Support

WIDEST_PHRASE = 4


def omission_faults(match: Match) -> Iterator[Support]:
    for word, quoted in match.pairs.items():
        beside = (match.beside(quoted, side) for side in (-1, 1))
        limiting = (other for other in beside if other and other not in match.used and limits(other, quoted, match))
        lost = next(limiting, None) or governor(word, match) or narrower_field(word, match)
        if lost:
            yield unclear(f"the statement drops “{spelled_out(lost, match.sentence)}”")


def limits(other: Token, quoted: Token, match: Match) -> bool:
    """Whether `other` changes what its neighbour means: "vice president", "ad-free", "third largest"."""
    groups, text = match.words.groups, match.sentence.text
    if quoted.value:
        return limits_figure(other, quoted, match)
    first, second = sorted((other, quoted), key=lambda word: word.at)
    if other.segment != quoted.segment:
        return False
    if not first.value and not second.name and f"{first.text}-{second.text}" in text:
        return True
    if quoted.glued and other is first:
        # One character before a word is its prefix: 副社長, 東京都.
        following = match.beside(quoted, 1)
        return not other.glued and bool(following and following.glued and following in match.used)
    if other is second and other.text.lower() in groups["particles"]:
        return True  # "Logged out".
    if other is second or quoted.lead or quoted.role != other.role or match.sentence.language != "en":
        return False
    ranked = isinstance(other.value, Figure) and other.value.ordinal and is_superlative(quoted, match.sentence)
    within = quoted.key in groups["continents"] and quoted.role in ("in", "of") and only_locates(match)
    renamed = quoted.name and other.key in groups["limiting_names"] and not within
    return ranked or renamed or other.key in groups["limiting"]


def only_locates(match: Match) -> bool:
    """A town in West Africa is in Africa. But prices that rose in West Africa need not have risen in Africa."""
    said, placing = match.part, match.words.groups["placing"]
    if said.cues or any(is_measure(word) or is_superlative(word, said.sentence) for word in said.words):
        return False
    rest = [word for word in said.words if word not in said.subject and not word.name and not word.value]
    nouns = [word for word in rest if word.auxiliary in BEING and phrase_of(word, said.sentence)[0].lead == "article"]
    return all(word in nouns or word.key in placing for word in rest)


def limits_figure(other: Token, quoted: Token, match: Match) -> bool:
    """ "$40 a month", "before 2020", "20% higher", "2 hours and 40 minutes"."""
    groups, follows = match.words.groups, other.at > quoted.at
    if isinstance(quoted.value, Figure) and isinstance(other.value, Figure):
        return quoted.value.unit == other.value.unit and other.value.size < quoted.value.size and follows
    if other.segment != quoted.segment:
        return False
    english = match.sentence.language == "en"
    compared = other.key in groups["directions"] and (not english or (follows and not other.lead + other.role))
    limiting = other.key in groups["trailing" if english and follows else "limiting"]
    return compared or limiting or other.key in groups["periods"]


def governor(word: Token, match: Match) -> Token | None:
    """What the word hangs on in the quote but not in the statement: "a stake in Borg", 「田中氏の弟」."""
    quoted = match.pairs[word]
    if word.value or not quoted.role or quoted.role == word.role or match.sentence.row:
        return None
    following = match.beside(quoted, 1)
    if match.sentence.language in ("ja", "zh") or f"{quoted.text}'s" in match.sentence.text:
        dependent = quoted.role == "of" or (word is match.part.words[-1] and word.role != "subject")
        if following and following.key in match.words.groups["areas"] and word.role == "in" and not match.part.cues:
            return None  # 「箱の中に」 is 「箱に」.
        own_phrase = following and following.role == quoted.role and f"{quoted.text}の" not in match.sentence.text
        return following if dependent and not own_phrase and following not in match.used else None
    earlier = reversed(match.sentence.words[max(0, quoted.at - WIDEST_PHRASE) : quoted.at])
    head = next((other for other in earlier if other.role != quoted.role or other in match.used), None)
    if head and head.key in match.words.groups["areas"] and word.role == "in" and only_locates(match):
        return None
    same_segment = head and head.segment == quoted.segment
    return head if same_segment and head not in match.used and quoted.role != "by" else None


def narrower_field(word: Token, match: Match) -> Token | None:
    """A rank or share holds only of its field: "largest in its region", "30% of new users"."""
    quoted = match.pairs[word]
    if is_superlative(quoted, match.sentence):
        field = [other for other in match.sentence.words[quoted.at :] if other.auxiliary == quoted.auxiliary]
    elif isinstance(quoted.value, Figure) and quoted.value.unit == "percent" and match.sentence.language == "en":
        whole = match.neighbour(word, 1)
        last = match.pairs[whole].at if whole in match.pairs and whole.role == "of" else 0
        field = list(match.sentence.words[quoted.at : last])
    else:
        return None
    return next((o for o in field if o.segment == quoted.segment and o not in match.used and not o.value), None)
