"""A part of a statement beside one quoted sentence, word against word."""

from dataclasses import dataclass

from engine.support.grammar.parts import ClausePart
from engine.support.grammar.sentences import ParsedSentence
from engine.support.grammar.tokens import Token
from engine.support.lexicon import Lexicon, lexicon
from engine.support.matching.quotes import Quoted


@dataclass(frozen=True, slots=True)
class Match:
    part: ClausePart
    sentence: ParsedSentence
    source: Quoted
    pairs: dict[Token, Token]  # From the statement's word to the quote's, in the statement's order.
    used: frozenset[Token]  # The quote's words that have a partner.
    missing: tuple[Token, ...]  # The statement's words that have none.

    @property
    def words(self) -> Lexicon:
        return lexicon(self.sentence.language)

    @property
    def foreign(self) -> list[Token]:
        """The statement's words that the sentence lacks, but for a subject or name that its context has."""
        lacking = [word for word in self.missing if word.key not in self.words.groups["light"]]
        return [word for word in lacking if not ((word.name or word in self.part.subject) and word in self.source)]

    def beside(self, quoted: Token, side: int) -> Token | None:
        """The quote's word before (-1) or after (1) one of its words."""
        at = quoted.at + side
        return self.sentence.words[at] if 0 <= at < len(self.sentence.words) else None

    def neighbour(self, word: Token, side: int) -> Token | None:
        """The same in the statement."""
        at = self.part.words.index(word) + side
        return self.part.words[at] if 0 <= at < len(self.part.words) else None

    def in_place_of(self, word: Token) -> list[Token]:
        """The quote's unused words that stand where the statement has `word`."""
        anchors = ((self.anchor(word, side), side) for side in (-1, 1))
        others = (self.beside(anchor, -side) for anchor, side in anchors if anchor)
        return [other for other in others if other and other not in self.used]

    def anchor(self, word: Token, side: int) -> Token | None:
        """The partner of the next word on that side, past the other pieces of its name or word."""
        neighbour = self.neighbour(word, side)
        while neighbour and neighbour not in self.pairs:
            if not ((word.name and neighbour.name) or word.glued or neighbour.glued):
                return None
            neighbour = self.neighbour(neighbour, side)
        return self.pairs[neighbour] if neighbour else None
