"""Citations by author and year."""

import re

from engine.reading.manuscript.notation import PAGES, cited, pointer
from engine.stages.audit.entries import YEAR
from engine.stages.audit.numbering import Numbering

NAME = r"(?:[A-ZÀ-ÞĀ-Ž][\w'’.-]{0,40}+|[\u3040-\u30ff\u3400-\u9fff]{2,8})"
AUTHORS = rf"{NAME}(?:,?\s(?:(?:and|&|of|for|van|von|de)\s)?{NAME}){{0,6}}(?:\s?(?:et\sal\.?|等人?|ほか))?"
IN_BRACKETS = r"[(（\[]([^()（）\[\]]{6,300})[)）\]]"  # (Abe & Weiss, 2020; Lee, 2019, p. 4)
IN_SENTENCE = rf"(?<!\w)({AUTHORS})\s?[(（]({YEAR}){PAGES}[)）]"  # Abe et al. (2020)


class AuthorsAndYears:
    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        years = rf"(?:{YEAR})(?:,\s?(?:{YEAR}))*"
        self.one = re.compile(rf"(?:{pointer()},?\s)?({AUTHORS})[,，、]?\s?({years}){PAGES}(?::\s?[\d–-]+)?")

    def numbers(self, names: str, years: str) -> list[int]:
        named = re.findall(NAME, re.sub(r"(?:等人?|ほか|['’]s)$", "", names))
        return [number for year in re.findall(YEAR, years) for number in self.numbering.of_author(named, year)]

    def in_brackets(self, found: re.Match[str]) -> str:
        """Rewrites "(Hipp, 2020)". One that the list lacks still counts if it is written as only citations are."""
        pieces = re.split("[;；]", found[1])
        parts = [part for piece in pieces if (part := self.one.fullmatch(piece.strip()))]
        if len(parts) < len(pieces):
            return found[0]
        listed = [self.numbers(part[1], part[2]) for part in parts]
        if not any(listed) and not re.search(r"[,，]|et al", found[1]):
            return found[0]
        each = (own or self.numbering.unlisted(" ".join(p[0].split())) for own, p in zip(listed, parts, strict=True))
        return cited([number for own in each for number in own])

    def in_sentence(self, found: re.Match[str]) -> str:
        """Rewrites "Hipp (2020)", passing over capitalised words that only open the sentence."""
        words = found[1].split()
        for n, word in enumerate(words):
            if re.match(NAME, word) and (own := self.numbers(" ".join(words[n:]), found[2])):
                return found[1] + cited(own)
        return found[0]
