"""The quotes that some pages give a section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.analysts.base import Pick, Reading
from engine.analysts.statistics.facets import claims_for, facet_of, sharing_with, shows
from engine.analysts.statistics.pick.focus import Focus, focus_of
from engine.analysts.statistics.pick.labels import block_of, kind_of, polarity_of
from engine.analysts.statistics.pick.leads import Finding, Lead, findings_in, lead_to, leads_in
from engine.analysts.statistics.pick.scoring import Scorer
from engine.analysts.statistics.pick.spans import Span, span_around
from engine.analysts.statistics.pick.subjects import Subjects
from engine.analysts.statistics.text.names import mentions, subject_of
from engine.analysts.statistics.text.synonyms import related
from engine.reading.cues import has
from engine.reading.page_index import PageIndex, page_index
from engine.reading.passages import Passage, evidence_at, passages
from engine.reading.words import roots
from store.records.dossier import Dossier
from store.records.evidence import Page
from store.records.plan import Plan, Section

LEAST_WEIGHT = 0.17
SHARE_OF_BEST = 0.4
MOST_OF_THE_WORDS = 0.7
LEAST_LINK = 0.4
PICKS_A_PAGE, FACT_PICKS_A_PAGE = 6, 5
STRONG = 0.25  # A page with many quotes this good may give three times as many.
PICKS_A_FACET = 2
MOST_LEADS = 6


def pick_evidence(dossier: Dossier, section: Section, pages: Sequence[Page]) -> Reading:
    reader = _reader(dossier, section, pages)
    focus = reader.focus
    earlier = findings_in(dossier, sharing_with(dossier.plan, section)[0])

    def findings(picks: Sequence[Pick]) -> list[Finding]:
        return [Finding(pages[pick.excerpt], pick.text, pick.weight, pick.option) for pick in picks]

    by_page = [reader.picks(n, page) for n, page in enumerate(pages)]
    if focus.one_fact:
        leads = leads_in(earlier + findings([pick for picks in by_page for pick in picks]), focus)
        for n, page in enumerate(pages):
            lead = lead_to(page, leads)
            if (
                lead
                and lead.strength >= (LEAST_LINK / 3 if focus.roles else LEAST_LINK)
                and not reader.subjects.titled(page)
            ):
                linked = reader.picks(n, page, lead)
                by_page[n] = max(by_page[n], linked, key=lambda picks: max((p.weight for p in picks), default=0))
    picks = [pick for picks in by_page for pick in picks]
    rivals = earlier + findings(picks)
    best = {pick.option: max(f.weight for f in rivals if f.option == pick.option) for pick in picks}
    share = 0.55 if focus.one_fact and not focus.roles else SHARE_OF_BEST
    kept = tuple(pick for pick in picks if pick.weight >= max(LEAST_WEIGHT, share * best[pick.option]))
    return Reading(kept, tuple(lead.query(focus) for lead in leads_in(findings(kept), focus)[:MOST_LEADS]))


def reweighed(dossier: Dossier) -> dict[str, float]:
    """Each claim's weight in the light of all the pages, since the first rounds judged by few."""
    weights = {claim.id: claim.weight for claim in dossier.claims.values()}
    for section in () if dossier.plan.one_fact else (s for s in dossier.plan.sections if not facet_of(s)):
        # A claim in other words than its quote was weighed by a model, which knew better.
        quoted = [claim for claim in claims_for(dossier, section) if claim.text == claim.quotes[0].text]
        reader = _reader(dossier, section, ())
        picks = {n: reader.picks(0, dossier.sources[n].page) for n in {claim.quotes[0].source for claim in quoted}}
        for claim in quoted:
            quote = claim.quotes[0]
            same = [pick.weight for pick in picks[quote.source] if pick.start < quote.end and quote.start < pick.end]
            weights[claim.id] = max(same, default=0.7 * min((p.weight for p in picks[quote.source]), default=0.1))
    return weights


def _reader(dossier: Dossier, section: Section, pages: Sequence[Page]) -> "Reader":
    pool = list({page.url: page for page in (*(s.page for s in dossier.sources.values()), *pages)}.values())
    focus = focus_of(dossier.plan, section, pool)
    return Reader(dossier.plan, focus, Scorer(focus, pool), Subjects((*focus.options, *focus.names), pool))


