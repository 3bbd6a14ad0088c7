"""The Gaps section, and the closing notes on method, rendered from the run's records."""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.reading.addresses import publisher
from engine.report.inline import one_line
from engine.report.phrases import listed, phrase, said
from engine.report.remarks import as_given, as_note, known_to, remark
from engine.report.tree import Sentence
from engine.report.unread import copy_lines, unread_lines
from store.records.analysis import Gap
from store.records.derived import Input
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.plan import Plan
from store.records.rounds import CUT_SHORT, Search
from store.records.workings import NOT_DONE

SITES_NAMED = 4
STEPS_WITH_FALLBACK = ("plan", "read", "reflect", "analyse", "write", "revise", "answer")  # Where the model fails.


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
    """What the reader still lacks, and what limits the findings."""
    limits = (
        *method_notes(dossier),
        *unread_lines(dossier),
        *copy_lines(dossier, cited),
        *limits_of_the_research(dossier),
    )
    return [*unknowns(dossier), *review_findings(dossier), *([each] for each in dict.fromkeys(limits))]


def bookkeeping(dossier: Dossier, cited: Sequence[Source]) -> Iterator[Sentence]:
    """What shows how the work was done, and takes nothing from its findings."""
    plan, run, review = dossier.plan, dossier.run, dossier.analysis.review
    for source in cited:
        if source.page.query:
            yield said(plan, "queried", number=source.number, sql=as_note(one_line(source.page.query) + "."))
    yield from calculations(dossier)
    met = [
        phrase(
            plan, "criterion_sources", criterion=as_given(each.text, dossier), sources=", ".join(map(str, each.sources))
        )
        for each in review.criteria
        if each.status == "met"
    ]
    if met:
        yield said(plan, "criteria_met", criteria=listed(plan, met))
    if review.status == "skipped":
        yield said(plan, "review_skipped")
    if not dossier.refuting_claims and (searches := really_made(dossier.refuting_searches, dossier)[:3]):
        queries = listed(plan, (f"“{as_given(search.query.text, dossier)}”" for search in searches))
        yield said(plan, "unweighed" if run.options.model == "none" else "unrefuted", queries=queries)
    if run.stop_reason not in CUT_SHORT and not all(cover.answered for cover in dossier.coverage.values()):
        yield from early_stop(dossier)
    yield from (said(plan, "struck", section=note.text) for note in dossier.notes if note.kind == "struck")


def really_made(searches: Sequence[Search], dossier: Dossier) -> list[Search]:
    """Those that a provider answered. To look again at a file that was named is no search."""
    return [search for search in searches if search.made and (search.providers != ("files",) or dossier.folders)]


def early_stop(dossier: Dossier) -> Iterator[Sentence]:
    if (reason := dossier.run.stop_reason) and not all(cover.sufficient for cover in dossier.coverage.values()):
        yield said(dossier.plan, "stopped", reason=phrase(dossier.plan, f"stop_{reason}"))


def nothing_on(gap: Gap, dossier: Dossier) -> Sentence:
    return said(dossier.plan, "gap", topic=as_note(gap.topic) if gap.by_model else as_given(gap.topic, dossier))


def unknowns(dossier: Dossier) -> Iterator[list[Sentence]]:
    plan, analysis = dossier.plan, dossier.analysis
    for gap in analysis.gaps:
        outlook = said(plan, "gap_researchable" if gap.researchable else "gap_unsettled")
        why = [Sentence.of(as_note(gap.why) if gap.by_model else gap.why)] if gap.why else []
        yield [nothing_on(gap, dossier), *why, outlook]
    # A model that has drawn conclusions from all of the evidence has named what is missing.
    headings = {} if analysis.conclusions else {section.id: section.heading for section in plan.written}
    for section, topics in dossier.still_missing.items():
        yield from ([nothing_on(Gap(topic), dossier)] for topic in topics if section in headings)
    for cover in dossier.coverage.values():
        if not cover.answered and cover.section in headings and cover.claims:
            yield [said(plan, "thin", section=headings[cover.section], claims=cover.claims, sources=cover.sources)]


