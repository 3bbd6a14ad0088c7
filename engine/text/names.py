"""Proper names in running text, and whether a page is about one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from engine.text.cues import cue
from engine.text.language import written_in
from engine.text.words import TOKEN, UNSPACED, UNSPACED_RUN, fold, stop_words
from store.records.evidence import Page

# A word outside the unspaced scripts, whole even as Node.js, O'Neil or C++.
WORD = re.compile(rf"[^\W{UNSPACED}](?:[^\W{UNSPACED}]|[-'’./&](?=[^\W{UNSPACED}]))*[+#]*")
QUOTED = re.compile(r"[“「『《]([^“”「」『』《》]{2,40})[”」』》]|(?<!\w)\"\s?([^\"]{2,60})\"")
BRACKETS = re.compile(r"\s*[(（][^()（）]*[)）]")
TITLE_BORDER = re.compile(r" [-|–—·] |[|｜]")
POSSESSIVE = re.compile(r"['’]s$")
KATAKANA_NAME = re.compile(r"[ァ-ヺー]{2,}(?:[・＝][ァ-ヺー]{2,})+")
JOINER = re.compile("of|the|d[aeiu]|del|della|de[nrs]|l[ae]|v[ao]n|bin|ibn|al|y|af|zu")
YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
HEAD_CHARS, OFTEN, CHARS_A_MENTION = 1_000, 3, 4_000
OPENING_CHARS = 60
HEADINGS = re.compile(r"^(?:#+ .*\s+)+")
SAME_THING = 0.6  # The likeness of a title to the name that its page is the entry for.
SHORT_FORM = re.compile(r"[A-Z]|St|Dr|Mr|Mrs|Ms|Jr|Sr|Mt")


def names_in(text: str) -> list[str]:
    """Runs of capitalised words and whatever stands in quotation marks, in the text's order."""
    found = [(start, text[start:end]) for start, end in name_spans(text)]
    found += [(match.start(), (match[1] or match[2]).strip()) for match in QUOTED.finditer(text)]
    found += [(match.start(), match[0]) for match in KATAKANA_NAME.finditer(text)]
    return list(dict.fromkeys(name for _, name in sorted(found)))


def name_spans(text: str) -> list[tuple[int, int]]:
    runs: list[list[re.Match[str]]] = []
    previous: re.Match[str] | None = None
    for word in WORD.finditer(text):
        opens = previous is None or _ends_sentence(previous[0], text[previous.end() : word.start()])
        joined = bool(runs) and runs[-1][-1] is previous and _joins(previous, text, word)
        if opens and _common(word[0]):
            pass
        elif joined and (_capital(word[0]) or JOINER.fullmatch(word[0]) or word[0][0].isdigit()):
            runs[-1].append(word)
        elif _capital(word[0]):  # A name may start with a number, as "12 Angry Men" does.
            counted = previous is not None and previous[0].isdigit() and text[previous.end() : word.start()] == " "
            runs.append([previous, word] if previous and counted and not YEAR.fullmatch(previous[0]) else [word])
        previous = word
    spans = []
    for run in runs:
        while JOINER.fullmatch(run[-1][0]):
            run.pop()
        if any(fold(word[0]).split("'")[0] not in stop_words() for word in run):
            spans.append((run[0].start(), run[-1].end() - 2 * bool(POSSESSIVE.search(run[-1][0]))))
    return spans


def _capital(word: str) -> bool:
    return word != word.lower()


def _common(word: str) -> bool:
    """Whether a word is a common one, whose capital at the start of a sentence makes no name."""
    return fold(word).split("'")[0] in stop_words() or cue("request").fullmatch(word) is not None


def _ends_sentence(word: str, gap: str) -> bool:
    return bool(re.search(r"[.?!\n。？！]", gap)) and not SHORT_FORM.fullmatch(word.split(".")[-1])


