"""The word lists of assets/words/support, as tables to look words up in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from engine.assets import asset_table
from engine.text.words import fold, stem

Language = Literal["en", "ja", "zh", "other"]
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
HAN = "\u3005\u3400-\u9fff\uf900-\ufaff"
CJK = f"[{KANA}{HAN}]"
# Accents, and the vowel signs of Arabic, Indic scripts and Thai, which are no letters to a pattern.
COMBINING = r"[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff]"
TAIL = r"(?:\.\d+)*(?:\+\+|#)?"  # As in GPT4.1, C++ and C#.
MARK = r"(?P<mark>[,;:|()、?]|(?<= )--?(?= ))"
ASCII_PIECE = rf"\w+{TAIL}|{MARK}"
PIECE = rf"[\u30a1-\u30fa][\u30a1-\u30fa\u30fc]*|{CJK}|(?:[^\W{KANA}{HAN}]|{COMBINING})+{TAIL}|{MARK}"
LONGEST_WORD = 40
LETTERS_ONLY = bytes(byte if chr(byte).isalpha() else ord(" ") for byte in bytes(range(256)).lower())
OTHER_LETTER = re.compile(r"[^\x00-\x7f\W]")
SMALL_WORD = re.compile(r"[^\W\d_]+")


@dataclass(slots=True)
class Lexicon:
    """A phrase is the tuple of its words; in Japanese and Chinese, of its characters."""

    phrases: dict[tuple[str, ...], tuple[str, str]] = field(default_factory=dict)  # Their kinds and keys.
    longest: dict[str, int] = field(default_factory=dict)  # By a phrase's first word.
    stems: dict[str, tuple[str, str]] = field(default_factory=dict)  # Words that are known in any form.
    opposed: dict[str, set[str]] = field(default_factory=dict)

    def add(self, phrase: str, kind: str, key: str) -> None:
        words = forms_of(phrase)
        self.phrases.setdefault(words, (kind, key))
        self.longest[words[0]] = max(len(words), self.longest.get(words[0], 0))
        if phrase.endswith("~"):
            self.stems[root_of(words[0])] = kind, key

    def longest_at(self, forms: tuple[str, ...], at: int) -> tuple[int, str, str]:
        """The length, kind and key of the phrase that begins here. A word that is not listed has no kind."""
        for length in range(min(self.longest.get(forms[at], 0), len(forms) - at), 0, -1):
            if entry := self.phrases.get(forms[at : at + length]):
                return length, *entry
        return 1, *self.stems.get(root_of(forms[at]), ("", ""))


def piece_pattern(text: str) -> str:
    return ASCII_PIECE if text.isascii() else PIECE


def forms_of(phrase: str) -> tuple[str, ...]:
    return tuple(fold(found[0]) for found in compiled(piece_pattern(phrase)).finditer(phrase))


def root_of(form: str) -> str:
    return stem(form) if len(form) < LONGEST_WORD else form


def listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these that fits. Short ones keep their case, as "MB" and "Mb" must."""
    ordered = sorted(phrases, key=len, reverse=True)
    return "|".join(re.escape(phrase) if len(phrase) <= 3 else in_any_case(phrase) for phrase in ordered)


def in_any_case(phrase: str) -> str:
    """Among alternatives, one that opens with a plain letter or class is passed over at once."""
    return f"[{re.escape(phrase[0].lower() + phrase[0].upper())}](?i:{re.escape(phrase[1:])})"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For patterns of long lists or whole scripts, which would make the import slow."""
    return re.compile(pattern)


def is_plain_latin(text: str) -> bool:
    """It has no letter or digit outside ASCII, though it may have curly quotation marks and dashes."""
    return text.isascii() or not OTHER_LETTER.search(text)


def ascii_words(text: str) -> list[str]:
    """In lower case. Many times quicker than a pattern, for asking whether one is worth trying."""
    return text.encode("ascii", "replace").translate(LETTERS_ONLY).decode().split()


def figure_table(name: str) -> dict[str, Any]:
    table: dict[str, Any] = asset_table("words/support/figures.toml")[name]
    return table


@cache
def lexicon(language: Language) -> Lexicon:
    table, found = asset_table(f"words/support/{language}.toml"), Lexicon()
    for kind, rows in table["cues"].items():
        for key, phrases in rows.items():
            for phrase in listed(phrases):
                found.add(phrase, kind, key)
    for row in table["opposed"]:
        sides = {root_of(fold(side[0].rstrip("~"))): side for side in map(listed, row.split("|"))}
        for key, phrases in sides.items():
            found.opposed.setdefault(key, set()).update(sides.keys() - {key})
            for phrase in phrases:
                found.add(phrase, "word", key)
    for kind in ("idle", "small", "word"):
        for phrase in listed(table.get(kind, "")):
            found.add(phrase, kind, "in" if phrase in ("on", "at") else phrase)
    return found


@cache
def group(name: str) -> frozenset[str]:
    """The keys of a list in groups.toml."""
    keys = set()
    for word in listed(asset_table("words/support/groups.toml")[name]):
        forms = forms_of(word)
        known = [lexicon(each).longest_at(forms, 0) for each in (("en",) if word.isascii() else ("ja", "zh"))]
        keys |= {key for length, kind, key in known if kind and length == len(forms)} or {root_of(fold(word))}
    return frozenset(keys)


@cache
def small_words(language: Language) -> frozenset[str]:
    phrases = lexicon(language).phrases
    return frozenset(words[0] for words, (kind, _) in phrases.items() if len(words) == 1 and kind != "word")


def language_of(text: str) -> Language:
    """Which word list reads `text`. A few names in another script do not decide it."""
    if (
        not text.isascii()
        and (unspaced := len(compiled(CJK).findall(text)))
        and unspaced >= len(re.findall("[a-z]{2,} ", text))
    ):
        return "ja" if re.search(f"[{KANA}]", text) else "zh"
    if is_plain_latin(text):
        words = forms = ascii_words(text)
    else:
        words = SMALL_WORD.findall(text.lower())
        forms = [word if word.isascii() else fold(word) for word in words]
    foreign = sum(map(small_words("other").__contains__, forms)) + len(forms) - sum(map(str.isascii, forms))
    return "other" if foreign and foreign > sum(map(small_words("en").__contains__, words)) else "en"