def review_findings(dossier: Dossier) -> Iterator[list[Sentence]]:
    plan, review = dossier.plan, dossier.analysis.review
    for criterion in review.criteria:
        if criterion.status == "open":
            yield [said(plan, "criterion_open", criterion=as_given(criterion.text, dossier)), *noted(criterion.effect)]
    for objection in review.objections:
        if objection.outcome == "stands":
            key = "objection_to" if objection.about else "objection"
            response = "objection_answered" if objection.response else "objection_unanswered"
            yield [
                said(plan, key, objection=as_note(objection.text), sentence=objection.about.rstrip(".。")),
                said(plan, response, response=as_note(objection.response)),
            ]
    if review.status == "failed":
        yield [said(plan, "review_failed")]


def method_notes(dossier: Dossier) -> Iterator[Sentence]:
    """The sentences under Gaps on reframing and playbooks."""
    plan = dossier.plan
    for each in dossier.state.frames:
        if each.by == "engine" and each.outcome != "proposed":
            frame, reason = (remark(text, known_to(dossier)) for text in (each.reframing.frame, each.reframing.reason))
            yield said(plan, f"frame_{each.outcome.replace(' ', '_')}", frame=as_note(frame), reason=as_note(reason))
    for step, faults in dossier.workings.faults.items():
        if faults:
            yield said(plan, "step_not_done" if faults == NOT_DONE else "step_faulty", step=step, count=faults)
    searched = {search.query.section for search in really_made(dossier.searches, dossier)}
    empty = [section for section in plan.sections if section.opened_by and not dossier.claims_in(section.id)]
    for key, looked in (("inquiry_empty", True), ("inquiry_unsearched", False)):
        if headings := [
            f"“{as_given(section.heading, dossier)}”" for section in empty if (section.id in searched) == looked
        ]:
            yield said(plan, key, topics=listed(plan, headings))


def calculations(dossier: Dossier) -> Iterator[Sentence]:
    plan = dossier.plan
    stated = {each for text in dossier.grounds for each in dossier.calculated.get(text, ())}
    for conclusion in dossier.analysis.conclusions:
        for each in conclusion.derived if conclusion.id[0] == "d" else ():
            if each in stated and "years(" not in each.formula:  # Only a pro forma has years, and shows its workings.
                inputs = listed(plan, (input_of(plan, given) for given in each.inputs))
                yield said(plan, "calculated", name=as_note(each.name), formula=each.formula, inputs=inputs)


def input_of(plan: Plan, given: Input) -> str:
    written = f"{given.written} ({given.where})" if given.where else given.written
    source = given.quote.source if given.quote else 0
    return phrase(plan, f"input_{given.origin}", name=given.name, written=written, source=source)


def limits_of_the_research(dossier: Dossier) -> Iterator[Sentence]:
    plan, run = dossier.plan, dossier.run
    for note in dossier.notes:
        if note.kind == "missing":
            yield said(plan, "missing" if note.section else "unread", section=note.text, source=note.text)
        elif note.kind == "kept":
            yield said(plan, "kept", note=note.text)
    for answered in run.brief.clarifications:
        if answered.assumed:
            question, answer = (as_given(text, dossier) for text in (answered.question, answered.answer))
            yield said(plan, "assumed", question=question, answer=answer)
    if not dossier.refuting_claims and not really_made(dossier.refuting_searches, dossier):
        yield said(plan, "unchallenged")
    if run.brief.after:
        yield said(plan, "period_start", date=run.brief.after)
    if run.brief.before:
        yield said(plan, "cut_off", date=run.brief.before)
    if run.stop_reason in CUT_SHORT:
        yield from early_stop(dossier)
    failed = {note.text for note in dossier.notes if note.kind == "fallback"}
    if "rank" in failed:
        yield said(plan, "by_words")
    if steps := [phrase(plan, f"step_{step}") for step in STEPS_WITH_FALLBACK if step in failed]:
        yield said(plan, "fallback", steps=listed(plan, steps))
