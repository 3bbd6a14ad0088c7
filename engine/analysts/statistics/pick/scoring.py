"""How well each passage answers a section, from 0 to 1, on one scale for all pages."""

import math
from collections.abc import Sequence

from engine.analysts.statistics.pick.focus import Focus
from engine.analysts.statistics.pick.matching import Matcher
from engine.analysts.statistics.pick.vocabulary import Sample, vocabulary_of
from engine.reading.addresses import publisher
from engine.retrieval.page_index import PageIndex, page_index
from engine.search.contents import chapter_titles
from engine.text.cues import cue, has
from engine.text.names import subject_of
from engine.text.synonyms import related
from engine.text.words import roots
from store.records.evidence import Page

OPENING = 8  # A page's first passages speak of its subject at large.
SAMPLE, SAMPLED_PAGES = 12, 14  # Passages of a page, and pages, that the vocabulary is learnt from.
CLOSE_LOOK = 120  # Passages of a page.
FAINT = 0.2  # A passage with less of the question's words is not looked at closely.
IN_CHAPTER = 0.85  # How surely a page is on the subject if the chapter that lists it is.
HOPELESS = 0.12  # No manner would lift it to a quote.
ANSWER_REACH = 40  # Characters between an answer and a word of the question.


class Scorer:
    def __init__(self, focus: Focus, pages: Sequence[Page]) -> None:
        self.focus = focus
        self.matcher = Matcher(focus, pages)
        self.chapters = chapter_titles(pages) if focus.broad else {}
        promising = [] if focus.one_fact else sorted(pages, key=lambda page: -self.matcher.promise(page))
        samples = [sample for page in promising[:SAMPLED_PAGES] if (sample := self._sample(page)).passages]
        self.vocabulary = vocabulary_of(samples, focus.asked, self.matcher.share_holding)

    def scores(self, page: Page, given: dict[str, float]) -> list[float]:
        index, covers = page_index(page.text), self.matcher.covers(page, given)
        if self.focus.one_fact:
            return [cover * (0.6 if cover < FAINT else self._as_answer(index, n)) for n, cover in enumerate(covers)]
        if self.focus.thesis:
            return [cover**2 * (0.5 if cover < FAINT else self._as_verdict(index, n)) for n, cover in enumerate(covers)]
        return self._as_accounts(page, index, covers)

    def _as_accounts(self, page: Page, index: PageIndex, covers: list[float]) -> list[float]:
        """For a broad question, a passage's place counts as much as its words."""
        settings, themes = self.matcher.settings(page), self.vocabulary.other_themes(index, page.title)
        titled = self.matcher.names_it(subject_of(page.title))
        if in_chapter := IN_CHAPTER * self.matcher.names_it(subject_of(self.chapters.get(page.url, ""))):
            settings, titled = [max(setting, in_chapter) for setting in settings], max(titled, in_chapter)
        headed = {path: max([titled, *map(self.matcher.names_it, path[-2:])]) ** 2 for path in index.in_headings}
        kinds = (*self.focus.facets, *{"procedure", "advice"} & {self.focus.favoured})
        promising = {path for path in headed if path and any(has(f"{kind}_heading", path[-1]) for kind in kinds)}
        scores = []
        for passage, cover, setting, own in zip(index.passages, covers, settings, index.own, strict=True):
            # Where the text is on the subject, the subject's own words can stand in for the question's, and so can
            # a heading such as "Quick start" or "Limitations".
            promised = passage.headings in promising
            stand_in = 0.75 if promised else 0.15 + 0.35 * self.vocabulary.company(own)
            cover += (1 - cover) * stand_in * setting
            place = 0.3 + 0.45 * math.sqrt(setting) + 0.35 * max(headed[passage.headings], promised * setting)
            astray = sum(share * (0.9 if root in own else 0.35) for root, share in themes.items()) * (1 - titled)
            scores.append(cover * place * (1 - min(0.5, astray)))
        best = sorted(range(len(scores)), key=lambda n: -scores[n])[:CLOSE_LOOK]
        close = {n for n in (*best, *range(min(OPENING, len(scores)))) if scores[n] > HOPELESS}
        return [
            score * (self._manner(index, n, headed[index.passages[n].headings]) if n in close else 0.6)
            for n, score in enumerate(scores)
        ]

    def _as_verdict(self, index: PageIndex, n: int) -> float:
        """A thesis is settled by a short passage that has its words in their order."""
        return 0.5 + 0.35 * self.matcher.together(index, n) + 0.15 * min(1, 10 / (len(index.own[n]) + 1))

    def _manner(self, index: PageIndex, n: int, headed: float) -> float:
        """How like a general statement about the subject a passage reads, by its words and its place."""
        passage, own = index.passages[n], index.own[n]
        opens_paragraph = n == 0 or index.passages[n - 1].block != passage.block
        opens_text = max(1.0 * (n < OPENING), 0.6 * (index.places[n] < 3))
        verb = cue(self.focus.favoured).search(passage.text)
        defines = self.matcher.names_it(passage.text[: verb.start()]) if verb else 0
        return (
            0.46
            + 0.08 * self.vocabulary.company(own)
            + 0.24 * self.vocabulary.purity(own)
            + 0.13 * self.matcher.together(index, n)
            + 0.03 * opens_paragraph
            + 0.1 * headed * (n == 0)
            + (0.1 + 0.14 * headed) * opens_text
            + (0.15 if self.focus.favoured == "advice" else 0.05) * bool(verb)
            + 0.15 * defines
        )

    def _as_answer(self, index: PageIndex, n: int) -> float:
        """Less if the answer only comes in a later sentence of the paragraph."""
        block = index.passages[n].block
        later = (m for m in range(n + 1, min(n + 4, len(index.passages))) if index.passages[m].block == block)
        answers = max([self._answers(index, n), *(0.7 * self._answers(index, m) for m in later)])
        return (0.84 + 0.16 * self.matcher.together(index, n)) * (0.66 + 0.34 * answers)

    def _answers(self, index: PageIndex, n: int) -> float:
        """Whether it gives the kind of thing asked for, best of all beside the question's words."""
        if not self.focus.answer:
            return 1
        text, best = index.passages[n].text, 0.0
        for found in cue(self.focus.answer).finditer(text):
            if not set(roots(found[0])) <= set(self.focus.weights):
                around = roots(text[max(0, found.start() - ANSWER_REACH) : found.end() + ANSWER_REACH // 2])
                near = any(not related(root).isdisjoint(self.focus.weights) for root in around)
                best = max(best, (1 if near else 0.7) * (1 if any(map(str.isdigit, found[0])) else 0.8))
        return best

    def _sample(self, page: Page) -> Sample:
        index, covers = page_index(page.text), self.matcher.covers(page, {})
        worth = [cover * setting for cover, setting in zip(covers, self.matcher.settings(page), strict=True)]
        best = sorted((n for n, own in enumerate(index.own) if len(own) < 40), key=lambda n: -worth[n])[:SAMPLE]
        best = [n for n in best if covers[n] > max(0.3, 0.6 * covers[best[0]])]
        return Sample(publisher(page.url), sum(worth[n] ** 2 for n in best), [index.own[n] for n in best])
