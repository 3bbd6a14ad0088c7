"""A request taken apart into the separate things that it asks."""

import re
from dataclasses import dataclass, replace

from engine.analysts.quoting.plan.headings import EDGES, stripped
from engine.text.cues import cue, cue_source, has, opens_with
from engine.text.keywords import keywords
from engine.text.names import BRACKETS
from engine.text.sentences import sentence_spans
from engine.text.words import roots, word_count

MOST_ASKS = 7
ITEM_WORDS, TERMS_WORDS = 8, 100
# The marks of a list: 1. (2) ③ 一是, or a bullet.
NUMBERING = re.compile(
    r"(?:^|(?<=[\s:：;；。，求]))(?:[(（]?\d{1,2}[)）]|\d{1,2}[.、](?!\d)|[①-⑩]|[一二三四五]是)\s*|^\s*[-*•] ", re.M
)
ITEM_MARK = "\x1f"
# Where one sentence goes on to ask a second thing: ", and how ...".
SECOND_ASK = re.compile(
    r", and (?=(?:how|what|why|which|when|where|who|is|are|does|do|can) )|(?<!how)(?<!why) and (?=(?:how|what) )|[;；]"
    r"|，(?=并且?[为请给分预]|再就是|同时|特别|以及各)"
)
ITEM_BORDER = re.compile(r",\s*(?:and |or |as well as )?|[、，]|以及")
# A subject and its aspects: Xについて、A、B、Cを含めて; and in Chinese, A、B、C等方面.
JAPANESE_LIST = re.compile(
    r"^(.+?)(?:について|に関して|の)、?((?:[^、]{1,12}、){2,}[^、]{1,12}?)(?:など)?(?:を含め|の観点|について|を)"
)
ENUMERATION = re.compile(r"(?:[^、，：的]{2,12}、){2,}[^、，：等]{2,14}(?=等(?:方面|维度|角度))")


@dataclass(frozen=True, slots=True)
class Ask:
    text: str
    listed: bool = False  # An item of a list of aspects, which means little without the subject.
    terms: str = ""  # What follows a question and only qualifies it: a definition, a condition, where to look.


def sentences_of(request: str) -> list[str]:
    """An item of a numbered list starts with `ITEM_MARK`."""
    found: list[str] = []
    for line in NUMBERING.sub("\n" + ITEM_MARK, request).split("\n"):
        bare = line.removeprefix(ITEM_MARK)
        pieces: list[str] = []
        for start, end in sentence_spans(bare):
            if pieces and bare[start].islower() and pieces[-1].endswith(("!", "?")):  # A title with a mark in it.
                pieces[-1] += " " + bare[start:end]
            else:
                pieces.append(bare[start:end])
        found += (ITEM_MARK * (n == 0 and bare != line) + piece for n, piece in enumerate(pieces))
    return [bare for sentence in found if keywords(bare := _without_persona(sentence))]


def asks_in(request: str) -> list[Ask]:
    """Sentences that only give background, or say how the report should look, ask nothing."""
    terms = _terms_by_sentence(sentences_of(request))
    sentences = list(terms)
    asking = [sentence for sentence in sentences if _asks(sentence)] or sentences[:1]
    if sentences and sentences[0] not in asking and _is_title(sentences[0]):
        asking.insert(0, sentences[0])
    asks: list[Ask] = []
    for sentence in asking:
        for clause in SECOND_ASK.split(sentence.removeprefix(ITEM_MARK).strip("（）")):
            head, items = _split_list(clause)
            if not asks or not items:
                asks.append(Ask(head.strip(), listed=bool(asks) and sentence.startswith(ITEM_MARK)))
            asks += (Ask(item, listed=True) for item in items)
        if asks and terms[sentence]:
            asks[-1] = replace(asks[-1], terms=terms[sentence].strip())
    return _distinct(asks) or [Ask(request.strip())]


def _terms_by_sentence(sentences: list[str]) -> dict[str, str]:
    """The sentences that stand by themselves. A question comes with those after it that ask for nothing new."""
    terms: dict[str, str] = {}
    last = ""
    for sentence in sentences:
        if last.endswith("?") and not _opens_an_ask(sentence):
            terms[last] += f" {sentence}" * (word_count(terms[last] + sentence) <= TERMS_WORDS)
        else:
            terms[last := sentence] = ""
    return terms


def _opens_an_ask(sentence: str) -> bool:
    if sentence.startswith(ITEM_MARK) or sentence.rstrip('"” ').endswith(("?", ":")):
        return True
    bare = cue("polite").sub("", cue("linking").sub("", sentence), count=1).strip(EDGES)
    return has("instruction", bare) or (opens_with("request", bare) and not has("presentation", bare))


def _distinct(asks: list[Ask]) -> list[Ask]:
    """Those that ask something new of the subject. Of too many, the last items of lists go first."""
    kept: list[Ask] = []
    for ask in asks:
        words = set(roots(" ".join(keywords(stripped(ask.text)))))
        about_form = bool(kept) and (has("presentation", ask.text) or ask.text.endswith((":", "：")))
        repeats = any(words <= set(roots(other.text)) for other in kept)
        if words and not (about_form or repeats or cue("request").fullmatch(ask.text)):
            kept.append(ask)
    while len(kept) > MOST_ASKS and (listed := [ask for ask in kept if ask.listed]):
        kept.remove(listed[-1])
    return kept[:MOST_ASKS]


def _without_persona(sentence: str) -> str:
    persona = cue("persona").match(sentence)
    return sentence[persona.end() :].lstrip(EDGES) if persona else sentence


def _asks(sentence: str) -> bool:
    bare = sentence.strip('"“” ')
    if sentence.startswith(ITEM_MARK) or bare.endswith(("?", "？")) or has("instruction", bare):
        return True
    clauses = [cue("linking").sub("", clause.strip(), count=1).strip() for clause in re.split(r"[,，:：]", bare)]
    return has("interrogative", bare) or any(opens_with("request", clause) for clause in clauses)


def _is_title(sentence: str) -> bool:
    return (
        not has("first_person", sentence)
        and word_count(sentence) <= 20
        and not has("statement", sentence)
        and not sentence.endswith((":", "："))
    )


def _split_list(clause: str) -> tuple[str, list[str]]:
    """A clause that ends in three or more short items, as what leads into them and the items."""
    bare = BRACKETS.sub("", clause)
    if found := JAPANESE_LIST.search(bare):
        return found[1], [stripped(item) for item in found[2].split("、")]
    if found := ENUMERATION.search(bare):
        return bare[: found.start()].rpartition("，")[0] or bare, [stripped(item) for item in found[0].split("、")]
    for opener in re.finditer(rf"{cue_source('listing')}|[:：]", bare, re.IGNORECASE):
        tail = re.split(r"，|等", bare[opener.end() :])[0] if "、" in bare else bare[opener.end() :]
        items = [stripped(item) for item in ITEM_BORDER.split(tail.strip(EDGES))]
        if len(items) > 1 and ", and " not in tail:
            items[-1:] = items[-1].split(" and ", 1)
        short = all(word_count(item) <= ITEM_WORDS for item in items)
        clauses = opener[0] == "：" and "、" not in tail
        if len(items) >= 3 and short and not clauses and not cue("listing").search(items[0]):
            return bare[: opener.start()], [item for item in items if not re.match(r"etc|others?\b", item)]
    return clause, []
