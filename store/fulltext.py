"""Text for FTS5, whose own tokenizers cannot find a two-character Japanese word."""

import re

UNSPACED_RUN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af\u0e00-\u0e7f]+")
WORD = re.compile(r"[^\W_]+")
SHORTEST_PREFIX = 3  # A shorter one matches most of the index.


def indexed(text: str) -> str:
    """Unspaced scripts become overlapping pairs of characters."""
    return UNSPACED_RUN.sub(lambda run: f" {' '.join(pairs(run[0]))} ", text)


def pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def any_word(text: str) -> str:
    """A query for any of the words; empty if there are none."""
    return " OR ".join(f'"{word}"' for word in dict.fromkeys(WORD.findall(indexed(text))))


def every_word(text: str) -> str:
    """A query for all of the words, the last of which may still be being typed."""
    phrases = [" ".join(WORD.findall(indexed(word))) for word in text.split()]
    phrases = [phrase for phrase in phrases if phrase]
    unfinished = phrases and (len(phrases[-1]) >= SHORTEST_PREFIX or UNSPACED_RUN.match(phrases[-1]))
    return " ".join(f'"{phrase}"' for phrase in phrases) + ("*" if unfinished else "")
