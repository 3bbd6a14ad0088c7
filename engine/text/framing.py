"""What a page prints and does not assert, as its headings, notices and neighbouring sentences tell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.assets import asset_table
from engine.text.dates import DAY_FIRST, MONTH_FIRST, NUMERIC, month_number
from engine.text.evidence import Passage
from engine.text.words import word_count

ENDS = 25  # Notices stand among this many passages at either end of a page.
REACH = 60  # The passages that one sentence can speak for.
LONGEST_NOTICE, LONGEST_LABEL = 400, 60  # Characters.
SHORT_BLOCK = 3  # Sentences.
LABELLED = re.compile(r"([^:：.]{1,30})[:：]\s*(\S.*)")
FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
DAY_AND_MONTH = re.compile(r"\d\d?(?:st|nd|rd|th|\.)? (?:de )?([^\W\d]+)|([^\W\d]+)\.? \d\d?\b|\d+月\d+日")


@dataclass(frozen=True, slots=True)
class Disowned:
    kind: str  # The name of the cue that tells.
    label: str  # The page's own words for it.
    instead: tuple[int, int] | None = None  # The span that says so, and is worth quoting in its place.


@cache
def cue(name: str) -> re.Pattern[str]:
    choices = "|".join(asset_table("words/framing.toml")[name])
    return re.compile(f"(?:{choices})[a-zà-ÿ]*", re.IGNORECASE)  # A stem is shown as its whole word.


@lru_cache(maxsize=16_384)
def said(name: str, text: str) -> str:
    """The words of a short text that fit a cue."""
    found = cue(name).search(text[:LONGEST_NOTICE])
    return found[0].strip(" :：[]【】") if found else ""


def disowned(title: str, every: Sequence[Passage], n: int) -> Disowned | None:
    """How a page sets its passage `n` apart, if it does."""
    return (
        by_notice(title, every, n)
        or by_denial(every, n)
        or by_heading(title, every, n)
        or by_label(every, n)
        or as_example(every, n)
    )


def block_of(every: Sequence[Passage], n: int) -> range:
    """The passages of the paragraph or item that holds this one."""
    first = last = n
    while first and every[first - 1].block == every[n].block:
        first -= 1
    while last + 1 < len(every) and every[last + 1].block == every[n].block:
        last += 1
    return range(first, last + 1)


def span_of(every: Sequence[Passage], places: range) -> tuple[int, int]:
    return every[places[0]].start, every[places[: SHORT_BLOCK + 1][-1]].end


def notices(every: Sequence[Passage]) -> list[tuple[str, str, range]]:
    """The kind, the telling words and the passages of each notice about the page."""
    found = []
    for n in (*range(len(every))[:ENDS], *range(ENDS, len(every))[-ENDS:]):
        opens = every[n].headings[-1:] if not n or every[n - 1].headings != every[n].headings else ()
        for kind in ("retracted", "satire", "correction") if every[n].kind in ("sentence", "item") else ():
            # A heading such as "Satire" or "Retraction" more often names a topic.
            headed = said(kind, opens[0]) if opens and kind == "correction" else ""
            bare = word_count(every[n].text) < 4 and not headed
            if (label := said(kind, every[n].text) or headed) and not (bare and every[n].kind == "item"):
                over = bare and kind != "satire" and n + 1 < len(every)  # A bare label stands over its notice.
                found.append((kind, label, range(n, block_of(every, n + over).stop)))
    return found


def by_notice(title: str, every: Sequence[Passage], n: int) -> Disowned | None:
    found = notices(every)
    if any(n in places for _, _, places in found):
        return None
    for kind, _, places in sorted(found, key=lambda each: word_count(every[each[2][-1]].text) < 4):
        if kind != "correction" or is_corrected(every[n].text, " ".join(every[m].text for m in places)):
            shortest = min((label for other, label, _ in found if other == kind), key=len)
            return Disowned(kind, "Later corrected" if kind == "correction" else shortest, span_of(every, places))
    labelled = LABELLED.fullmatch(title.replace("]", ":"))
    for kind in ("retracted", "satire") if labelled and labelled[1].isupper() else ():
        if label := said(kind, title):
            return Disowned(kind, label)
    return None


def is_corrected(sentence: str, notice: str) -> bool:
    """Whether a sentence has what a correction calls wrong: the words after its "not", or else any of its figures."""
    wrong = [" ".join(part.split()[:3]) for part in cue("instead_of").split(notice)[1:]]
    values = {value for part in wrong for value in FIGURE.findall(part) or re.findall(r"\b[A-ZÀ-Þ]\w+", part)}
    if not values:
        undated = re.sub("|".join(each.pattern for each in (NUMERIC, DAY_FIRST, MONTH_FIRST)), without_date, notice)
        values = set(FIGURE.findall(DAY_AND_MONTH.sub(without_date, undated)))
    return not values.isdisjoint((*FIGURE.findall(sentence), *re.findall(r"\w+", sentence)))


def without_date(match: re.Match[str]) -> str:
    words = [group for group in match.groups() if group and group.isalpha()]
    return match[0] if words and not month_number(words[0]) else " "


def by_denial(every: Sequence[Passage], n: int) -> Disowned | None:
    """The next sentence denies it, or the next paragraph denies its own, or a sentence denies its whole list."""
    block, after = block_of(every, n), n + 1
    while after < min(len(every), n + REACH) and every[after].kind == every[n].kind == "item":
        after += 1
    tries = [("denial", n + 1), ("denial_of_all", after)]
    tries += [("denial", block.stop)] if len(block) <= SHORT_BLOCK else []
    for name, m in tries if every[n].kind != "code" and not said("denial", every[n].text) else ():
        if m < len(every) and not every[n].text.endswith(("?", "？")) and (label := said(name, every[m].text)):
            _, end = span_of(every, range(m, block_of(every, m).stop))
            adjacent = m - n <= SHORT_BLOCK and every[m].headings == every[n].headings
            return Disowned("denial", label, (every[n if adjacent else m].start, end))
    return None


def by_heading(title: str, every: Sequence[Passage], n: int) -> Disowned | None:
    passage = every[n]
    own = [heading for heading in passage.headings if heading not in title or len(heading) < len(title) / 2]
    if own and said("asks", own[-1]):
        return Disowned("asks", said("asks", own[-1]))
    if not own and is_asked(every, n):
        return Disowned("asks", "Question")
    # Under a title such as "Ten myths", only a list is taken for them. The prose is the author's answer.
    for heading in own[-1:] or (passage.headings[-1:] if passage.kind == "item" else ()):
        labelled = LABELLED.fullmatch(heading)  # With "Myth 2: It is safe", the answer to it follows.
        states_it = labelled and said("untrue", labelled[1]) and word_count(labelled[2]) > 2
        if calls_untrue(heading) and not states_it and not is_answer(every, n):
            return Disowned("untrue", heading[:LONGEST_LABEL])
    for heading in reversed(own):
        if said("limited", heading) and not said("limited", passage.text):
            return Disowned("limited", heading if len(heading) <= LONGEST_LABEL else said("limited", heading))
    return None


def calls_untrue(text: str) -> bool:
    return bool(said("untrue", text)) and not said("true", text)


def is_answer(every: Sequence[Passage], n: int) -> bool:
    """Whether its paragraph has turned, by this sentence, to what is true."""
    opened = (every[m].text for m in block_of(every, n) if m <= n)
    return any(said("true", text[:25]) or said("denial", text) for text in opened)


def is_asked(every: Sequence[Passage], n: int) -> bool:
    """Whether it stands with a question, in the text before the heading of a reply."""
    end = next((m for m in range(n, min(len(every), n + REACH)) if every[m].headings != every[n].headings), None)
    if end is None or not every[end].headings or not said("replies", every[end].headings[-1]):
        return False
    return any(each.text.endswith(("?", "？")) for each in every[max(0, end - REACH) : end])


def by_label(every: Sequence[Passage], n: int) -> Disowned | None:
    """Its paragraph opens with "Myth:", or the line before calls what follows untrue."""
    first = every[block_of(every, n)[0]]
    if first.kind in ("row", "code") or is_answer(every, n):
        return None
    if (labelled := LABELLED.match(first.text)) and word_count(labelled[1]) < 4 and calls_untrue(labelled[1]):
        return Disowned("untrue", labelled[1])
    opens = first.before.endswith((":", "：")) or first.kind == "item" or word_count(first.before) < 4
    if opens and calls_untrue(first.before):
        lead = first.before.rstrip(":：.。")
        return Disowned("untrue", lead if len(lead) <= LONGEST_LABEL else said("untrue", lead))
    return None


def as_example(every: Sequence[Passage], n: int) -> Disowned | None:
    """A heading or a sentence of its section says that it is made up."""
    passage = every[n]
    if said("invented", passage.text):
        return None
    if passage.headings and (label := said("invented", passage.headings[-1])):
        return Disowned("invented", label)
    has_figure = passage.kind == "row" or bool(FIGURE.search(passage.text))
    for m in range(max(0, n - REACH), min(len(every), n + REACH)):
        other = every[m]
        if other.kind == "code" or passage.headings[: len(other.headings)] != other.headings:
            continue
        follows = m < n and (other.block == passage.block or other.text == passage.before)
        if label := said("invented", other.text):
            under_table = m > n and all(each.kind == "row" for each in every[n:m])
            if follows or under_table or (has_figure and said("below" if m < n else "above", other.text)):
                return Disowned("invented", label, (other.start, other.end))
        elif follows and has_figure and passage.kind != "code" and (label := said("supposed", other.text)):
            return Disowned("supposed", label)
    return None


def reply_to(title: str, every: Sequence[Passage], n: int) -> tuple[int, int] | None:
    """The first paragraph after passage `n` that the page does assert, such as the fact after a myth."""
    later = (m for m in range(n + 1, min(len(every), n + REACH)) if every[m].kind in ("sentence", "item"))
    first = next((m for m in later if word_count(every[m].text) > 3 and not disowned(title, every, m)), None)
    return None if first is None else span_of(every, range(first, block_of(every, first).stop))
