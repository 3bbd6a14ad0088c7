"""A sentence as its words, names, figures and dates."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from engine.gates.support.dates import Date, find_dates
from engine.gates.support.figures import Figure, find_figures
from engine.gates.support.identity import INVISIBLE
from engine.gates.support.lexicon import HAN, KANA, Entry, Language, Lexicon, compiled, lexicon
from engine.gates.support.numerals import with_halves
from engine.reading.words import fold, stem

RAISED = re.compile("[⁰¹²³⁴-⁹⁻]+")
VULGAR = re.compile(r"(\d{0,9})([¼-¾⅐-⅞])")
SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "‑": "-", "—": ";", "’": "'", "‘": "'"})
BROKEN_WORD = re.compile(r"(?<=[a-z])-[ \t]*\r?\n\s*(?=[a-z])")
CONTRACTION = r"(?i)\b(?:can't|cannot|won't|(?:it|that|there|he|she)'s)\b|n't\b|'(?:re|ve|ll)\b"
IN_FULL = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
}
DECADE = re.compile(r"(?<=\d{3}0)'s\b")
FULL_DATE = r"(?:\d\d? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?,) \d{4}"
LIFESPAN = rf"\(({FULL_DATE}) ?--? ?({FULL_DATE})\) was(?= an? (?:[\w-]+ ){{0,4}}[a-z]{{2,20}}(?:er|or|ist|ian|ess)\b)"
REFERENCE = re.compile(r"\[\d{1,3}\]")
LETTER = rf"(?:[^\W{KANA}{HAN}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff])"
PIECE = (
    rf"(?P<unspaced>/?[{KANA}{HAN}]+)|(?P<word>(?:[A-Za-z]\.){{1,3}}[A-Za-z]\b|{LETTER}+(?:\.\d+)*(?:\+\+|#)?|[<>!]=|[<>=/&])"
    r"(?P<owner>'s\b|(?<=s)'(?= [a-z]))?(?:(?<=\.[A-Za-z])\.)?|(?P<mark>[,;:|()\[\]、✗✘❌]| - | -- )"
)
ASCII_PIECE = PIECE.replace(LETTER, r"\w").replace(f"/?[{KANA}{HAN}]+", "(?!)")  # The same, but quicker.
KATAKANA_WORD = re.compile("[\u30a1-\u30fa][\u30a1-\u30fa\u30fc]*")
HIRAGANA = re.compile("[\u3041-\u3096\u30fc]")
LONGEST_WORD = 40
LONGEST_PHRASE = 6  # In the lists of spaced scripts.
SHAPED = re.compile(r"^\S+[A-ZÀ-Þ]\S*$|[A-Za-z][\d_]|_\w")  # As SQLite, x402 and max_size.
PARTICLES = "でにはともの"
INFLECTION = 2  # The most hiragana after a kanji that are taken for its ending.


@dataclass(slots=True, eq=False)
class Token:
    kind: str  # word, figure, mark (punctuation), or a kind of lexicon entry.
    key: str  # What two tokens must share to mean the same.
    text: str
    value: Figure | Date | None = None
    name: bool = False
    glued: bool = False  # It continues the word of the token before, in an unspaced script.
    # Where it stands, which clauses.py fills in.
    at: int = 0
    clause: int = 0
    segment: int = 0
    role: str = ""  # The preposition or particle that governs it.
    lead: str = ""  # The kind of the function word before it.
    auxiliary: str = ""  # The last "is", "has" or the like before it in its clause.
    means: bool = False  # It is the verb of "by locking".
    under: "Token | None" = None  # The word before the "that" of the clause that it is in.


def plain(text: str) -> str:
    """With the typography taken out."""
    if not text.isascii():
        text = RAISED.sub(r"^\g<0>", INVISIBLE.sub("", text))
        text = VULGAR.sub(lambda found: f"{int(found[1] or 0) + unicodedata.numeric(found[2]):g}", text)
        text = unicodedata.normalize("NFKC", text).translate(SIGNS)
    text = compiled(LIFESPAN).sub(r"(born \1, died \2) was", text) if ") was" in text else text
    text = REFERENCE.sub("", with_halves(text))
    text = " ".join((BROKEN_WORD.sub("", text) if "\n" in text else text).split())
    if "'" not in text and "annot" not in text.lower():
        return text
    text = DECADE.sub("s", text)
    return compiled(CONTRACTION).sub(lambda found: IN_FULL.get(found[0].lower(), f"{found[0][:-2]} is"), text)


def scan(text: str, language: Language) -> list[Token]:
    """`text` is plain."""
    tokens: list[Token] = []
    position = 0
    for start, end, date in sorted(find_dates(text), key=lambda found: found[0]):
        tokens += (*undated(text[position:start], language), Token("figure", str(date), text[start:end], date))
        position = end
    tokens += undated(text[position:], language)
    mark_names(tokens, language)
    return tokens


def undated(text: str, language: Language) -> list[Token]:
    found: list[Token] = []
    position = 0
    for start, end, figure in find_figures(text, decimal_comma=language == "other"):
        if figure.end != "to":
            found += words(text[position:start], language)
        key = f"{figure.amount.normalize() or figure.digits} {figure.unit}"
        found.append(Token("figure", key, text[start:end].strip(), figure))
        position = end
    return found + words(text[position:], language)


def words(text: str, language: Language) -> list[Token]:
    spaced: Language = "other" if language == "other" else "en"
    found: list[Token] = []
    run: list[str] = []
    for unspaced, word, owner, mark in compiled(ASCII_PIECE if text.isascii() else PIECE).findall(text):
        if word:
            run.append(word)
            if not owner:
                continue
        found += spaced_words(run, spaced)
        run = []
        if unspaced:
            found += unspaced_words(unspaced, "zh" if language == "zh" else "ja")
        else:
            found.append(Token("owner", "", "'s") if owner else Token("mark", mark.strip(), mark))
    return found + spaced_words(run, spaced)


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


def spaced_words(run: list[str], language: Language) -> list[Token]:
    known, found, at = lexicon(language), [], 0
    spellings = [*map(form_and_stem, run), ("", "")]
    while at < len(run):
        (form, root), (next_form, next_root) = spellings[at], spellings[at + 1]
        if form not in known.longest and root not in known.longest and len(form) > 2:
            found.append(Token("word", root, run[at]))
            at += 1
            continue
        opens = (form, next_form) in known.openings or (root, next_root) in known.openings
        phrase = tuple(run[at : at + LONGEST_PHRASE]) if opens else (run[at],)
        length, kind, key, text = reading(phrase, language, at == 0)
        if kind:
            found.append(Token(kind, key, text))
        at += length
    return found


def is_named(text: str, entry: Entry, *, first: bool) -> bool:
    """Capitals make a name of a listed word: WHO, INTO, "Plan A", "with Will Smith"."""
    if len(text) > 1 and text.isupper():
        return entry.kind in ("role", "filler", "pronoun", "relative")
    return not first and text.istitle() and entry.kind in ("hedge", "article") and text != "The"


def unspaced_words(run: str, language: Language) -> Iterator[Token]:
    """With no dictionary, what the lists do not know is taken a character at a time."""
    known, characters = lexicon(language), tuple(run)
    at, ending, glued = 0, 0, False
    while at < len(run):
        length, entry = longest_phrase(known, characters, characters, at)
        if length > 1 and run[at] in PARTICLES:
            # 「ですべて」 and 「できれい」 begin with the particle で, and not with です and でき.
            longer, word_after = longest_phrase(known, characters, characters, at + 1)
            if word_after and word_after.kind != "filler" and longer >= length:
                length, entry = 1, known.exact[(run[at],)]
        loan = KATAKANA_WORD.match(run, at)
        if loan and len(loan[0]) > (length if entry else 0):
            length, entry = len(loan[0]), Entry("word", loan[0].replace("ー", "").replace("ッ", ""))
        text = run[at : at + length]
        at += length
        if not entry and (text == "/" or (ending and HIRAGANA.match(text))):
            ending, glued = max(0, ending - 1), False
            continue
        word = not entry or entry.kind == "word"
        piece = word and length == 1
        yield Token(entry.kind if entry else "word", entry.key if entry else text, text, glued=glued and piece)
        glued = piece
        ending = (
            INFLECTION
            if word and not HIRAGANA.match(text) and not loan
            else 0
            if word or (entry and entry.kind != "filler")
            else ending
        )


def mark_names(tokens: list[Token], language: Language) -> None:
    """A capital at the start of a sentence or cell shows nothing, nor does any in German."""
    opening = True
    for token in tokens:
        if token.kind == "word" and not (token.text.isalpha() and token.text.islower()):
            telling = language in ("ja", "zh") or (language == "en" and not opening)
            token.name = (telling and token.text[0].isupper()) or (
                not (token.text.isalpha() and token.text.istitle()) and bool(SHAPED.search(token.text))
            )
        opening = token.kind == "mark" and token.key == "|"
    for token, following in pairwise(tokens[:2]):
        if token.kind == "word" and token.text.istitle() and (following.name or following.kind == "owner"):
            token.name = language == "en"
