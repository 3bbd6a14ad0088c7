"""Words that stand together on a line. Distances are in units of the type size."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from engine.reading import layout

T = TypeVar("T")
LINE_END_HYPHEN = "\ufffe"
ILLEGIBLE = "[illegible]"
RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0750-\u077f\ufb1d-\ufdfb\ufe70-\ufefc]")
# A bullet, or the number of an item, reference or section: its text follows after a gap.
MARKER = re.compile(r"[•◦▪‣●○■·*–\uf0a7\uf0b7-]|\(?\w{1,2}[.)]|\[\d+\]|(?:[A-Z]|\d+)(?:\.\d+)+\.?")
TYPED_RULE = re.compile(r"[-_=─━═]{6}[-_=─━═ ]*")
NOTE_MARKS = re.compile(r"(?:\(\w{1,2}\),?)+")
COLUMN_GAP = 0.8
MONO_WIDTH = 0.6  # Of a monospaced letter, and about the most that an average letter takes.
NEXT_LINE = 0.65  # A superscript rises less than this.

Gap = tuple[int, float, float]  # Where a word starts in its run's text, and the two edges of the space before it.


@dataclass(slots=True, eq=False)
class WordRun:
    """Words on one baseline with no wide gap between them. `y` grows upwards, and text runs to the right."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    mono: bool = False
    math: bool = False  # Some of it is in a font for formulas.
    turn: int = 0  # Quarter turns against the clock. Its place is measured on a page that is turned as far.
    spaced: bool = True  # A space stands before it.
    space_drawn: bool = False  # The file has a space at its end, as well as a gap.
    order: int = 0  # Among the runs of its page, as they are drawn.
    gaps: list[Gap] = field(default_factory=list)


def runs_of(words: Iterable[WordRun]) -> list[WordRun]:
    """In the order in which the page draws them, which is nearly always the order of reading."""
    runs: list[WordRun] = []
    for word in words:
        if not runs or not extend(runs[-1], word):
            runs.append(word)
    for run in runs:
        run.text = run.text.rstrip()
    return [run for run in runs if run.text]


def extend(run: WordRun, word: WordRun) -> bool:
    """Adds the word to the run, unless it starts another line or column."""
    size, gap, rise = run.size, word.left - run.right, word.y - run.y
    is_alike = not rise and size == word.size and run.turn == word.turn and not (run.mono or run.bold or word.math)
    if is_alike and 0.08 * size < gap <= COLUMN_GAP * size and word.spaced and word.text[:1].isalpha() and run.text:
        text = run.text.rstrip() + " "  # Most words are such, and need none of the questions below.
        run.gaps.append((len(text), run.right, word.left))
        run.text, run.right, run.space_drawn = text + word.text, max(run.right, word.right), word.space_drawn
        return True
    size = max(size, word.size)
    if len(run.text) == 1 and run.size > 1.8 * word.size and is_initial(run, word):
        run.size, run.y, run.bold = word.size, word.y, word.bold
        run.text += " " * (word.spaced and run.text in "AI" and gap > 0.5 * word.size) + word.text
        run.right = word.right
        return True
    if abs(rise) > NEXT_LINE * size or run.turn != word.turn:
        return False
    if gap < -size:
        return extend_leftwards(run, word)
    steps = gap / (MONO_WIDTH * size)
    in_code = run.mono and word.mono and abs(steps - round(steps)) < 0.1  # A whole number of spaces.
    if gap > COLUMN_GAP * size and not in_code:
        after_stop = run.text[-1:] in ".:?!," and gap < 1.4 * COLUMN_GAP * size  # Justified text stretches there.
        if not after_stop and not (gap < 3 * size and MARKER.fullmatch(run.text)):
            return False
    small = word.size < 0.9 * run.size and gap < 0.2 * size
    if not word.text:  # It is struck out, but its line goes on.
        run.text += " " * (word.spaced and bool(run.text[-1:].strip()))
    elif word.size < 0.85 * run.size and rise > 0.1 * size and calls_note(run, word):
        pass
    elif small and rise > 0.15 * size:
        run.text += layout.raised(run.text, word.text)
    elif small and rise < -0.05 * size:
        run.text += layout.lowered(run.text, word.text)
    else:
        is_apart = abs(gap) > 0.08 * size or (gap > 0 and run.text.endswith("f"))  # An italic f leans over its space.
        spaced = word.spaced and is_apart and (in_code or word.text not in (")", ")%"))
        if run.size < 0.9 * word.size:
            if rise < -0.15 * size and len(run.text) < 4:  # It began with a note's number.
                run.size, run.y, spaced = word.size, word.y, True
            elif len(run.text) < 40 and len(word.text) > 1:  # It began with a label in smaller type.
                run.size = word.size
        if spaced and run.text[-1:].strip():
            run.text += " " * min(80, max(1, round(steps))) if in_code else " "
        run.gaps.append((len(run.text), run.right, word.left))
        run.text += word.text
        run.bold, run.mono = run.bold and word.bold, run.mono and word.mono
    run.math, run.space_drawn = run.math or word.math, word.space_drawn
    run.left, run.right = min(run.left, word.left), max(run.right, word.right)
    return True


