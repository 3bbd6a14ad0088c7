"""Runs of letters as the words and phrases of the lexicon, in spaced and unspaced scripts."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from engine.support.grammar.tokens import Token
from engine.support.lexicon import Entry, Language, Lexicon, lexicon
from engine.text.words import fold, stem

KATAKANA_WORD = re.compile("[\u30a1-\u30fa][\u30a1-\u30fa\u30fc]*")
HIRAGANA = re.compile("[\u3041-\u3096\u30fc]")
LONGEST_WORD = 40
LONGEST_PHRASE = 6  # In the lists of spaced scripts.
NO_SEQUELS: frozenset[str] = frozenset()
PARTICLES = "でにはともの"
INFLECTION = 2  # The most hiragana after a kanji that are taken for its ending.


def longest_phrase(known: Lexicon, forms: tuple[str, ...], stems: tuple[str, ...], at: int) -> tuple[int, Entry | None]:
    if forms[at] not in known.longest and stems[at] not in known.longest:
        return 1, None
    longest = max(known.longest.get(forms[at], 0), known.longest.get(stems[at], 0))
    for length in range(min(longest, len(forms) - at), 0, -1):
        if entry := known.exact.get(forms[at : at + length]) or known.stemmed.get(stems[at : at + length]):
            return length, entry
    return 1, None


@lru_cache(maxsize=50_000)
def form_and_stem(word: str) -> tuple[str, str]:
    form = fold(word)
    return form, stem(form) if len(form) < LONGEST_WORD else form


@lru_cache(maxsize=50_000)
def reading(phrase: tuple[str, ...], language: Language, first: bool) -> tuple[int, str, str, str]:
    """How many of these words the next token takes, and its kind, key and text."""
    known = lexicon(language)
    forms, stems = zip(*map(form_and_stem, phrase), strict=True)
    length, entry = longest_phrase(known, forms, stems, 0)
    text = " ".join(phrase[:length])
    if text == "US":
        return length, "word", known.key("usa"), text
    if entry and (text.islower() or not is_named(text, entry, first=first)):
        return length, entry.kind, entry.key, text
    return length, "" if text in ("/", "&") else "word", " ".join(stems[:length]), text


@lru_cache(maxsize=50_000)
def looked_up(word: str, language: Language) -> tuple[str, str, Set[str]]:
    """The kind and key of a word alone, and the words that follow it in some listed phrase."""
    if word.startswith("-"):
        return "word", word, NO_SEQUELS  # The flag -v is not -V.
    known, (form, root) = lexicon(language), form_and_stem(word)
    if form not in known.longest and root not in known.longest and len(form) > 2:
        return "word", root, NO_SEQUELS
    _, kind, key, _ = reading((word,), language, first=False)
    return kind, key, known.sequels.get(form, NO_SEQUELS) | known.sequels.get(root, NO_SEQUELS)


def spaced_words(run: list[str], language: Language) -> list[Token]:
    found, following = [], 0
    for at, text in enumerate(run):
        if at < following:
            continue
        kind, key, sequels = looked_up(text, language)
        if sequels and at + 1 < len(run) and not sequels.isdisjoint(form_and_stem(run[at + 1])):
            length, kind, key, text = reading(tuple(run[at : at + LONGEST_PHRASE]), language, at == 0)
            following = at + length
        elif at == 0 and text[0].isupper():
            _, kind, key, _ = reading((text,), language, first=True)
        if kind:
            found.append(Token(kind, key, text))
    return found


def is_named(text: str, entry: Entry, *, first: bool) -> bool:
    """Capitals make a name of a listed word: WHO, INTO, "Plan A", "with Will Smith"."""
    if len(text) > 1 and text.isupper():
        return entry.kind in ("role", "filler", "pronoun", "relative")
    return not first and text.istitle() and entry.kind in ("hedge", "article") and text != "The"


def unspaced_words(run: str, language: Language) -> Iterator[Token]:
    """With no dictionary, what the lists do not know is taken a character at a time."""
    known, characters = lexicon(language), tuple(run)
    at, glued = 0, False
    ending = 0  # So many more hiragana may be the inflection of the last word.
    while at < len(run):
        length, entry = unspaced_entry(known, run, characters, at)
        text = run[at : at + length]
        at += length
        if not entry and (text == "/" or (ending and HIRAGANA.match(text))):
            ending, glued = max(0, ending - 1), False
            continue
        kind, key = (entry.kind, entry.key) if entry else ("word", text)
        piece = kind == "word" and length == 1
        yield Token(kind, key, text, glued=glued and piece)
        glued = piece
        if kind != "filler":
            inflects = kind == "word" and not HIRAGANA.match(text) and not KATAKANA_WORD.match(text)
            ending = INFLECTION if inflects else 0


def unspaced_entry(known: Lexicon, run: str, characters: tuple[str, ...], at: int) -> tuple[int, Entry | None]:
    """The listed phrase or loan word that begins here, and its length."""
    length, entry = longest_phrase(known, characters, characters, at)
    if length > 1 and run[at] in PARTICLES:
        # 「ですべて」 and 「できれい」 begin with the particle で, and not with です and でき.
        longer, word_after = longest_phrase(known, characters, characters, at + 1)
        if word_after and word_after.kind != "filler" and longer >= length:
            length, entry = 1, known.exact[(run[at],)]
    loan = KATAKANA_WORD.match(run, at)
    if loan and len(loan[0]) > (length if entry else 0):
        return len(loan[0]), Entry("word", loan[0].replace("ー", "").replace("ッ", ""))
    return length, entry
