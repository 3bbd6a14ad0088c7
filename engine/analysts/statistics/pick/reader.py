"""One page's best quotes for a section: its passages are scored, weighed by whom the page is about, and cut."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.analysts.base import Pick
from engine.analysts.statistics.pick.focus import focus_of
from engine.analysts.statistics.pick.labels import block_of, kind_of, polarity_of
from engine.analysts.statistics.pick.leads import Lead
from engine.analysts.statistics.pick.scoring import Scorer
from engine.analysts.statistics.pick.spans import PassageSpan, is_step, span_around, without_overlaps
from engine.analysts.statistics.pick.subjects import Subjects
from engine.retrieval.page_index import PageIndex, page_index
from engine.text.cues import has
from engine.text.facets import shows_facet
from engine.text.names import mentions, subject_of
from engine.text.passages import evidence_at
from engine.text.synonyms import related
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.evidence import Page
from store.records.plan import Section

LEAST_WEIGHT = 0.17
MOST_OF_THE_WORDS = 0.7
SEEDS = 60  # The passages of a page that are tried as quotes.
PICKS_A_PAGE, FACT_PICKS_A_PAGE, PICKS_A_FACET = 6, 5, 3
STRONG = 0.25  # A page with many quotes this good may give three times as many.
DIRECTORY_ENTRY = re.compile(r"(.{3,80}?) [→—–] ")  # If it opens with a link, it only says what is found there.


class PassagePicker:
    def __init__(self, dossier: Dossier, section: Section, pages: Sequence[Page]) -> None:
        """Words are weighed over `pages` and all that the run has read."""
        pool = list({page.url: page for page in (*(s.page for s in dossier.sources.values()), *pages)}.values())
        self.plan = dossier.plan
        self.focus = focus_of(dossier.plan, section, pool)
        self.scorer = Scorer(self.focus, pool)
        self.subjects = Subjects((*self.focus.options, *self.focus.names), pool)

    def picks(self, excerpt: int, page: Page, lead: Lead | None = None) -> list[Pick]:
        """With a lead, the page is read for what the finding that named it left open."""
        index, focus = page_index(page.text), self.focus
        if not index.passages:
            return []
        owner = lead.found_in.option if lead else self.subjects.owner(page, focus.options)
        picks = []
        for span in self._spans(index, self._scores(page, index, lead)):
            start, end = index.passages[span.first].start, index.passages[span.last].end
            evidence = evidence_at(page, start, end)
            text = evidence.quote
            named = [option for option in focus.options if mentions(text, option)]
            option = named[0] if len(named) == 1 and not (focus.one_fact and owner) else owner
            weight = round(min(span.score, 0.9 + span.score / 20), 3)  # Under 1, and still in order.
            labels = block_of(text, self.plan), kind_of(text), polarity_of(text, evidence.frame, self.plan)
            picks.append(Pick(excerpt, start, end, text, *labels, option, weight))
        return picks

    def _scores(self, page: Page, index: PageIndex, lead: Lead | None) -> list[float]:
        focus, subjects = self.focus, self.subjects
        given = {root: subjects.fit(page, name) for name in focus.names for root in roots(name)}
        asked_about = focus.one_fact and mentions(self.plan.question, subject_of(page.title))
        if asked_about:  # All of the page is about what its title names.
            given |= dict.fromkeys(roots(subject_of(page.title)), 0.95)
        if lead:
            said = set(roots(f"{lead.found_in.page.title} {lead.found_in.text}"))
            given |= {root: 0.8 for root in focus.weights if related(root) & said}
        scores = self.scorer.scores(page, given)
        if focus.one_fact and (lead or subjects.titled(page)):
            return self._as_entry(index, scores, lead)
        if asked_about:
            scores[0] *= 1.1  # Where nothing else tells passages apart, the opening says most.
        scores = self._by_page(page, index, scores)
        if focus.favoured == "procedure":
            scores = _with_all_steps(index, scores)
        # A few short files give the scorer too little to go by. Beside better quotes, these are dropped anyway.
        for n, own in enumerate(index.own if len(focus.weights) > 2 else ()):
            if len(own.intersection(focus.weights)) >= MOST_OF_THE_WORDS * len(focus.weights):
                scores[n] = max(scores[n], LEAST_WEIGHT + 0.03)
        return scores

    def _as_entry(self, index: PageIndex, scores: list[float], lead: Lead | None) -> list[float]:
        """On the page of a thing that the question turns on, the opening says what it is, and always counts."""
        trust = 0.45 + 0.5 * lead.strength if lead else 1
        if lead or self.focus.options:
            least = min(scores)
            scores = [0.45 + 0.55 * score if score > least else score for score in scores]
        scores[0] = max(scores[0], 0.7)
        if not lead:  # So does the first sentence on the person whom the question goes on to.
            roles = {kin for role in self.focus.roles for kin in related(roots(role)[-1])}
            for n in [n for n, own in enumerate(index.own) if roles & own][:1]:
                scores[n] = max(scores[n], 0.75)
        return [score * trust for score in scores]

    def _by_page(self, page: Page, index: PageIndex, scores: list[float]) -> list[float]:
        """On a page that is not about the names asked about, a passage has to name one itself."""
        subjects, factor = self.subjects, self._page_factor(page, scores)
        fit = max(subjects.fit(page, name) for name in subjects.names) if subjects.any_found else 1
        linked = {link.text for link in page.links}

        def share(text: str) -> float:
            if (entry := DIRECTORY_ENTRY.match(text)) and entry[1] in linked:
                return 0.3
            return 1 if fit > 0.7 else 0.85 if any(mentions(text, name) for name in subjects.names) else 0.3 + 0.8 * fit

        return [
            score * factor * share(passage.text) if score >= LEAST_WEIGHT else score
            for score, passage in zip(scores, index.passages, strict=True)
        ]

    def _page_factor(self, page: Page, scores: Sequence[float]) -> float:
        """A page that dwells on the matter outweighs one that touches on it, and a name's own entry outweighs both."""
        factor = 0.6 if has("change_log", page.title) or has("index_title", page.title) else 1.0
        if self.focus.one_fact:
            entries = [name for name in self.subjects.names if " " in name or name in self.focus.options]
            return factor * (0.7 if any(map(self.subjects.has_entry, entries)) else 1)
        best = sorted(scores, reverse=True)[:8]
        depth = sum(best) / (8 * best[0]) if best[0] else 0
        return factor * (0.75 + 0.25 * depth)

    def _spans(self, index: PageIndex, scores: Sequence[float]) -> list[PassageSpan]:
        """The best few, and beyond those the best for each facet."""
        focus = self.focus
        seeds = sorted((n for n, score in enumerate(scores) if score >= LEAST_WEIGHT), key=lambda n: -scores[n])
        spans = [span for n in seeds[:SEEDS] if (span := span_around(index, n, scores, focus))]
        spans.sort(key=lambda span: -span.score)
        if focus.broad:  # A page is better covered by a quote from each of its parts than by many from one.
            parts = [index.passages[span.last].headings for span in spans]
            earlier = (min(parts[:n].count(part), 8) for n, part in enumerate(parts))
            spans = [replace(span, score=span.score * 0.95**n) for span, n in zip(spans, earlier, strict=True)]
        kept = without_overlaps(spans, join=focus.one_fact)
        strong = sum(span.score >= max(STRONG, 0.45 * kept[0].score) for span in kept)
        most = FACT_PICKS_A_PAGE if focus.one_fact else min(max(PICKS_A_PAGE, strong), 3 * PICKS_A_PAGE)
        chosen = kept[:most]
        for facet in focus.facets:
            showing = (s for s in kept[most:] if shows_facet(facet, s.text_in(index), index.passages[s.last].headings))
            chosen += list(showing)[:PICKS_A_FACET]
        return list(dict.fromkeys(chosen))


def _with_all_steps(index: PageIndex, scores: list[float]) -> list[float]:
    """Under a heading such as "Quick start", each step is needed as much as the best one, whatever its words."""
    steps = {n: passage.headings for n, passage in enumerate(index.passages) if is_step(index.passages, n)}
    best = {headings: max(scores[n] for n in steps if steps[n] == headings) for headings in set(steps.values())}
    return [best[steps[n]] if n in steps else score for n, score in enumerate(scores)]
