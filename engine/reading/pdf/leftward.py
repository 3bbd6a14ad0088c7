"""Arabic and Hebrew in the order of reading. PDFium turns round the figures, names and ligatures within them too."""

import re
from itertools import groupby

from engine.reading.pdf.runs import COLUMN_GAP, RIGHT_TO_LEFT, WordRun

LATIN = re.compile("[A-Za-z]")
RIGHTWARD = re.compile(r"%?[A-Za-z\d](?:[A-Za-z\d.,:/٫٬-]*[A-Za-z\d])?")
OPENING, CLOSING = str.maketrans(")]", "(["), str.maketrans("([", ")]")


def leftward_lines(text: str) -> dict[int, int]:
    """For each place in a line that is mostly written from the right, where that line starts."""
    lines = re.finditer(".+", text) if RIGHT_TO_LEFT.search(text) else ()
    kept = (line for line in lines if len(RIGHT_TO_LEFT.findall(line[0])) > len(LATIN.findall(line[0])))
    return {index: line.start() for line in kept for index in range(*line.span())}


def logical_word(letters: str, edges: list[tuple[float, float]]) -> str:
    """`edges` are those of each letter. The letters of one glyph, such as lam-alef, share them."""
    pairs = groupby(zip(edges, letters, strict=True), lambda pair: pair[0])
    glyphs = [(place, "".join(letter for _, letter in glyph)) for place, glyph in pairs]
    if RIGHTWARD.search(letters):
        glyphs.sort(key=lambda glyph: -sum(glyph[0]))
    text = "".join(each[::-1] if each.isalpha() else each for _, each in glyphs)
    text = RIGHTWARD.sub(lambda part: part[0][::-1], text)
    # A font may name a bracket by its shape or by its use.
    return text[0].translate(OPENING) + text[1:].translate(CLOSING) if re.match(r"\W?\w[^)\]]*$", text) else text


def logical_line(words: list[WordRun]) -> list[WordRun]:
    """From the right, with each stretch of Latin words as one."""
    if len({round(word.y / word.size) for word in words}) > 2:
        return words
    line: list[WordRun] = []
    for word in sorted(words, key=lambda word: -word.right):
        last = line[-1] if line else None
        if last and is_latin(last) and is_latin(word) and last.left - word.right < COLUMN_GAP * word.size:
            last.text, last.left = f"{word.text} {last.text}", word.left
        else:
            line.append(word)
    return line


def is_latin(word: WordRun) -> bool:
    return bool(LATIN.search(word.text)) and not RIGHT_TO_LEFT.search(word.text)
