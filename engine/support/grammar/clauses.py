"""The shape of a sentence, as far as function words show it.

A clause has a verb of its own. A segment is what stands between two commas, brackets or conjunctions.
A word's role is the preposition or particle that governs it.
"""

import re
from itertools import takewhile

from engine.support.figures.figure import Figure
from engine.support.grammar.endings import is_verb
from engine.support.grammar.tokens import Token
from engine.support.lexicon import Language

JOINERS = ("mark", "and", "or", "break", "relative")
JAPANESE_CLAUSE_END = re.compile("(?:[るたすいだん]が|あり|[しりてずくれ]|ため|ので)$")
PASSIVE, AGENT_PARTICLES = "され", ("に", "によって")
LOOKAHEAD = 12  # Tokens within which a clause shows its subject and verb.
LONGEST_SENTENCE = 200  # In words. Past it a judge decides, so that no text makes the rules slow.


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
    if at + 1 < len(tokens) and tokens[at + 1].key == "so":
        return True
    if not has_verb or (joiner.kind not in ("and", "relative") and joiner.key != ","):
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


class ClauseWalk:
    """Goes through a sentence's tokens, and notes on each where it stands."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.words: list[Token] = []
        self.cues: list[Token] = []
        self.openers = {0: ""}
        self.clause = self.segment = 0
        self.phrase = 0  # Where the words begin that a following particle governs.
        self.role = self.lead = ""
        self.outer_roles: list[str] = []  # To go back to after a bracket.
        self.has_verb = False
        self.auxiliary = ""
        self.under: Token | None = None
        self.agent = slice(0, 0)  # The words before the last に, if nothing but a verb has come since.

    def word(self, token: Token) -> None:
        if self.is_past_its_phrase(token):
            self.role = ""
        if self.role == "by" and self.lead == "role" and token.text.endswith("ing") and not self.auxiliary:
            self.role, token.means = "", True
        token.role, token.lead = (range_end(token) if token.value else "") or self.role, self.lead
        token.auxiliary, token.under = self.auxiliary, self.under
        self.words.append(token)
        self.lead = ""

    def is_past_its_phrase(self, token: Token) -> bool:
        """A verb after a name ends a preposition's reach: "In 2020 Acme opened", "by Lind and starring"."""
        if self.role in ("", "of") or not self.words or not self.words[-1].name:
            return False
        if self.role == "by" and self.words[-1].segment != self.segment and token.text.islower():
            return token.text.endswith(("ed", "ing"))
        return token.text.endswith("ed") and is_verb(token)

    def particle(self, token: Token) -> None:
        """It follows what it governs, as 's does."""
        for governed in self.words[self.phrase :]:
            governed.role = range_end(governed) or ("of" if token.kind == "owner" else token.key)
        self.agent = slice(self.phrase, len(self.words)) if token.text in AGENT_PARTICLES else slice(0, 0)
        self.phrase = len(self.words)

    def make_active(self) -> None:
        """「AはBに買収された」 has the roles of 「BがAを買収した」."""
        agent, self.agent = self.words[self.agent], slice(0, 0)
        if agent and not any(word.value for word in agent):
            for word in takewhile(lambda word: word.clause == self.clause, reversed(self.words[-LONGEST_SENTENCE:])):
                word.role = "subject" if word in agent else "object" if word.role == "subject" else word.role

    def joiner(self, token: Token, *, opens: bool) -> None:
        self.segment += 1
        self.openers[self.segment] = token.key if token.kind == "mark" else token.kind
        if opens:
            self.clause += 1
            self.has_verb, self.auxiliary = False, ""
            self.under = self.under if token.kind == "and" else None
        if token.key == "(":
            self.outer_roles.append(self.role)
        if token.key == ")" and self.outer_roles:
            self.role = self.outer_roles.pop()
        elif opens or token.kind not in ("and", "or"):
            self.role = ""
        if self.language != "ja" or token.kind != "and":
            self.phrase = len(self.words)
        self.lead = ""

    def function_word(self, token: Token) -> None:
        if token.kind == "role":
            self.role = token.key
        elif token.kind in ("auxiliary", "pronoun") or token.key in ("that", ":"):
            self.role = ""
        if token.key == "that" and self.words:
            # "The advantage of locks is that" hangs on "advantage".
            heads = [word for word in self.words[-LOOKAHEAD * 2 :] if word.clause == self.clause]
            heads = list(takewhile(lambda word: not word.role, heads)) if self.lead == "auxiliary" else []
            self.under = (heads or self.words)[-1]
        if token.key in ("that", ":"):
            self.lead = token.key
        elif token.kind != "filler":
            self.lead = token.kind
        if token.kind == "auxiliary":
            self.auxiliary = token.key
        elif token.key == PASSIVE:
            self.make_active()
        self.phrase = len(self.words)


def range_end(token: Token) -> str:
    return token.value.end if isinstance(token.value, Figure) else ""
