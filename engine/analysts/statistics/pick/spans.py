"""From a passage that answers, the stretch of its page that is worth quoting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.analysts.statistics.pick.focus import Focus
from engine.retrieval.page_index import PageIndex
from engine.text.cues import has, opens_with
from engine.text.passages import Passage
from engine.text.standalone import continues, first_needed, is_prose, refers_back
from engine.text.words import word_count

COMFORTABLE_WORDS = 70
MOST_WORDS = 160
MOST_CODE_LINES = 12
MOST_JOINED = 5  # Passages.
SECTION_NUMBER = re.compile(r"^(?:Chapter |Appendix )?(?:\d+|[A-Z](?=\.))(?:\.\d+)*\. ")
# Marks of code in prose: a_name, call(), operators, a.dotted.name, TWO KEYWORDS.
CODE_WORD = re.compile(r"\w_\w|\w\(|[={}<>→]|[a-z]\.\w+\.[a-z]|[A-Z]{3} [A-Z]{3}")


@dataclass(frozen=True, slots=True)
class PassageSpan:
    first: int  # Passages, by their place in the page.
    last: int
    score: float

    def text_in(self, index: PageIndex) -> str:
        return " ".join(passage.text for passage in index.passages[self.first : self.last + 1])


def span_around(index: PageIndex, n: int, scores: Sequence[float], focus: Focus) -> PassageSpan | None:
    """None if it cannot be read alone. The answer to one fact is worth quoting even in a rough form."""
    found, passage = index.passages, index.passages[n]
    if passage.kind == "code" or has("furniture", passage.text) or word_count(passage.text) < 3:
        return None
    if passage.kind == "row":
        fits = word_count(passage.text) <= COMFORTABLE_WORDS
        return PassageSpan(n, n, scores[n] * (0.97 if focus.one_fact else 0.6)) if fits else None
    if focus.favoured == "procedure" and (step := _step_at(found, n)):
        return PassageSpan(*step, scores[n])
    first, last, quality = first_needed(found, n), _end_of_what_it_opens(found, n), 1.0
    if first is None:
        if not focus.one_fact:
            return None
        first, quality = n - (n > 0 and found[n - 1].block == passage.block), 0.92
    shows = last > n or code_after(found, n) is not None
    if not all(is_prose(found[m].text) for m in range(first, n + (not shows))):
        cut = n + 1 < len(found) and continues(passage.text, found[n + 1].text)
        if not focus.one_fact or (passage.text.endswith(("?", "？")) and not cut) or word_count(passage.text) < 6:
            return None
        quality *= 0.85
    last = last if shows or not focus.one_fact else _with_answer(found, n, focus)
    while not shows and _goes_on(found, PassageSpan(first, last, scores[n]), scores, focus):
        last += 1
    if (label := index.opening_label(n)) is not None and _needs_label(found, label, first, focus):
        first = label
    text = " ".join(p.text for p in found[first : last + 1])
    if word_count(text) > MOST_WORDS:
        return None
    if focus.one_fact:
        quality *= 0.8 if shows and last == n else 1
    elif not (shows and focus.favoured == "procedure"):  # Instructions are seldom plain.
        quality *= _plainness(text, passage, shows, focus) ** (0.5 if focus.thesis else 1)
    return PassageSpan(first, last, scores[n] * quality)


def without_overlaps(spans: Sequence[PassageSpan], *, join: bool) -> list[PassageSpan]:
    """Best first. With `join`, one that overlaps a better one lengthens it, since either may hold the answer."""
    kept: list[PassageSpan] = []
    for span in sorted(spans, key=lambda span: -span.score):
        clashing = [other for other in kept if span.first <= other.last and other.first <= span.last]
        first, last = min(s.first for s in (span, *clashing)), max(s.last for s in (span, *clashing))
        if not clashing:
            kept.append(span)
        elif join and last - first < MOST_JOINED:
            kept[kept.index(clashing[0])] = PassageSpan(first, last, clashing[0].score)
            kept = [other for other in kept if other not in clashing[1:]]
    return kept


def code_after(found: Sequence[Passage], n: int) -> str | None:
    """The short piece of code that a sentence leads into."""
    leads = found[n].text.endswith((":", "：")) and n + 1 < len(found) and found[n + 1].kind == "code"
    return found[n + 1].text if leads and found[n + 1].text.count("\n") < MOST_CODE_LINES else None


def is_step(found: Sequence[Passage], n: int) -> bool:
    """It leads into code, under a heading that promises instructions."""
    return code_after(found, n) is not None and has("procedure_heading", " ".join(found[n].headings[-1:]))


def term_above(passage: Passage) -> str:
    """The heading of a definition in a reference manual, without which it says little."""
    heading = SECTION_NUMBER.sub("", "".join(passage.headings[-1:]))
    return heading if word_count(heading) <= 6 and (heading[:1].islower() or re.search(r"\w[_(]", heading)) else ""


def _step_at(found: Sequence[Passage], n: int) -> tuple[int, int] | None:
    """An instruction with its code. In a list of steps it may well open with "then"."""
    if is_step(found, n):
        return n, n
    bridged = n + 1 < len(found) and found[n + 1].block == found[n].block and word_count(found[n + 1].text) <= 3
    first = first_needed(found, n)  # As in "Use the flag. For example:"
    return (first, n + 1) if bridged and first is not None and code_after(found, n + 1) is not None else None


def _end_of_what_it_opens(found: Sequence[Passage], n: int) -> int:
    """A sentence that ends in a colon is quoted with its list."""
    if not found[n].text.endswith((":", "：")) or n + 1 == len(found) or found[n].kind == "item":
        return n
    last = n
    while last + 1 < len(found) and found[last + 1].kind == "item" and found[last + 1].headings == found[n].headings:
        last += 1
    return last


def _needs_label(found: Sequence[Passage], label: int, first: int, focus: Focus) -> bool:
    """A definition leaves out the term that it defines; a paragraph under a mere subtitle does not."""
    defines = found[label].text[0].islower() or CODE_WORD.search(found[label].text) or "(" in found[label].text
    return bool(defines or not has("statement", found[label + 1].text)) and (focus.one_fact or label == first - 1)


def _with_answer(found: Sequence[Passage], n: int, focus: Focus) -> int:
    """A sentence may name the thing asked about, and one soon after give its value."""
    if not focus.answer or has(focus.answer, found[n].text):
        return n
    later = (m for m in range(n + 1, min(n + 4, len(found))) if found[m].block == found[n].block)
    return next((m for m in later if has(focus.answer, found[m].text)), n)


def _goes_on(found: Sequence[Passage], span: PassageSpan, scores: Sequence[float], focus: Focus) -> bool:
    """The next sentence finishes the thought: it qualifies this one, or answers nearly as well."""
    following = span.last + 1
    if following == len(found) or found[following].block != found[span.last].block:
        return False
    text = found[following].text
    most = COMFORTABLE_WORDS + 30 * has("back_reference", text)
    if sum(word_count(passage.text) for passage in found[span.first : following + 1]) > most:
        return False
    if continues(found[span.last].text, text):
        return True
    if not is_prose(text):
        return False
    if focus.broad and opens_with("consequence", text):
        return True
    if focus.one_fact:
        return following - span.first < 3 and scores[following] > (0.7 if refers_back(text) else 0.8) * span.score
    return scores[following] > (0.45 if refers_back(text) else 0.7) * span.score


def _plainness(text: str, passage: Passage, shows: bool, focus: Focus) -> float:
    """General statements inform a reader better than examples, change logs and lists of identifiers."""
    words = word_count(text)
    factor = 1 if focus.favoured == "procedure" else 1 - min(0.4, 3 * len(CODE_WORD.findall(text)) / words)
    factor *= 0.8 if words < 9 else 0.9 if words < 14 else 0.9 if words > COMFORTABLE_WORDS + 15 and not shows else 1
    factor *= 0.8 if term_above(passage) else 1
    factor *= 0.8 if has("bygone", text) else 1
    factor *= 0.88 if has("particular", text) else 1
    factor *= 0.7 if has("example", text) else 1
    return factor * (0.6 if has("change_log", " ".join(passage.headings)) else 1)
