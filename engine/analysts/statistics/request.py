"""A request taken apart: its subject, and the separate things that it asks about it."""

import re
from dataclasses import dataclass

from engine.analysts.statistics.keywords import keywords
from engine.reading.cues import cue, cue_source, has, opens_with
from engine.reading.sentences import sentence_spans
from engine.reading.words import UNSPACED_RUN, roots, word_count

MOST_ASKS = 7
HEADING_WORDS = 14
NUMBERING = re.compile(
    r"(?:^|(?<=[\s:：;；。，求]))(?:[(（]?\d{1,2}[)）]|\d{1,2}[.、](?!\d)|[-*•](?= )|[①-⑩])\s*", re.M
)
BRACKETS = re.compile(r"\s*[(（][^()（）]*[)）]")
EDGES = " \t\"“”'‘’,，、:：;；.。?？!！—-*#"
SECOND_ASK = re.compile(
    r",? and (?=(?:how|what|why|which|when|where|who|is there|are there) )|[;；]"
    r"|，(?=并且?[为请给分]|再就是|同时|特别|以及)"
)
CLAUSE = re.compile(
    r"[,，:：—]|\s(?=(?:that|which|while|where|by|based on|such as|including|with|to|for|in|across|and) )"
)
ITEM_BORDER = re.compile(r",\s*(?:and |or |as well as )?|、|以及")


@dataclass(frozen=True, slots=True)
class Ask:
    text: str
    listed: bool = False  # An item of a list of aspects, which means little without the subject.


def sentences_of(request: str) -> list[str]:
    lines = NUMBERING.sub("\n", request).splitlines()
    found = [line[start:end] for line in lines for start, end in sentence_spans(line)]
    return [sentence for sentence in found if keywords(sentence)]


def asks_in(request: str) -> list[Ask]:
    """The first one holds the subject."""
    sentences = [bare for sentence in sentences_of(request) if keywords(bare := _without_persona(sentence))]
    wanted = [s for n, s in enumerate(sentences) if n == 0 or _asks(s) or word_count(s) <= HEADING_WORDS]
    asks: list[Ask] = []
    for sentence in wanted:
        for clause in SECOND_ASK.split(sentence):
            head, items = _split_list(clause)
            if not asks or not items:
                asks.append(Ask(head.strip()))
            asks += (Ask(item, listed=True) for item in items)
    kept: list[Ask] = []
    for ask in asks:
        words = set(roots(" ".join(keywords(stripped(ask.text)))))
        about_form = bool(kept) and has("presentation", ask.text) and word_count(ask.text) <= HEADING_WORDS
        if words and not about_form and not any(words <= set(roots(other.text)) for other in kept):
            kept.append(ask)
    while len(kept) > MOST_ASKS and (listed := [ask for ask in kept if ask.listed]):
        kept.remove(listed[-1])
    return kept[:MOST_ASKS] or [Ask(request.strip())]


def _without_persona(sentence: str) -> str:
    persona = cue("persona").match(sentence)
    return sentence[persona.end() :].lstrip(EDGES) if persona else sentence


def _asks(sentence: str) -> bool:
    bare = sentence.strip('"“” ')
    clauses = re.split(r"[,，] ?", bare)
    return bare.endswith(("?", "？")) or has("instruction", bare) or any(opens_with("request", c) for c in clauses)


def _split_list(clause: str) -> tuple[str, list[str]]:
    """A clause that ends in three or more short items, as what leads into them and the items."""
    bare = BRACKETS.sub("", clause)
    for opener in re.finditer(rf"{cue_source('listing')}|[:：]", bare, re.IGNORECASE):
        tail = re.split(r"，|等", bare[opener.end() :])[0] if "、" in bare else bare[opener.end() :]
        items = [stripped(item) for item in ITEM_BORDER.split(tail.strip(EDGES))]
        if len(items) == 2 and " and " in items[1]:
            items[1:] = items[1].split(" and ", 1)
        items = [item for item in items if keywords(item) and item.lower() != "etc"]
        if len(items) >= 3 and all(word_count(item) <= 7 for item in items):
            return bare[: opener.start()], items
    return clause, []


def stripped(text: str) -> str:
    """Without the words that only make it a request."""
    text = text.strip(EDGES)
    while opener := cue("instruction").match(text) or cue("request").match(text):
        if not keywords(rest := text[opener.end() :].lstrip(EDGES)):
            break
        text = rest
    while closing := re.search(cue_source("closing") + "$", text):
        if not keywords(rest := text[: closing.start()].rstrip(EDGES)):
            break
        text = rest
    return text


def heading_of(text: str) -> str:
    """A short line that names what the text asks."""
    line = " ".join(stripped(text).split())
    if word_count(line) > HEADING_WORDS:
        line = BRACKETS.sub("", line)
    opener = re.match(r"(?:what (?:is|are) )?(?:the|an?) (?=[a-z])", line, re.IGNORECASE)
    line = line[opener.end() :] if opener else line
    short = _shortened(line)
    whole_question = short == line and not opener and text.rstrip('"” ').endswith("?") and has("interrogative", line)
    return capitalised(short) + "?" * whole_question


def _shortened(line: str) -> str:
    if word_count(line) <= HEADING_WORDS + 4:
        return line
    cuts = [line[: border.start()] for border in CLAUSE.finditer(line)]
    fitting = [cut.strip(EDGES) for cut in cuts if 4 <= word_count(cut) <= HEADING_WORDS + 4]
    if fitting:
        return fitting[-1]
    return (line[: 2 * HEADING_WORDS] if UNSPACED_RUN.search(line) else " ".join(line.split()[:HEADING_WORDS])) + "…"


def capitalised(text: str) -> str:
    """A name such as "iOS" or "pg_dump" keeps its spelling."""
    return (
        text[0].upper() + text[1:] if re.match(r"[^\W\d_]+(?:[ ,'-]|$)", text) and text.split()[0].islower() else text
    )
