"""The things that a question compares, and the other names in it."""

import re

from engine.text.cues import has
from engine.text.keywords import unique
from engine.text.names import BRACKETS, QUOTED, key, name_spans

BETWEEN_NAMES = re.compile(r"\s*(?:,? ?(?:and|or|vs\.?|versus|with|to|than)(?: the)?|[,、/と和与或や跟]|还是)\s*", re.I)
THAN = re.compile(r" (?:is |are )?(?:\w+ ){1,2}than | (?:differs?|different) from | compares? (?:to|with) ")
CHOICE = re.compile(r"\b(?:or|both|same|out of)\b|^(?:[Ww]ho|[Ww]hich) .*\b(?:between|among)\b|还是|どちら")
THING = r"(?:an? |the )?([\w+#.'’-]+(?: [\w+#.'’-]+){0,4}?)"
AFTER = r"(?= (?:in|for|on|when|as|at|regarding|with|by)\b|[?,:;]|\.?$)"
# For options that are not written with capitals.
PHRASES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\bbetween {THING} and {THING}{AFTER}",
        rf"\bcompare {THING} (?:and|with|to) {THING}{AFTER}",
        rf"\bhow (?:do|does) {THING} and {THING} (?:differ|compare)",
        rf"\bhow (?:do|does|is|are) {THING} (?:differ from|different from|compare to|compare with) {THING}{AFTER}",
        rf"(?:^|[,:] ){THING} (?:vs\.?|versus) {THING}{AFTER}",
        rf"^(?:is|are) {THING} (?:more \w+|\w+er) than {THING}{AFTER}",
        r"^(?:请?(?:比较|对比))?([^，。、]{2,12}?)[和与跟]([^，。、]{2,12}?)(?:之间)?(?:的|有什么|有何)(?:区别|差异|不同|异同)",
        r"^([^、。]{1,14}?)と([^、。]{1,14}?)(?:の違い|の比較|を比較|はどう違|では?どちら)",
    )
)
FINAL_CHOICE = re.compile(r"^(?:which|who|what)\b[^,]*[,:] (.+) or (.+?)\s*\??$", re.IGNORECASE)
JAPANESE_TOPIC = re.compile(r"^([ァ-ヺー・\u4e00-\u9fff]{2,12})(?:について|に関して|とは|$)")
MOST_OPTIONS = 6


def options_in(sentence: str) -> tuple[str, ...]:
    """Two or more, or none."""
    if final := FINAL_CHOICE.match(sentence):
        first = final[1].rstrip(",").split(", ") if final[1].endswith(",") else [final[1]]
        return (*first, final[2])[:MOST_OPTIONS]
    chooses = has("interrogative", sentence) and (CHOICE.search(sentence) or THAN.search(sentence))
    if not (chooses or has("comparison", sentence)):
        return ()
    if named := listed_names(sentence):
        return named[:MOST_OPTIONS]
    for phrase in PHRASES:
        if found := phrase.search(sentence):
            return _core(found[1]), _core(found[2])
    return ()


def names_beside(text: str, options: tuple[str, ...]) -> list[str]:
    asides = [aside.span() for aside in BRACKETS.finditer(text)]
    spans = [span for span in qualified_spans(text) if not any(start <= span[0] < end for start, end in asides)]
    # A lone capital at the very start is only the start of a sentence.
    found = [text[start:end] for start, end in spans if start or not text[:end].istitle() or " " in text[:end]]
    found += [(match[1] or match[2]).strip() for match in QUOTED.finditer(text)]
    found += JAPANESE_TOPIC.findall(text)
    return unique([name for name in found if not any(key(name) in key(option) for option in options)])


def _core(thing: str) -> str:
    """Of a long description, the last name in it."""
    spans = name_spans(f"the {thing}") if len(thing.split()) > 1 else []
    return f"the {thing}"[slice(*spans[-1])] if spans else thing


def qualified_spans(text: str) -> list[tuple[int, int]]:
    """Each name with the short qualifier in brackets that follows it."""
    spans: list[tuple[int, int]] = []
    for start, end in name_spans(text):
        if not spans or start >= spans[-1][1]:
            qualifier = BRACKETS.match(text, end)
            short = qualifier and len(qualifier[0].split()) <= 5 and "," not in qualifier[0]
            spans.append((start, qualifier.end() if qualifier and short else end))
    return spans


def listed_names(sentence: str) -> tuple[str, ...]:
    """The longest run of two or more names with only commas and conjunctions between them."""
    lists: list[list[str]] = []
    last = 0
    for start, end in qualified_spans(sentence):
        gap = sentence[last:start]
        if lists and (BETWEEN_NAMES.fullmatch(gap) or THAN.fullmatch(gap)):
            lists[-1].append(sentence[start:end])
        else:
            lists.append([sentence[start:end]])
        last = end
    lists.sort(key=len, reverse=True)
    longest = tuple(dict.fromkeys(lists[0])) if lists else ()
    return longest if len(longest) > 1 else ()
