"""Joins wrapped lines, and mends the words that their ends have broken."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise

from engine.reading import layout
from engine.reading.pdf.runs import LINE_END_HYPHEN, WordRun

WORD = re.compile(r"\w+(?:-\w+)*")
BROKEN_WORD = re.compile(rf"(?<!\w)(\w*+){LINE_END_HYPHEN} ?(\w*)")
FINAL_HYPHEN = re.compile(r"(?<=\w)[-‐]$")
HANGUL = re.compile("[\uac00-\ud7af]")


class Unwrapper:
    def __init__(self, pages: Iterable[Sequence[WordRun]]) -> None:
        self.words: Counter[str] = Counter()
        self.draws_spaces = False  # Korean is broken within words, and only a space at the line's end tells.
        breaks = []
        for lines in pages:
            text = " ".join(marked(line.text) for line in lines).lower()
            if LINE_END_HYPHEN in text:
                breaks += BROKEN_WORD.findall(text)
                text = BROKEN_WORD.sub(" ", text)
            self.words.update(WORD.findall(text))
            self.draws_spaces |= any(line.space_drawn and bool(HANGUL.match(line.text[-1])) for line in lines)
        self.is_english = self.words["the"] > self.words.total() / 100
        compounds = [word.split("-") for word in self.words if "-" in word]
        self.pairs = Counter(pair for parts in compounds for pair in pairwise(parts))
        self.soft = sum(start + end in self.words and (start, end) not in self.pairs for start, end in breaks)
        self.hard = sum(start + end not in self.words and (start, end) in self.pairs for start, end in breaks)

    def paragraph(self, lines: Sequence[WordRun]) -> str:
        texts = [lines[0].text]
        for upper, lower in pairwise(lines):
            if self.is_one_word(upper, lower):
                texts[-1] += lower.text
            else:
                texts.append(lower.text)
        ends = [line.right for line in lines[:-1]]
        return self.joined(texts, is_ragged=len(ends) > 1 and max(ends) - min(ends) > 0.45 * lines[0].size)

    def is_one_word(self, upper: WordRun, lower: WordRun) -> bool:
        if not (HANGUL.match(upper.text[-1]) and HANGUL.match(lower.text)):
            return False
        if self.draws_spaces:
            return not upper.space_drawn
        return upper.text.split()[-1] + WORD.findall(lower.text)[0] in self.words

    def joined(self, lines: Iterable[str], is_ragged: bool = False) -> str:
        text = layout.unwrap(map(marked, lines))
        if LINE_END_HYPHEN not in text:
            return text
        return BROKEN_WORD.sub(lambda cut: cut[1] + "-" * self.is_compound(cut, is_ragged) + cut[2], text)

    def is_compound(self, cut: re.Match[str], is_ragged: bool) -> bool:
        """Whether a hyphen at a line's end is part of the word."""
        start, end = cut.groups()
        pair = start.lower(), end.lower()
        if end and "".join(pair) in self.words:
            return self.words["-".join(pair)] > self.words["".join(pair)]
        if pair in self.pairs or not start.isalpha() or not (end[:1].islower() or (start + end).isupper()):
            return True
        if self.is_english and end:
            known = english_words()
            if "".join(pair) in known:
                return False
            chained = "-" in cut.string[max(0, cut.start() - 1) : cut.end() + 1]  # As in "end-to-end".
            if all((chained or len(part) > 2) and (part in known or part in self.words) for part in pair):
                return True
        # Most programs break no words unless told to, and they are seldom told to for ragged text.
        if end.isupper() or self.soft * 10 < self.hard or (is_ragged and not self.soft):
            return True
        return all(len(part) > 3 and part in self.words for part in pair)


@cache
def english_words() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en"))


def marked(line: str) -> str:
    return FINAL_HYPHEN.sub(LINE_END_HYPHEN, line) if line.endswith(("-", "‐")) else line
