"""The Gaps section, rendered from the run's records."""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.reading.addresses import publisher
from engine.report.phrases import listed, phrase, said
from engine.report.remarks import NOTE_MARK, as_note, as_topic, known_to, remark
from engine.report.tree import Sentence
from engine.report.unread import copy_lines, unread_lines
from store.records.analysis import Gap
from store.records.derived import Input
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.plan import Plan
from store.records.workings import NOT_DONE

SITES_NAMED = 4
DONE_BY_STATISTICS = ("plan", "read", "reflect", "analyse", "write", "revise", "answer")  # Where the model fails.
LONGEST_TOPIC = 20  # Words.


def bias_line(dossier: Dossier, sources: Sequence[Source]) -> list[Sentence]:
    plan = dossier.plan
    if not sources:
        return [said(plan, "bias_none")]
    groups: dict[str, list[Source]] = {}
    for source in sources:
        groups.setdefault(publisher(source.page.url) or source.page.site, []).append(source)
    largest = sorted(groups.items(), key=lambda group: -len(group[1]))
    sites = [f"{site_name(plan, domain, group)} ({len(group)})" for domain, group in largest[:SITES_NAMED]]
    if len(groups) > SITES_NAMED:
        sites.append(phrase(plan, "other_sites", count=len(groups) - SITES_NAMED))
    counted = said(plan, "bias", sites=listed(plan, sites), dates=dates_of(plan, sources))
    return [counted, *noted(dossier.analysis.bias)]


def noted(text: str) -> list[Sentence]:
    return [Sentence.of(as_note(text))] if text else []


def site_name(plan: Plan, domain: str, sources: Sequence[Source]) -> str:
    """What to call a site: its domain, which a page cannot make up, or its own name where there is none."""
    names = Counter(source.page.site for source in sources if source.page.site)
    if any(map(str.isalpha, domain)):
        return domain
    return names.most_common(1)[0][0] if names else domain or phrase(plan, "own_files")


def dates_of(plan: Plan, sources: Sequence[Source]) -> str:
    years = sorted(source.page.published[:4] for source in sources if source.page.published)
    if not years:
        return phrase(plan, "undated")
    period = "–".join(dict.fromkeys((years[0], years[-1])))
    undated = len(sources) - len(years)
    return phrase(plan, "partly_dated" if undated else "dated", period=period, undated=undated, count=len(sources))


def gap_items(dossier: Dossier, cited: Sequence[Source]) -> list[list[Sentence]]:
    limits = (
        [sentence]
        for sentence in dict.fromkeys(
            (*unread_lines(dossier), *copy_lines(dossier, cited), *limits_of_the_research(dossier))
        )
    )
    items = [
        *unknowns(dossier),
        *review_findings(dossier),
        *([each] for each in (*method_notes(dossier), *calculations(dossier))),
        *limits,
    ]
    return with_key_to_notes(items, dossier)


def with_key_to_notes(items: list[list[Sentence]], dossier: Dossier) -> list[list[Sentence]]:
    has_notes = dossier.analysis.bias or any(NOTE_MARK in sentence.markup for item in items for sentence in item)
    return [*items, [said(dossier.plan, "own_notes")]] if has_notes else items


def nothing_on(plan: Plan, gap: Gap) -> Sentence:
    return said(plan, "gap", topic=as_topic(gap.topic, LONGEST_TOPIC) if gap.by_model else gap.topic)


def unknowns(dossier: Dossier) -> Iterator[list[Sentence]]:
    plan = dossier.plan
    for gap in dossier.analysis.gaps:
        outlook = said(plan, "gap_researchable" if gap.researchable else "gap_unsettled")
        why = [Sentence.of(as_note(gap.why) if gap.by_model else gap.why)] if gap.why else []
        yield [nothing_on(plan, gap), *why, outlook]
    headings = {section.id: section.heading for section in plan.written}
    for cover in dossier.coverage.values():
        if not cover.sufficient and cover.section in headings and cover.claims:
            thin = said(plan, "thin", section=headings[cover.section], claims=cover.claims, sources=cover.sources)
            yield [thin, said(plan, "gap_researchable")]