@dataclass(frozen=True, slots=True)
class Reader:
    plan: Plan
    focus: Focus
    scorer: Scorer
    subjects: Subjects

    def picks(self, excerpt: int, page: Page, lead: Lead | None = None) -> list[Pick]:
        """With a lead, the page is read for what the finding that named it left open."""
        found, focus = passages(page.text), self.focus
        scores = self._scores(page, found, lead)
        owner = lead.found_in.option if lead else self.subjects.owner(page, focus.options)
        picks = []
        for span in self._spans(page_index(page.text), scores):
            start, end = found[span.first].start, found[span.last].end
            text = evidence_at(page, start, end).quote
            named = [option for option in focus.options if mentions(text, option)]
            option = named[0] if len(named) == 1 and not (focus.one_fact and owner) else owner
            pick = Pick(excerpt, start, end, text, block_of(text, self.plan), kind_of(text), option=option)
            picks.append(
                replace(
                    pick, polarity=polarity_of(text, self.plan), weight=round(min(span.score, 0.9 + span.score / 20), 3)
                )
            )
        return picks

    def _scores(self, page: Page, found: Sequence[Passage], lead: Lead | None) -> list[float]:
        focus, subjects = self.focus, self.subjects
        given = {root: subjects.fit(page, name) for name in focus.names for root in roots(name)}
        if focus.one_fact and mentions(self.plan.question, subject_of(page.title)):
            given |= dict.fromkeys(roots(subject_of(page.title)), 0.95)  # All of the page is about it.
        if lead:
            said = set(roots(f"{lead.found_in.page.title} {lead.found_in.text}"))
            given |= {root: 0.8 for root in focus.weights if related(root) & said}
        scores = self.scorer.scores(page, given)
        if focus.one_fact and found and (lead or subjects.titled(page)):
            return self._entry_scores(found, scores, lead)
        if focus.one_fact and found and mentions(self.plan.question, subject_of(page.title)):
            scores[0] *= 1.1  # Where nothing else tells passages apart, the opening says most.
        factor = self._page_factor(page, scores)
        fit = max((subjects.fit(page, name) for name in subjects.names), default=1) if subjects.any_found else 1
        for n, passage in enumerate(found):
            if scores[n] >= LEAST_WEIGHT:
                named = any(mentions(passage.text, name) for name in subjects.names)
                scores[n] *= factor * (1 if fit > 0.7 else 0.85 if named else 0.3 + 0.8 * fit)
        # A few short files give the scorer too little to go by. Beside better quotes, these are dropped anyway.
        for n, own in enumerate(page_index(page.text).own if len(focus.weights) > 2 else ()):
            if len(own.intersection(focus.weights)) >= MOST_OF_THE_WORDS * len(focus.weights):
                scores[n] = max(scores[n], LEAST_WEIGHT + 0.03)
        return scores

    def _entry_scores(self, found: Sequence[Passage], scores: list[float], lead: Lead | None) -> list[float]:
        """On the page of a thing that the question turns on, the opening says what it is, and always counts."""
        trust = 0.45 + 0.5 * lead.strength if lead else 1
        if lead or self.focus.options:
            scores = [0.45 + 0.55 * score if score > min(scores) else score for score in scores]
        scores[0] = max(scores[0], 0.7)
        if not lead:  # So does the first sentence on the person whom the question goes on to.
            roles = {kin for role in self.focus.roles for kin in related(roots(role)[-1])}
            for n in [n for n, passage in enumerate(found) if roles.intersection(roots(passage.text))][:1]:
                scores[n] = max(scores[n], 0.75)
        return [score * trust for score in scores]

    def _page_factor(self, page: Page, scores: Sequence[float]) -> float:
        """A page that dwells on the matter outweighs one that touches on it."""
        factor = 0.6 if has("change_log", page.title) or has("index_title", page.title) else 1.0
        if self.focus.one_fact:
            entries = [name for name in self.subjects.names if " " in name or name in self.focus.options]
            return factor * (0.7 if any(map(self.subjects.has_entry, entries)) else 1)
        best = sorted(scores, reverse=True)[:8]
        depth = sum(best) / (8 * best[0]) if best and best[0] else 0
        return factor * (0.75 + 0.25 * depth)

    def _spans(self, index: PageIndex, scores: Sequence[float]) -> list[Span]:
        one_fact = self.focus.one_fact
        seeds = sorted((n for n, score in enumerate(scores) if score >= LEAST_WEIGHT), key=lambda n: -scores[n])
        spans = [span for n in seeds[:60] if (span := span_around(index, n, scores, self.focus))]
        kept: list[Span] = []
        spans.sort(key=lambda span: -span.score)
        if self.focus.broad:  # A page is better covered by a quote from each of its parts than by many from one.
            parts = [index.passages[span.last].headings for span in spans]
            spans = [
                replace(span, score=span.score * 0.95 ** min(parts[:n].count(parts[n]), 8))
                for n, span in enumerate(spans)
            ]
        for span in sorted(spans, key=lambda span: -span.score):
            clashing = [other for other in kept if span.first <= other.last and other.first <= span.last]
            if not clashing:
                kept.append(span)
            elif (
                one_fact
                and (last := max(s.last for s in (span, *clashing))) - min(s.first for s in (span, *clashing)) < 5
            ):
                joined = Span(min(s.first for s in (span, *clashing)), last, clashing[0].score)
                kept = [joined if other is clashing[0] else other for other in kept if other not in clashing[1:]]
        strong = sum(span.score >= max(STRONG, 0.45 * kept[0].score) for span in kept)
        most = FACT_PICKS_A_PAGE if one_fact else min(max(PICKS_A_PAGE, strong), 3 * PICKS_A_PAGE)
        texts = {span: " ".join(p.text for p in index.passages[span.first : span.last + 1]) for span in kept[most:]}
        sides = ([span for span in texts if shows(facet, texts[span])][:PICKS_A_FACET] for facet in self.focus.facets)
        return list(dict.fromkeys([*kept[:most], *(span for side in sides for span in side)]))
