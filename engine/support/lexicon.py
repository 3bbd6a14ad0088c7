"""The word lists of assets/words/support, as tables to look words up in."""

import re
from collections import defaultdict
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
PIECE_OF_PHRASE = re.compile(r"/|[^\s/]+")
LETTERS_ONLY = bytes(byte if chr(byte).isalpha() else ord(" ") for byte in bytes(range(256)).lower())
OTHER_LETTER = re.compile(r"[^\x00-\x7f\W]")
SMALL_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Entry:
    kind: str  # A row of [grammar], or role, negation, hedge, condition, stress or word.
    key: str


@dataclass(slots=True)
class Lexicon:
    """A phrase is the tuple of its words; in Japanese and Chinese, of its characters."""

    exact: dict[tuple[str, ...], Entry] = field(default_factory=dict)
    stemmed: dict[tuple[str, ...], Entry] = field(default_factory=dict)
    longest: dict[str, int] = field(default_factory=dict)  # By a phrase's first word.
    sequels: dict[str, set[str]] = field(default_factory=dict)  # The second words of phrases, by their first.
    opposed: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    kin: dict[str, dict[str, str]] = field(default_factory=dict)  # How a statement's word is akin to a quote's.
    groups: dict[str, frozenset[str]] = field(default_factory=lambda: defaultdict(frozenset))

    def add(self, phrase: str, entry: Entry, *, inflects: bool = False) -> None:
        words = pieces(phrase)
        if inflects and not is_unspaced(phrase):
            self.stemmed.setdefault(words := tuple(map(stem, words)), entry)
        else:
            self.exact.setdefault(words, entry)
        self.sequels.setdefault(words[0], set()).update(words[1:2])
        self.longest[words[0]] = max(len(words), self.longest.get(words[0], 0))

    def key(self, phrase: str) -> str:
        words = pieces(phrase)
        stems = tuple(map(stem, words))
        entry = self.exact.get(words) or self.stemmed.get(stems)
        return entry.key if entry else " ".join(stems)

    def add_meaning(self, phrases: list[str], *, inflects: bool = True) -> str:
        """Phrases that say the same. Returns the key that they share."""
        entry = Entry("word", self.key(phrases[0]))
        for phrase in phrases:
            self.add(phrase, entry, inflects=inflects and phrase not in UNINFLECTED)
        return entry.key

    def add_opposites(self, row: str, *, inflects: bool = True) -> frozenset[str]:
        keys = frozenset(self.add_meaning(listed(side), inflects=inflects) for side in row.split("|"))
        for key in keys:
            self.opposed[key] |= keys - {key}
        return keys

    def add_kin(self, relation: str, rows: dict[str, str]) -> frozenset[str]:
        """Returns the keys of the rows. A broader word also covers the earlier rows of its narrower ones."""
        for phrase, others in rows.items():
            key = self.add_meaning([phrase])
            for other in (self.add_meaning([other]) for other in listed(others)):
                self.kin.setdefault(key, {})[other] = relation
                if relation == "broader":
                    self.kin[key] |= {each: kind for each, kind in self.kin.get(other, {}).items() if kind == relation}
                else:
                    self.kin.setdefault(other, {})[key] = relation
        return frozenset(map(self.key, rows))


# Their stems belong to other words: "founded" is not "found", nor "lowered" "lower".
UNINFLECTED = frozenset(
    {"founded", "formed", "lowered", "lowers", "contracted", "refusal", "shared", "was up", "was down"}
)


def listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


def is_unspaced(phrase: str) -> bool:
    return not phrase.isascii() and bool(compiled(CJK).search(phrase))


def pieces(phrase: str) -> tuple[str, ...]:
    return tuple(phrase) if is_unspaced(phrase) else tuple(PIECE_OF_PHRASE.findall(fold(phrase)))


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
    for kind, phrases in table["grammar"].items():
        for phrase in listed(phrases):
            found.add(phrase, Entry(kind, phrase))
    sections = {
        "auxiliaries": "auxiliary",
        "roles": "role",
        "negation": "negation",
        "hedges": "hedge",
        "conditions": "condition",
        "stresses": "stress",
    }
    for section, kind in sections.items():
        for key, phrases in table.get(section, {}).items():
            for phrase in listed(phrases):
                found.add(phrase, Entry(kind, key), inflects=key == "implied")
    words = table["words"]
    if "periods" in words:
        found.groups["periods"] = found.add_opposites(words["periods"], inflects=False)
    for row in words.get("same", ()):
        found.add_meaning(listed(row))
    for row in words["opposed"]:
        found.add_opposites(row)
    for group, phrases in table.get("groups", {}).items():
        found.groups[group] = frozenset(found.add_meaning([phrase]) for phrase in listed(phrases))
    found.add_kin("broader", table.get("broader", {}))
    found.add_kin("sum", table.get("sums", {}))
    found.groups["peoples"] = found.add_kin("origin", table.get("peoples", {}))
    found.groups["doers"] = found.add_kin("doer", table.get("doers", {}))
    for group, forms in table.get("forms", {}).items():
        found.groups[group] = frozenset(listed(forms))
    return found


@cache
def small_words(language: Language) -> frozenset[str]:
    return frozenset(words[0] for words, entry in lexicon(language).exact.items() if len(words) == 1)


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
