"""The markers after a sentence: `[3]`, `[3, p. 12]`, `[SOURCED]`, `[UNCHECKED]`, `[dated 2026-01]`.

A draft also has `[c7]`, and an audit `[UNSUPPORTED]`.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import get_args

from engine.report.inline import escape, inert, one_line, plain
from engine.report.tree import Citation, Sentence
from engine.text.sentences import sentence_spans
from store.records.evidence import Basis

LABELS: tuple[Basis, ...] = get_args(Basis)
MARKS = ("SUPPORTED", "UNSUPPORTED", "UNCLEAR", "UNREACHABLE", "UNCITED")
CITATION = r"(\d{1,9})(?:, ?p\. ?(\d{1,9}))?"
REF = r"[acd]\d{1,9}"
NOTE = r"dated \d{4}(?:-\d\d){0,2}|undated|OCR"
MARKER = re.compile(
    rf"\[(?:{CITATION}(?:[,;] ?{CITATION})*|{REF}(?:[,;、] ?{REF})*|{'|'.join(LABELS + MARKS)}|UNCHECKED|{NOTE})\]"
    r"(?!\(\w+:)"
)
# What a reader would take for a label, in any brackets or case.
LOOKALIKE = re.compile(rf"(?i) ?[\[［【〔]\W{{0,3}}(?:{'|'.join(LABELS + MARKS)}|UNCHECKED|{NOTE})\W{{0,3}}[\]］】〕]")
# Escapes, code spans and link targets hold no marker and end no sentence.
OPAQUE = re.compile(r"\\.|(?<!`)(`{1,3})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)|<\w+:[^\s<>]*>|(?<=\]\()[^\s()]*(?=\))")
SENTENCE_END = re.compile(r"[.!?。！？][\"'”’」』)*_]*$")
MOST_SHARED = 50  # A marker of more citations covers one sentence, or the work would be the product of the two.
GOES_ON = re.compile(r"[.,;:!?。、，；：！？)）]")


def split_sentences(markup: str, line: int = 0) -> tuple[Sentence, ...]:
    """Sentences with their markers. One that has none shares the next marker, but for `[UNCHECKED]`."""
    text, masked, markers = take_markers(markup)
    if not (spans := spans_in(text, masked, markers)):
        return ()
    ends = [end for _, end in spans]
    owned: list[list[str]] = [[] for _ in spans]
    for at, marker in markers:
        owned[min(bisect_left(ends, at), len(ends) - 1)].append(marker)

    sentences, marked = [], Sentence("")
    line, after = line + text.count("\n"), len(text)
    for (start, end), own in zip(reversed(spans), reversed(owned), strict=True):
        if len(marked.citations) > MOST_SHARED:
            marked = Sentence("")
        marked = read_markers(tuple(own)) if own else replace(marked, unchecked=False, mark="", borrows=True)
        line, after = line - text.count("\n", start, after), start
        sentences.append(replace(marked, markup=" ".join(text[start:end].split()), line=line))
    return tuple(reversed(sentences))


def spans_in(text: str, masked: str, markers: Sequence[tuple[int, str]]) -> list[tuple[int, int]]:
    """The spans of the sentences. A marker ends one too, if it follows a full stop or gives a label or a verdict."""
    ends = {end for _, end in sentence_spans(masked.replace("\n", " "))} | {len(text)}
    for at, marker in markers:
        word = marker.strip("[]")
        closed = word in LABELS or SENTENCE_END.search(masked, max(0, at - 6), at)
        if word in MARKS or (closed and not GOES_ON.match(text, at)):
            ends.add(at)
    spans, start = [], 0
    for end in sorted(ends):
        if sentence := text[start:end].lstrip():
            spans.append((end - len(sentence), end))
            start = end
    return spans


def take_markers(markup: str) -> tuple[str, str, list[tuple[int, str]]]:
    """The text without markers, the same with its opaque parts masked, and where each marker stood."""
    masked = OPAQUE.sub(lambda match: "X" * len(match[0]), markup)
    kept: list[slice] = []
    markers, start, length = [], 0, 0
    for match in MARKER.finditer(masked):
        piece = len(masked[start : match.start()].rstrip(" "))
        kept.append(slice(start, start + piece))
        length += piece
        markers.append((length, match[0]))
        start = match.end()
    kept.append(slice(start, None))
    return "".join(markup[piece] for piece in kept), "".join(masked[piece] for piece in kept), markers


def bare(markup: str) -> str:
    """A model's sentence without citations and labels of its own, and without links, pictures or HTML."""
    return unlabelled(inert(one_line(take_markers(markup)[0]).lstrip("#>- ")))


def without_labels(text: str) -> str:
    while LOOKALIKE.search(text):
        text = LOOKALIKE.sub("", text)
    return text.strip()


def unlabelled(markup: str) -> str:
    """Markup that shows no label, however a model has spelled one. Only code writes labels."""
    return escape(without_labels(plain(markup))) if LOOKALIKE.search(plain(markup)) else markup


@lru_cache(maxsize=1024)
def read_markers(markers: tuple[str, ...]) -> Sentence:
    numbered = "".join(marker for marker in markers if marker[1].isdigit())
    citations = (Citation(int(number), int(page or 0)) for number, page in re.findall(CITATION, numbered))
    return Sentence(
        "",
        citations=tuple(dict.fromkeys(citations)),
        label=next((label for label in LABELS if f"[{label}]" in markers), None),
        unchecked="[UNCHECKED]" in markers,
        refs=tuple(dict.fromkeys(re.findall(REF, "".join(markers)))),
        mark=next((mark for mark in MARKS if f"[{mark}]" in markers), ""),
        notes=tuple(dict.fromkeys(re.findall(NOTE, "".join(markers)))),
    )


def marker_of(sentence: Sentence) -> str:
    numbers = "".join(f"[{c.source}, p. {c.page}]" if c.page else f"[{c.source}]" for c in sentence.citations)
    refs = f"[{', '.join(sentence.refs)}]" if sentence.refs else ""
    words = filter(None, (sentence.label, "UNCHECKED" * sentence.unchecked, sentence.mark, *sentence.notes))
    return " ".join(filter(None, (numbers, refs, *(f"[{word}]" for word in words))))


def gap_after(text: str) -> str:
    return "" if text.endswith(("。", "！", "？")) else " "


def join_sentences(sentences: Sequence[Sentence]) -> str:
    pieces = []
    for sentence, following in zip_longest(sentences, sentences[1:]):
        marker = marker_of(sentence)
        bare = not marker or (following and can_share_marker(sentence, following))
        piece = sentence.markup if bare else f"{sentence.markup} {marker}"
        pieces.append(piece + gap_after(piece))
    return "".join(pieces).strip()


def can_share_marker(sentence: Sentence, following: Sentence) -> bool:
    """Whether one marker can serve both. They must be read back apart without it, unlike after "in the U.S."."""
    if marker_of(sentence) != marker_of(following) or sentence.unchecked or sentence.mark:
        return False
    both = sentence.markup + gap_after(sentence.markup) + following.markup
    ends = (end for _, end in spans_in(*take_markers(both)))
    return len(sentence.citations) <= MOST_SHARED and len(sentence.markup) in ends
