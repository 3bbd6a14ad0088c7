"""Subtitles and transcripts (WebVTT, SubRip) as running text: a cue ends where the screen is full, not the sentence."""

import re
from collections.abc import Iterator
from html import unescape

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import check_text_size
from engine.reading.stopping import stop_if_unwanted
from store.records.evidence import Page

CLOCK = r"((?:\d{1,3}:)?\d\d?:\d\d)[.,]\d{1,3}"
CUE = re.compile(rf"^[ \t]*{CLOCK}[ \t]*-->[ \t]*{CLOCK}.*\n((?:(?!.*-->|\d+[ \t]*\n.*-->).+\n?)*+)", re.MULTILINE)
VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>]{1,80})>")
STYLING = re.compile(r"</?[\w:.]+(?: [^<>]{0,200})?>|\{\\[^{}]{0,200}\}")
NEW_SPEAKER = re.compile(r"(?:-|–|>>) ?(?=\D)")
PAUSE = 2  # Seconds of silence after a sentence that end a paragraph.
LONGEST_PARAGRAPH = 1_000  # Characters. Without punctuation, as a machine transcribes, it may be three times as long.


def read(raw: RawDocument) -> Page:
    check_text_size(len(raw.text), raw.limits)
    return Page(raw.url, "", layout.join(map(layout.paragraph, paragraphs(re.sub(r"\r\n?", "\n", raw.text)))))


def seconds(clock: str) -> int:
    return sum(int(part) * int(60**place) for place, part in enumerate(reversed(clock.split(":"))))


def paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    speaker, last, ended, size = "", "", 0, 0
    for cue in CUE.finditer(text):
        stop_if_unwanted()
        is_pause, ended = seconds(cue[1]) - ended >= PAUSE, seconds(cue[2])
        for number, source in enumerate(cue[3].splitlines()):
            line = unescape(STYLING.sub("", source)).strip()
            # Rolling captions show each line again above the next.
            if not line or (line == last and number == 0 and not is_pause):
                continue
            voice, turn = VOICE.search(source), NEW_SPEAKER.match(line)
            name = voice[1] if voice and voice[1] != speaker else ""
            is_whole = last.endswith(tuple(".!?。！？")) and not last.endswith("...")
            is_due = is_whole and (size > LONGEST_PARAGRAPH or (is_pause and number == 0))
            if name or turn or is_due or size > 3 * LONGEST_PARAGRAPH:
                yield layout.unwrap(lines)
                speaker = name or ("" if turn else speaker)
                lines, size = [f"{speaker}:"] if speaker else [], 0
            lines.append(line[turn.end() :] if turn else line)
            last, size = line, size + len(line)
    yield layout.unwrap(lines)
