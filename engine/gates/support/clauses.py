"""The shape of a sentence, as far as function words show it: clauses, segments, and the role of each word."""

import re
from dataclasses import dataclass
from functools import lru_cache

from engine.gates.support.figures import Figure
from engine.gates.support.lexicon import Language, language_of, lexicon
from engine.gates.support.tokens import Token, plain, scan
from engine.reading.sentences import sentence_spans

CONTENT = ("word", "figure")
CUES = ("negation", "hedge", "condition", "stress")
MODALS = ("can", "may", "will", "would", "must", "should")
JOINERS = ("mark", "and", "or", "break", "relative")
JAPANESE_CLAUSE_END = re.compile("(?:[るたすいだん]が|あり|[しりてずくれ]|ため|ので)$")
LOOKAHEAD = 12
LONGEST_SENTENCE = 200  # In words. Past it a judge decides, so that no text makes the rules slow.


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    words: tuple[Token, ...]  # Words and figures. `at` is the index here.
    cues: tuple[Token, ...]  # Negations, hedges, conditions and stresses. `at` is the index of the next word.
    openers: dict[int, str]  # What began each segment.
    language: Language
    row: bool
    text: str
    refers_back: bool  # It begins with a pronoun or the like.

    @property
    def too_long(self) -> bool:
        return len(self.words) + len(self.cues) > LONGEST_SENTENCE


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[Sentence, ...]:
    language = language_of(text)
    if " | " in text:
        return tuple(arrange(plain(line), language, row=True) for line in text.splitlines())
    text = plain(text)
    return tuple(arrange(text[start:end], language, row=False) for start, end in sentence_spans(text))


def is_verb(token: Token) -> bool:
    """A guess from its ending; "rows" passes too."""
    if token.kind != "word":
        return token.kind == "auxiliary" or (token.kind == "hedge" and token.key in MODALS)
    first = token.text.partition(" ")[0]
    return first.islower() and (bool(re.search("..ed$|[^sui]s$", first)) or first in lexicon("en").groups["past"])


def opens_clause(tokens: list[Token], at: int, language: Language, *, has_verb: bool) -> bool:
    joiner = tokens[at]
    if joiner.kind == "break" or joiner.key in (";", "|"):
        return True
    if language == "zh":
        return joiner.key in (",", "并", "并且", "而且", "且")
    if language == "ja":
        return joiner.key in ("、", ",") and bool(
            JAPANESE_CLAUSE_END.search("".join(t.text for t in tokens[max(0, at - 2) : at]))
        )
    if not has_verb or joiner.kind not in ("and", "relative") and joiner.key != ",":
        return False
    if joiner.kind == "relative":
        return tokens[at - 1].key == ","
    ahead: list[Token] = []
    for token in tokens[at + 1 : at + LOOKAHEAD]:
        if token.kind in JOINERS or token.key == "that":
            break
        ahead.append(token)
    if joiner.kind == "mark":
        return bool(ahead) and ahead[0].kind in ("pronoun", "negation")
    return any(token.kind in ("pronoun", "negation") for token in ahead[:1]) or any(map(is_verb, ahead[:-1]))


def arrange(text: str, language: Language, *, row: bool) -> Sentence:
    tokens = scan(text, language)
    words: list[Token] = []
    cues: list[Token] = []
    openers = {0: ""}
    clause = segment = phrase = 0  # `phrase` is where the words that a following particle governs begin.
    role = lead = ""
    has_verb = predicated = False
    outside: list[str] = []
    for at, token in enumerate(tokens):
        if token.key in ("✗", "✘", "❌") or (token.key == "not only" and "but" not in text):
            token.kind, token.key = "negation", "plain"
        token.at, token.clause, token.segment = len(words), clause, segment
        if token.kind in CONTENT:
            ranged = token.value.end if isinstance(token.value, Figure) else ""
            if (
                role not in ("", "of")
                and language != "zh"
                and words
                and words[-1].name
                and is_verb(token)
                and token.text.endswith("ed")
            ):
                role = ""
            token.role, token.lead, lead = ranged or role, lead, ""
            token.predicated = predicated
            words.append(token)
        elif token.kind in CUES:
            cues.append(token)
        elif token.kind == "owner" or (token.kind == "role" and language == "ja"):
            for governed in words[phrase:]:
                in_range = isinstance(governed.value, Figure) and governed.value.end
                governed.role = governed.role if in_range else token.key or "of"
            phrase = len(words)
        elif token.kind in JOINERS and token.key != ":":
            opens = (token.key == "|" or not row) and opens_clause(tokens, at, language, has_verb=has_verb)
            clause, segment, has_verb = clause + opens, segment + 1, has_verb and not opens
            predicated = predicated and not opens
            openers[segment] = token.kind if token.kind != "mark" else token.key
            if token.key == "(":
                outside.append(role)
            role = (
                outside.pop()
                if token.key == ")" and outside
                else role
                if token.kind in ("and", "or") and not opens
                else ""
            )
            phrase, lead = phrase if language == "ja" and token.kind == "and" else len(words), ""
        else:
            role = (
                token.key
                if token.kind == "role"
                else ""
                if token.kind in ("auxiliary", "pronoun") or token.key in ("that", ":")
                else role
            )
            predicated = predicated or token.kind == "auxiliary"
            lead = token.key if token.key in (":", "that") else lead if token.kind == "filler" else token.kind
            phrase = len(words)
        has_verb = has_verb or (bool(words) and at > 0 and is_verb(token))
    refers_back = any(
        token.kind == "pronoun" or token.key in ("this", "these", "its", "his", "her", "their") for token in tokens[:8]
    )
    return Sentence(tuple(words), tuple(cues), openers, language, row, text, refers_back)
