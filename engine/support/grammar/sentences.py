"""A text as sentences: their words, and the cues that deny, hedge or condition them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from engine.support.grammar.clauses import JOINERS, LONGEST_SENTENCE, LOOKAHEAD, ClauseWalk, opens_clause
from engine.support.grammar.endings import is_verb
from engine.support.grammar.scanning import scan
from engine.support.grammar.tokens import Token
from engine.support.grammar.typography import plain
from engine.support.lexicon import Language, language_of
from engine.text.sentences import sentence_spans

CONTENT = ("word", "figure")
CUES = ("negation", "hedge", "condition", "stress")
POINTERS = ("this", "these", "its", "his", "her", "their")
PEOPLE = frozenset(("he", "she"))
CROSSES = ("✗", "✘", "❌")
AMBIGUOUS = frozenset(("not only", "but", "that", "in", "a", *CROSSES))
NO_NOUN = (*JOINERS, "auxiliary", "role", "owner")
LONGEST_CELL = 20  # In words. A row with more in a cell is read as prose.


@dataclass(frozen=True, slots=True, eq=False)
class ParsedSentence:
    words: tuple[Token, ...]  # Words and figures. `at` is the index here.
    cues: tuple[Token, ...]  # Negations, hedges, conditions and stresses. `at` is the index of the next word.
    openers: dict[int, str]  # What began each segment.
    language: Language
    row: bool
    text: str
    refers_back: bool  # It begins with a pronoun or the like.
    people: frozenset[str]  # Which of "he" and "she" it has.

    @property
    def too_long(self) -> bool:
        return len(self.words) + len(self.cues) > LONGEST_SENTENCE


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[ParsedSentence, ...]:
    language = language_of(text)
    if " | " in text and all(cell.count(" ") < LONGEST_CELL for cell in re.split("[|\n]", text)):
        return tuple(arrange(plain(line), language, row=True) for line in text.splitlines())
    text = plain(text)
    return tuple(arrange(text[start:end], language, row=False) for start, end in sentence_spans(text))


def reread(tokens: list[Token], at: int, language: Language) -> None:
    """Small words that, in this place, deny, doubt, tell a state or name a thing."""
    token = tokens[at]
    unpaired = token.key == "not only" and not any(t.key.startswith("but") for t in tokens[at : at + 2 * LOOKAHEAD])
    if token.key in CROSSES or unpaired:
        token.kind, token.key = "negation", "plain"
    elif token.key == "but" and any(t.key == "all" or t.text.startswith("every") for t in tokens[at - 2 : at]):
        token.kind, token.key = "negation", "implied"  # "Every year but 2020".
    elif token.key == "that" and at == 0 and any(following.kind == "article" for following in tokens[1:2]):
        token.kind, token.key = "hedge", "said"  # "That the drug works has never been shown".
    elif token.key == "in" and token.text in ("on", "in") and governs_nothing(tokens[at + 1 : at + 2]):
        token.kind, token.key = "word", token.text  # "Logging is on by default".
    elif token.text == "A" and (language in ("ja", "zh") or all(t.kind in NO_NOUN for t in tokens[at + 1 : at + 2])):
        token.kind, token.name = "word", True  # 「A社」, "A is larger than B".


def governs_nothing(following: list[Token]) -> bool:
    return all(token.kind in ("role", "condition", "break") or token.key in (",", ";", "|", ")") for token in following)


def arrange(text: str, language: Language, *, row: bool) -> ParsedSentence:
    tokens, walk = scan(text, language), ClauseWalk(language)
    for at, token in enumerate(tokens):
        if token.key in AMBIGUOUS:
            reread(tokens, at, language)
        token.at, token.clause, token.segment = len(walk.words), walk.clause, walk.segment
        if token.kind in CONTENT:
            walk.word(token)
        elif token.kind in CUES:
            walk.cues.append(token)
        elif token.kind == "owner" or (token.kind == "role" and language == "ja"):
            walk.particle(token)
        elif token.kind in JOINERS and token.key != ":":
            opens = token.key == "|" if row else opens_clause(tokens, at, language, has_verb=walk.has_verb)
            walk.joiner(token, opens=opens)
        else:
            walk.function_word(token)
        if not walk.has_verb and at > 0 and walk.words:
            walk.has_verb = is_verb(token)
    refers_back = any(token.kind == "pronoun" or token.key in POINTERS for token in tokens[:LOOKAHEAD])
    people = PEOPLE.intersection([token.key for token in tokens if token.kind == "pronoun"])
    return ParsedSentence(tuple(walk.words), tuple(walk.cues), walk.openers, language, row, text, refers_back, people)


def words_of(text: str) -> list[Token]:
    return [word for sentence in read(text) for word in sentence.words]
