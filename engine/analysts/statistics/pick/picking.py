"""The quotes that some pages give a section, and the leads in them."""

from collections.abc import Sequence

from engine.analysts.base import Pick, Reading
from engine.analysts.statistics.pick.leads import LeadSource, findings_in, lead_to, leads_in
from engine.analysts.statistics.pick.reader import LEAST_WEIGHT, PassagePicker
from engine.text.facets import claims_for, facet_of, sharing_with
from store.records.dossier import Dossier
from store.records.evidence import Page
from store.records.plan import Section

# What a quote must be worth, as a share of the best for its option. A question with one direct answer has few.
SHARE_OF_BEST, SHARE_OF_THE_ANSWER = 0.4, 0.55
LEAST_LEAD, LEAST_LEAD_TO_A_ROLE = 0.4, 0.13
MOST_LEADS = 6


def pick_evidence(dossier: Dossier, section: Section, pages: Sequence[Page]) -> Reading:
    reader = PassagePicker(dossier, section, pages)
    focus = reader.focus
    earlier = findings_in(dossier, sharing_with(dossier.plan, section)[0])

    def findings(picks: Sequence[Pick]) -> list[LeadSource]:
        return [LeadSource(pages[pick.excerpt], pick.text, pick.weight, pick.option) for pick in picks]

    by_page = [reader.picks(n, page) for n, page in enumerate(pages)]
    if focus.one_fact:  # The page of someone whom a finding names is read again, for what that finding left open.
        leads = leads_in(earlier + findings([pick for picks in by_page for pick in picks]), focus)
        least = LEAST_LEAD_TO_A_ROLE if focus.roles else LEAST_LEAD
        for n, page in enumerate(pages):
            if (lead := lead_to(page, leads)) and lead.strength >= least and not reader.subjects.titled(page):
                by_page[n] = max(by_page[n], reader.picks(n, page, lead), key=_best_weight)
    picks = [pick for picks in by_page for pick in picks]
    rivals = earlier + findings(picks)
    best = {pick.option: max(f.weight for f in rivals if f.option == pick.option) for pick in picks}
    share = SHARE_OF_THE_ANSWER if focus.one_fact and not focus.roles else SHARE_OF_BEST
    kept = tuple(pick for pick in picks if pick.weight >= max(LEAST_WEIGHT, share * best[pick.option]))
    return Reading(kept, tuple(lead.query(focus) for lead in leads_in(findings(kept), focus)[:MOST_LEADS]))


def reweighed(dossier: Dossier) -> dict[str, float]:
    """Each claim's weight in the light of all the pages, since the first rounds judged by few."""
    weights = {claim.id: claim.weight for claim in dossier.claims.values()}
    if dossier.plan.one_fact:
        return weights
    for section in (section for section in dossier.plan.sections if not facet_of(section)):
        # A claim in other words than its quote was weighed by a model, which knew better.
        quotes = {c.id: c.quotes[0] for c in claims_for(dossier, section) if c.text == c.quotes[0].text}
        if not quotes:
            continue
        reader = PassagePicker(dossier, section, ())
        picks = {n: reader.picks(0, dossier.sources[n].page) for n in {quote.source for quote in quotes.values()}}
        for id, quote in quotes.items():
            same = [pick.weight for pick in picks[quote.source] if pick.start < quote.end and quote.start < pick.end]
            no_longer_picked = 0.7 * min((pick.weight for pick in picks[quote.source]), default=0.1)
            weights[id] = max(same, default=no_longer_picked)
    return weights


def _best_weight(picks: Sequence[Pick]) -> float:
    return max((pick.weight for pick in picks), default=0)