def is_initial(letter: WordRun, word: WordRun) -> bool:
    """A large capital that opens a paragraph, and reaches down beside its first lines."""
    beside = -0.3 * letter.size < word.left - letter.right < word.size and 0 <= word.y - letter.y < letter.size
    return beside and letter.text.isupper() and word.text[:1].isalpha()


def calls_note(run: WordRun, mark: WordRun) -> bool:
    """Whether raised text is no exponent: it is in brackets, or set off from a figure."""
    apart = mark.left - run.right >= 0.2 * run.size and mark.text[0].isdigit() and run.text[-1:] in "0123456789%)—"
    return not mark.math and (apart or bool(NOTE_MARKS.fullmatch(mark.text)))


def extend_leftwards(run: WordRun, word: WordRun) -> bool:
    """Arabic and Hebrew words step backwards along their line, and so do the figures and names among them."""
    if run.left - word.right > COLUMN_GAP * run.size or word.right > run.right:
        return False
    if not (RIGHT_TO_LEFT.search(word.text) or RIGHT_TO_LEFT.search(run.text)):
        return False
    run.text += " " * word.spaced + word.text
    run.left, run.gaps = min(run.left, word.left), []
    return True


def whole_lines(runs: Iterable[WordRun]) -> list[WordRun]:
    """Outside a table, runs that follow one another along a baseline are one line with wide gaps in it."""
    lines: list[WordRun] = []
    for run in runs:
        last = lines[-1] if lines else None
        if last and last.turn == run.turn and abs(last.y - run.y) < 0.5 * run.size and goes_on(last, run):
            lines[-1] = replace(
                max(last, run, key=lambda each: len(each.text)),
                text=f"{last.text} {run.text}",
                left=min(last.left, run.left),
                right=max(last.right, run.right),
                bold=last.bold and run.bold,
                mono=last.mono and run.mono,
                math=last.math or run.math,
                space_drawn=run.space_drawn,
            )
        else:
            lines.append(run)
    return lines


def goes_on(last: WordRun, run: WordRun) -> bool:
    return run.left >= last.right or (run.right <= last.left and bool(RIGHT_TO_LEFT.search(last.text + run.text)))


def insert_by_place(runs: list[WordRun], new: WordRun) -> None:
    """Puts it after the nearest text on its left, or else after the nearest line above it."""
    beside = [n for n, run in enumerate(runs) if abs(run.y - new.y) < NEXT_LINE * run.size]
    if before := [n for n in beside if runs[n].left < new.left]:
        at = max(before, key=lambda n: runs[n].left) + 1
    elif beside:
        at = min(beside, key=lambda n: runs[n].left)
    elif above := [n for n, run in enumerate(runs) if run.y > new.y and run.left < new.right and run.right > new.left]:
        at = min(above, key=lambda n: runs[n].y) + 1
        while at < len(runs) and abs(runs[at].y - runs[at - 1].y) < NEXT_LINE * runs[at].size:
            at += 1
    else:
        at = next((n for n, run in enumerate(runs) if run.y < new.y), len(runs))
    runs.insert(at, new)


def bands(things: Iterable[T], is_level: Callable[[T, T], bool]) -> list[list[T]]:
    """Groups sorted things: each joins the last group if `is_level` with its first."""
    groups: list[list[T]] = []
    for thing in things:
        if groups and is_level(groups[-1][0], thing):
            groups[-1].append(thing)
        else:
            groups.append([thing])
    return groups


def is_caseless(letter: str) -> bool:
    return letter.isalpha() and letter.lower() == letter.upper()


def turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """A point, as measured along and across text that is turned so far."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turn % 4]
