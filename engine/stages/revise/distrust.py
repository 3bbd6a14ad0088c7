"""Distrusting a source: nothing rests on it any more."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.errors import BadInput
from engine.gates.verdicts import rule_on
from engine.jobs.lease import lease
from engine.stages.revise.versions import Standing, require_finished, researched, standing_work
from engine.stages.rounds.merge import without_sources
from store.database import Database
from store.dossiers import save_dossier
from store.records.dossier import Dossier
from store.records.evidence import INFERRED
from store.records.report import GREEN, Statement
from store.records.run import Run

RANK = {"unsupported": 0, "unclear": 1, **dict.fromkeys(GREEN, 2)}


def distrust(db: Database, run: Run, number: int, *, undo: bool = False) -> list[Statement]:
    """The statements that lose their support or their `[VERIFIED]`. The report's text stays until it is revised."""
    require_finished(run := researched(db, run))
    with lease(db, run.id):
        old = standing_work(db, run)
        if number not in old.dossier.sources:
            raise BadInput(f"Run {run.id} has no source {number}. Its report lists them under Sources.")
        dossier = trusting(old.dossier, number) if undo else with_sound_analysis(without_sources(old.dossier, {number}))
        save_dossier(db, dossier, old.dossier)
    return [] if undo else list(affected(old, dossier, number))


def statements_citing(db: Database, run: Run, number: int) -> list[Statement]:
    """Those to revise: one that keeps its support must still lose the citation."""
    return [each for each in standing_work(db, run).statements if number in each.citations]


def trusting(dossier: Dossier, number: int) -> Dossier:
    return replace(dossier, sources=dossier.sources | {number: replace(dossier.sources[number], distrusted=False)})


def with_sound_analysis(dossier: Dossier) -> Dossier:
    """Without the conclusions and contradictions whose claims have gone."""
    analysis, claims = dossier.analysis, dossier.claims.keys()
    conclusions = tuple(each for each in analysis.conclusions if claims >= set(each.premises))
    contradictions = tuple(each for each in analysis.contradictions if claims >= {each.one, each.other})
    return replace(dossier, analysis=replace(analysis, conclusions=conclusions, contradictions=contradictions))


def affected(old: Standing, dossier: Dossier, number: int) -> Iterator[Statement]:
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
