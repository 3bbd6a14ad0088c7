"""Distrusting a source: nothing rests on it any more."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.gates.verdicts import rule_on
from engine.stages.revise.versions import SavedReport
from engine.stages.rounds.merge import without_sources
from store.records.dossier import Dossier
from store.records.evidence import INFERRED
from store.records.report import GREEN, Statement

RANK = {"unsupported": 0, "unclear": 1, **dict.fromkeys(GREEN, 2)}


def distrusting(dossier: Dossier, number: int) -> Dossier:
    return with_sound_analysis(without_sources(dossier, {number}))


def trusting(dossier: Dossier, number: int) -> Dossier:
    return replace(dossier, sources=dossier.sources | {number: replace(dossier.sources[number], distrusted=False)})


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
