"""A request's own words, cut down to a heading."""

import re
from itertools import pairwise

from engine.text.cues import cue, cue_source, has, opens_with
from engine.text.keywords import keywords
from engine.text.names import BRACKETS, without
from engine.text.words import UNSPACED_RUN, stop_words, word_count

MOST_WORDS = 20
EDGES = " \t\"'‘’,，、:：;；.。?？!！—-*#"
ARTICLE = re.compile(r"(?:what (?:is|are) )?(?:the|an?|their|its) (?=[a-z])", re.IGNORECASE)
# Where a long line may be cut: between clauses if possible, or else before a phrase.
STRONG_BORDER = re.compile(
    r",(?!\d)|[，:：—]|\s(?=(?:that|which|while|where|based on|such as|including|through|using) )"
)
WEAK_BORDER = re.compile(r"\s(?=(?:by|with|to|for|in|from|across|under|and) )|以及|[并、]|方面的")


def stripped(text: str) -> str:
    """Without the words that only make it a request."""
    text = _trimmed(text)
    while opener := cue("instruction").match(text) or cue("request").match(text):
        if not keywords(rest := _trimmed(text[opener.end() :])):
            break
        text = rest
    while closing := re.search(cue_source("closing") + "$", text):
        if not keywords(rest := _trimmed(text[: closing.start()])):
            break
        text = rest
    return text


def _trimmed(text: str) -> str:
    text = text.strip(EDGES)
    return text.replace("“", "").replace("”", "").strip(EDGES) if text.count("“") != text.count("”") else text


def heading_of(text: str) -> str:
    line = " ".join(stripped(text).split())
    if text.rstrip().endswith(":") and line.rpartition(" ")[2] in stop_words():  # As in "Compare A and B for:".
        line = line.rpartition(" ")[0] or line
    if word_count(line) > MOST_WORDS - 4:
        line = BRACKETS.sub("", line)
    if word_count(line) > MOST_WORDS:
        line = stripped(_from_main_clause(line))
    article = ARTICLE.match(line)
    line = _shortened(line[article.end() :] if article else line)
    line = re.sub(r"(?<!\w)'(?=[^']*$)", "", _trimmed(line))  # A quotation mark that lost its partner.
    is_question = (
        not article
        and "?" in text
        and has("interrogative", line.split(", ")[-1] if opens_with("scene", line) else line)
        and not line.endswith("…")
    )
    return _capitalised(line) + "?" * (is_question or (". " in line and text.rstrip().endswith("?")))


def aspect_of(ask: str, options: tuple[str, ...]) -> str:
    """What the options are compared on: the stretch from the first keyword beside them to the last."""
    stretches = [part for part in re.split(r"\s{2,}", without(stripped(ask), options)) if keywords(part)]
    if not options or len(stretches) != 1:
        return ""
    words, stretch = keywords(stretches[0]), stretches[0]
    return _capitalised(stretch[stretch.find(words[0]) : stretch.rfind(words[-1]) + len(words[-1])])


def _from_main_clause(line: str) -> str:
    """Clauses that only set the scene give way to the one that asks."""
    starts = [0, *(border.end() for border in re.finditer(r"[,，:：] ?", line))]
    clauses = [(start, line[start:end]) for start, end in pairwise([*starts, len(line)])]
    sets_scene = opens_with("scene", line)
    asking = [start for start, clause in clauses[sets_scene:] if has("interrogative", clause)]
    plain = [start for start, c in clauses[1:] if opens_with("request", c) or not opens_with("scene", c)]
    return next((line[n:] for n in (*asking, *plain * sets_scene) if word_count(line[n:]) >= 6), line)


def _shortened(line: str) -> str:
    if word_count(line) <= MOST_WORDS:
        return line
    for border in (STRONG_BORDER, WEAK_BORDER):
        cuts = [line[: found.start()].strip(EDGES) for found in border.finditer(line)]
        whole = [cut for cut in cuts if cut and cut.split()[-1] not in stop_words()]
        if fitting := [cut for cut in whole if 6 <= word_count(cut) <= MOST_WORDS + 2]:
            return fitting[-1]
    return (line[: 2 * MOST_WORDS] if UNSPACED_RUN.search(line) else " ".join(line.split()[:MOST_WORDS])) + "…"


def _capitalised(text: str) -> str:
    """A name such as "iOS" or "pg_dump" keeps its spelling."""
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and re.fullmatch(r"(?:[^\W\d_]|['’,:/-])+", first) else text