def _joins(previous: re.Match[str] | None, text: str, word: re.Match[str]) -> bool:
    if previous is None:
        return False
    gap = text[previous.end() : word.start()]
    if gap == ". ":
        return SHORT_FORM.fullmatch(previous[0].split(".")[-1]) is not None
    if gap == ", ":
        return not word[0][0].islower() and cue("rank").match(text, word.start()) is not None
    return gap in (" ", " & ") or (gap in (": ", " – ") and _capital(word[0]) and word[0].lower() in ("a", "the"))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, accents and punctuation."""
    return " ".join(TOKEN.findall(fold(name)))


def mentions(text: str, name: str) -> int:
    """How often the text holds the name, as whole words."""
    return len(_pattern(name).findall(fold(text)))


@lru_cache(maxsize=1024)
def _pattern(name: str) -> re.Pattern[str]:
    bare = fold(BRACKETS.sub("", name) or name)
    body = r"[\W_]{0,3}".join(map(re.escape, TOKEN.findall(bare))) + re.escape(bare[len(bare.rstrip("+#")) :])
    if not body:
        return re.compile("(?!)")
    inside = "a-z0-9_" if "_" in bare else "a-z0-9"  # work_mem is not in maintenance_work_mem.
    return re.compile(body if UNSPACED_RUN.search(bare) else rf"(?<![{inside}]){body}s?(?![{inside}+#])")


def subject_of(title: str) -> str:
    """What a title names, without its site and without a qualifier in brackets."""
    return BRACKETS.sub("", TITLE_BORDER.split(title)[0]).strip()


def likeness(title: str, name: str) -> float:
    """From 0 to 1: how surely a page of that title is about the name."""
    if key(title) == key(name):
        return 1.0
    one, other = key(subject_of(title)).split(), key(subject_of(name)).split()
    if not one or not other:
        return 0.0
    if one == other:
        return 0.8 if BRACKETS.search(name) and key(name) not in key(title) else 0.95
    head = key(subject_of(title).split(", ")[0]).split()
    if len(head) > 1 and head == other[: len(head)] and head in (other, one):
        return 0.75  # One of them goes on to a rank or a place.
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) > 1 and set(shorter) <= set(longer):  # A middle name or an epithet more.
        return 0.4 + 0.4 * len(shorter) / len(longer)
    return 0.0


def is_entry_for(title: str, text: str, name: str) -> float:
    """How surely a page is the entry for a name: by its title, or by another name that it opens with."""
    opens_with_it = " " in name and key(HEADINGS.sub("", text[:HEAD_CHARS])[:OPENING_CHARS]).startswith(key(name))
    return max(likeness(title, name), SAME_THING * opens_with_it)


def without(text: str, names: tuple[str, ...]) -> str:
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", " ", text)
    return text


@lru_cache(maxsize=256)
def subjects_of(question: str) -> tuple[str, ...]:
    """The words of a question's names, of which a page that answers it has to be about one."""
    if written_in(question) == "de":  # Every noun has a capital.
        return ()
    spans = (question[start:end] for start, end in name_spans(question) if start or not question[:end].istitle())
    words = (word for name in spans for word in re.findall(r"[^\W_]+[+#]*", name))
    return tuple(word for word in words if word != word.lower() and word.isalpha() and word.lower() not in stop_words())


def is_about_any(page: Page, names: Sequence[str]) -> bool:
    """Whether a page names one of them at its head, or often. With no names, any page is."""
    if not names:
        return True
    # A longer name may be the start of another form, and only its capital tells a short one from a common word.
    forms = (rf"(?i:{re.escape(name)})" if len(name) > 4 else rf"(?:{name}|{name.upper()})(?![a-z])" for name in names)
    pattern = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(forms)})")
    head = f"{page.site} {page.title} {unquote(page.url)}"
    named = any(mentions(head, name) for name in names) or pattern.search(f"{head} {page.text[:HEAD_CHARS]}")
    often = max(OFTEN, len(page.text) // CHARS_A_MENTION)
    return bool(named) or len(list(islice(pattern.finditer(page.text), often))) == often
