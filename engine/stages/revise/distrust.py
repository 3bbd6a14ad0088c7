"""Distrusting a source: nothing rests on it any more."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.derived.queried import rests_on
from engine.gates.verdicts import rule_on
from engine.stages.revise.versions import SavedReport
from engine.stages.rounds.merge import with_basis, without_sources
from store.records.dossier import Dossier, SetAside
from store.records.evidence import INFERRED, Source
from store.records.report import GREEN, Statement

RANK = {"unsupported": 0, "unclear": 1, **dict.fromkeys(GREEN, 2)}


def distrusting(dossier: Dossier, number: int) -> Dossier:
    after, aside, edition = without_sources(dossier, {number}), dossier.set_aside, dossier.run.edition
    lost = (
        replace(claim, quotes=quotes)
        for claim in dossier.claims.values()
        if (quotes := tuple(quote for quote in claim.quotes if after.sources[quote.source].distrusted))
    )
    analysis = aside.analysis if aside.edition == edition else dossier.analysis
    after = replace(after, set_aside=SetAside((*aside.claims, *lost), analysis, edition))
    # A researcher's note does not say which source it is about.
    return with_sound_analysis(replace(after, analysis=replace(after.analysis, instead=())))


def trusting(dossier: Dossier, number: int) -> Dossier:
    """Brings back a source, the queries on it, their claims, and what was concluded from those."""
    sources, aside, analysis = trusted_sources(dossier, number), dossier.set_aside, dossier.analysis
    dossier, claims, waiting = replace(dossier, sources=sources), dict(dossier.claims), []
    sections = [section.id for section in dossier.plan.sections]
    for lost in aside.claims:
        back = tuple(quote for quote in lost.quotes if not sources[quote.source].distrusted)
        if back:
            new = replace(lost, quotes=(), section=lost.section if lost.section in sections else sections[0])
            claim = claims.get(lost.id, new)
            claims[lost.id] = with_basis(replace(claim, quotes=tuple(dict.fromkeys((*claim.quotes, *back)))), dossier)
        if back != lost.quotes:
            waiting.append(replace(lost, quotes=tuple(quote for quote in lost.quotes if quote not in back)))
    settled = not any(source.distrusted for source in sources.values())
    if aside.edition == dossier.run.edition:
        was = aside.analysis
        conclusions = {each.id: each for each in (*was.conclusions, *analysis.conclusions)}
        analysis = replace(
            analysis,
            conclusions=tuple(conclusions.values()),
            contradictions=tuple(dict.fromkeys((*was.contradictions, *analysis.contradictions))),
            instead=was.instead * settled,
        )
    aside = SetAside() if settled else replace(aside, claims=tuple(waiting))
    return with_sound_analysis(replace(dossier, claims=claims, analysis=analysis, set_aside=aside))


def trusted_sources(dossier: Dossier, number: int) -> dict[int, Source]:
    page = dossier.sources[number].page
    others = [source.page for n, source in dossier.sources.items() if source.distrusted and n != number]
    return {
        n: replace(source, distrusted=False)
        if n == number or (rests_on(source.page, [page]) and not rests_on(source.page, others))
        else source
        for n, source in dossier.sources.items()
    }


def with_sound_analysis(dossier: Dossier) -> Dossier:
    """Drops the conclusions and contradictions whose claims have gone."""
    analysis, claims = dossier.analysis, dossier.claims.keys()
    conclusions = tuple(each for each in analysis.conclusions if claims >= set(each.premises))
    contradictions = tuple(each for each in analysis.contradictions if claims >= {each.one, each.other})
    return replace(dossier, analysis=replace(analysis, conclusions=conclusions, contradictions=contradictions))


def affected(old: SavedReport, dossier: Dossier, number: int) -> Iterator[Statement]:
    """The statements that lose their support or their `[VERIFIED]` without this source."""
    frame = old.report.frame
    trusted, distrusted = rule_on(old.blocks, trusting(dossier, number), frame), rule_on(old.blocks, dossier, frame)
    for before, after in zip(trusted, distrusted, strict=True):
        was, now = before.statement, after.statement
        if number not in was.citations:
            continue
        if was.citations == (number,):
            yield replace(now, reason=f"it rests on [{number}] alone")
        elif RANK[now.verdict] < RANK[was.verdict]:
            yield replace(now, reason=f"without [{number}], {now.reason}")
        elif was.label in INFERRED:
            yield replace(now, verdict="unclear", reason=f"one of its premises rests on [{number}]")
        elif was.label == "VERIFIED" and not after.corroborated:
            yield replace(now, reason=f"without [{number}] it has one source, and loses [VERIFIED]")