def review_findings(dossier: Dossier) -> Iterator[list[Sentence]]:
    plan, review = dossier.plan, dossier.analysis.review
    for criterion in review.criteria:
        if criterion.status == "open":
            yield [said(plan, "criterion_open", criterion=criterion.text), *noted(criterion.effect)]
    for objection in review.objections:
        if objection.outcome == "stands":
            key = "objection_to" if objection.about else "objection"
            response = "objection_answered" if objection.response else "objection_unanswered"
            yield [
                said(plan, key, objection=as_note(objection.text), sentence=objection.about),
                said(plan, response, response=as_note(objection.response)),
            ]
    met = [
        phrase(plan, "criterion_sources", criterion=each.text, sources=", ".join(map(str, each.sources)))
        for each in review.criteria
        if each.status == "met"
    ]
    if met:
        yield [said(plan, "criteria_met", criteria=listed(plan, met))]
    if review.status in ("skipped", "failed"):
        yield [said(plan, f"review_{review.status}")]


def method_notes(dossier: Dossier) -> Iterator[Sentence]:
    """The sentences under Gaps on reframing and playbooks."""
    plan = dossier.plan
    for each in dossier.state.frames:
        if each.by == "engine" and each.outcome != "proposed":
            frame, reason = (remark(text, known_to(dossier)) for text in (each.reframing.frame, each.reframing.reason))
            yield said(plan, f"frame_{each.outcome.replace(' ', '_')}", frame=frame, reason=as_note(reason))
    for step, faults in dossier.workings.faults.items():
        if faults:
            yield said(plan, "step_not_done" if faults == NOT_DONE else "step_faulty", step=step, count=faults)
    searched = {search.query.section for search in dossier.searches if search.outcome != "withheld"}
    empty = [section for section in plan.sections if section.opened_by and not dossier.claims_in(section.id)]
    for key, looked in (("inquiry_empty", True), ("inquiry_unsearched", False)):
        if headings := [f"“{section.heading}”" for section in empty if (section.id in searched) == looked]:
            yield said(plan, key, topics=listed(plan, headings))


def calculations(dossier: Dossier) -> Iterator[Sentence]:
    plan = dossier.plan
    stated = {each for text in dossier.grounds for each in dossier.calculated.get(text, ())}
    for conclusion in dossier.analysis.conclusions:
        for each in conclusion.derived if conclusion.id[0] == "d" else ():
            if each in stated and "years(" not in each.formula:  # Only a pro forma has years, and shows its workings.
                inputs = listed(plan, (input_of(plan, given) for given in each.inputs))
                yield said(plan, "calculated", name=each.name, formula=each.formula, inputs=inputs)


def input_of(plan: Plan, given: Input) -> str:
    written = f"{given.written} ({given.where})" if given.where else given.written
    source = given.quote.source if given.quote else 0
    return phrase(plan, f"input_{given.origin}", name=given.name, written=written, source=source)


def limits_of_the_research(dossier: Dossier) -> Iterator[Sentence]:
    plan, run = dossier.plan, dossier.run
    for note in dossier.notes:
        if note.kind == "missing":
            yield said(plan, "missing" if note.section else "unread", section=note.text, source=note.text)
        elif note.kind in ("struck", "kept"):
            yield said(plan, note.kind, section=note.text, note=note.text)
    for answered in run.brief.clarifications:
        if answered.assumed:
            yield said(plan, "assumed", question=answered.question, answer=answered.answer)
    if not dossier.refuting_claims:
        queries = listed(plan, (f"“{search.query.text}”" for search in dossier.refuting_searches[:3]))
        searched = "unweighed" if run.options.model == "none" else "unrefuted"
        yield said(plan, searched if queries else "unchallenged", queries=queries)
    if run.brief.before:
        yield said(plan, "cut_off", date=run.brief.before)
    if run.stop_reason and not all(cover.sufficient for cover in dossier.coverage.values()):
        yield said(plan, "stopped", reason=phrase(plan, f"stop_{run.stop_reason}"))
    failed = {note.text for note in dossier.notes if note.kind == "fallback"}
    if "rank" in failed:
        yield said(plan, "by_words")
    if steps := [phrase(plan, f"step_{step}") for step in DONE_BY_STATISTICS if step in failed]:
        yield said(plan, "fallback", steps=listed(plan, steps))
