"""From a stretch that bears on a question, the few sentences that are worth quoting."""

from collections.abc import Sequence, Set

from engine.retrieval import Ranker
from engine.retrieval.naming import NAMED_PART, names_row
from engine.text.cues import has
from engine.text.evidence import Passage
from engine.text.passages import passages, passages_in
from engine.text.standalone import continues, first_needed, is_prose
from engine.text.stretches import USUAL_CHARS, Stretch
from engine.text.words import word_count
from store.records.evidence import Page

LONGEST_QUOTE = 1_200  # Characters.
MOST_CODE_LINES = 12
ROUGH = 0.15  # Taken off the cosine of what is no whole statement: a label, a question or a pointer to elsewhere.


def spans_in(ranker: Ranker, question: str, page: Page, stretch: Stretch, chars: int) -> list[tuple[int, int, float]]:
    """The start, end and cosine of a stretch's quotes, best first.

    Each is a sentence or a row, with what it leans on, and with its neighbours up to about `chars` characters.
    """
    every, inside = passages(page.text), passages_in(page.text, stretch.start, stretch.end)
    offset = every.index(inside[0]) if inside else 0
    # Code is shown after the sentence that leads into it.
    led = dict.fromkeys(n - (p.kind == "code") for n, p in enumerate(inside, offset) if n or p.kind != "code")
    places = [n for n in led if is_quotable(every[n]) and every[n].headings == stretch.headings]
    if any(reads_whole(every, n) for n in places):
        places = [n for n in places if reads_whole(every, n) or not has("signpost", every[n].text)]
    elif all(has("signpost", every[n].text) or word_count(every[n].text) < 4 for n in places):
        return []
    texts = [f"{every[n].text}\n{code_after(every, n) or ''}" for n in places]
    near = dict(zip(places, ranker.closeness(question, texts), strict=True))
    # A long quote is one of the best, and is worth the reranker's time.
    weighed = ranker.as_answers(question, texts) if chars > USUAL_CHARS / 2 else near.values()
    # A row's headers and figures drown its label.
    named = {n: NAMED_PART * names_row(question, page.text[every[n].start : every[n].end]) for n in places}
    scores = {n: s + named[n] - ROUGH * (not reads_whole(every, n)) for n, s in zip(places, weighed, strict=True)}
    spans, taken = [], set[int]()
    for best in sorted(places, key=lambda n: -scores[n]):
        if best not in taken and taken.isdisjoint(span := around(every, best, chars, scores.keys() - taken)):
            spans.append((every[span[0]].start, every[span[-1]].end, near[best]))
            taken.update(span)
    return spans


def around(every: Sequence[Passage], n: int, chars: int, free: Set[int]) -> range:
    if every[n].kind == "row":
        return range(n, n + 1)
    first, last = n if (needed := first_needed(every, n)) is None else needed, n
    while True:
        room = chars - (every[last].end - every[first].start)
        if goes_on(every, every[first], last, room):
            last += 1
        elif first - 1 in free and every[first - 1].block == every[first].block and len(every[first - 1].text) < room:
            first -= 1
        else:
            return range(first, last + 1)


def is_quotable(passage: Passage) -> bool:
    fits = word_count(passage.text) >= 2 and len(passage.text) <= LONGEST_QUOTE
    return fits and passage.kind != "code" and not has("furniture", passage.text)


def reads_whole(every: Sequence[Passage], n: int) -> bool:
    return every[n].kind == "row" or is_prose(every[n].text) or code_after(every, n) is not None


def goes_on(every: Sequence[Passage], first: Passage, n: int, room: int) -> bool:
    """Whether the next passage belongs to the quote: as its paragraph, its list, or what a label or question opens."""
    if n + 1 == len(every) or not is_quotable(following := every[n + 1]) or following.kind == "row":
        return False
    if following.headings != every[n].headings:
        return False
    if following.block == every[n].block:
        return len(following.text) < room or continues(every[n].text, following.text)
    opens = not is_prose(every[n].text) and every[n].kind == "sentence"
    in_its_list = every[n].kind == following.kind == "item" and first.kind == "sentence"
    return room > 0 if opens else in_its_list and len(following.text) < room


def code_after(every: Sequence[Passage], n: int) -> str | None:
    """The short piece of code that follows a sentence."""
    follows = n + 1 < len(every) and every[n + 1].kind == "code" and every[n + 1].headings == every[n].headings
    return every[n + 1].text if follows and every[n + 1].text.count("\n") < MOST_CODE_LINES else None
