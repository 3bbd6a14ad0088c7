"""The few words of a request that name its subject, and that every query keeps."""

import re
from collections import Counter

from engine.analysts.quoting.plan.headings import stripped
from engine.analysts.quoting.plan.request import sentences_of
from engine.text.cues import cue
from engine.text.keywords import keywords, unique
from engine.text.names import BRACKETS, mentions, names_in
from engine.text.words import roots, word_count

SUBJECT_WORDS = 5


def subject_words(main: str, names: list[str], request: str) -> list[str]:
    """The best runs of keywords in the opening sentence and the main ask: early, long, repeated or named."""
    said = Counter(roots(request))
    asked = keywords(main)
    opening = [stripped(sentence) for sentence in sentences_of(request)[:1] if main not in sentence]
    names = [*names, *(name for text in opening for name in names_in(text) if not text.startswith(name + " "))]
    phrases = [phrase for text in (*opening, main) for phrase in _phrases(BRACKETS.sub("", text))]

    def telling(word: str) -> float:
        repeats = [min(said[root], 4) for root in roots(word)] or [0]
        named = any(mentions(name, word) for name in names) or (word.isupper() and len(word) > 1)
        size = 1 if word.isascii() else min(word_count(word), 3)
        vague = len(cue("vague").findall(word))
        return size * (sum(repeats) / len(repeats) + 0.3 * (word in asked)) / (1 + vague) + 1.5 * named

    kept: list[str] = []
    worth = [sum(map(telling, phrase)) / len(phrase) ** 0.5 * (1 + 1 / (n + 2)) for n, phrase in enumerate(phrases)]
    for _, phrase in sorted(zip(worth, phrases, strict=True), key=lambda pair: -pair[0]):
        if sum(map(word_count, kept)) < SUBJECT_WORDS - 1:
            kept = unique([*kept, *phrase])
    return [word for word in unique([word for phrase in phrases for word in phrase]) if word in kept]


def _phrases(text: str) -> list[list[str]]:
    phrases: list[list[str]] = []
    end = 0
    for word in keywords(text):
        start = text.find(word, end)
        if cue("listing").fullmatch(word):
            continue
        if phrases and start >= 0 and re.fullmatch(" ?", text[end:start]) and len(phrases[-1]) < SUBJECT_WORDS:
            phrases[-1].append(word)
        else:
            phrases.append([word])
        end = max(end, start + len(word))
    return phrases
