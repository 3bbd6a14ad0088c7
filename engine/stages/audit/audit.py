"""An audit of anyone's report, top to bottom: read what it cites, and hold each statement to that."""

import asyncio
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from engine.analysts.statistics.text.language import written_in
from engine.errors import BadInput
from engine.jobs.control import create_run
from engine.jobs.job import Job
from engine.jobs.journal import CallFailed
from engine.reading.addresses import web_parts
from engine.report.files import numbered_names
from engine.report.parse import parse
from engine.report.phrases import built_in_phrases, phrase, with_translations
from engine.search.base import Hit
from engine.stages.audit.citations import with_numbered_citations
from engine.stages.audit.manuscript import read_manuscript
from engine.stages.audit.marking import audit_check, marked_up
from engine.stages.audit.numbering import Reference
from engine.stages.audit.statements import Asserted, statements_of
from engine.stages.audit.verdicts import judge_statements
from engine.stages.bench import Bench
from engine.stages.plan.plan import blank_plan
from engine.stages.rounds.researcher import admit
from store.database import Database, transaction
from store.dossiers import save_dossier
from store.records.base import Record
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.events import Notice, PageSkipped, PlanMade, RoundEnded
from store.records.evidence import Claim, Source
from store.records.options import Options
from store.records.plan import Section
from store.records.report import Frame, Report, Statement
from store.records.rounds import Round, Skip
from store.records.run import Run
from store.reports import report_versions

AUDIT = "audit"  # The artifact.
SECTION = "s1"
PAGES_AT_ONCE = 16
blocks_of = lru_cache(maxsize=1)(parse)  # Each step needs them, and a long report takes seconds to parse.


class Audited(Record, frozen=True):
    """The run keeps the text, so that it can be resumed whatever becomes of the file."""

    text: str
    references: tuple[Reference, ...]
    has_lines: bool
    html: str
    unread: dict[int, str] = {}
    statements: tuple[Statement, ...] = ()


def audited(dossier: Dossier) -> Audited:
    return msgspec.convert(dossier.artifacts[AUDIT], Audited, str_keys=True)


def with_audited(dossier: Dossier, state: Audited) -> Dossier:
    """It is held as JSON would give it back, so that it reads the same before and after a resume."""
    return replace(dossier, artifacts=dossier.artifacts | {AUDIT: msgspec.json.decode(msgspec.json.encode(state))})


def start_audit(
    db: Database, path: Path, options: Options, *, max_cost: float | None = None, max_tokens: int | None = None
) -> Run:
    """The brief names no source, so no link in the report may lead to a private address or to the disk."""
    manuscript = read_manuscript(path, options.limits)
    text, references = with_numbered_citations(manuscript.markdown)
    if not any(block.kind not in ("heading", "code") and block.text for block in blocks_of(text)):
        raise BadInput(f"{path} has no statement to audit. Name a report with prose in it.")
    names = numbered_names(Path(options.folder) / f"{path.stem[:100]}-audit.md")
    options = replace(
        options, out=options.out or str(next(name for name in names if not name.exists())), search=("none",)
    )
    language = written_in(text[:20_000])
    brief = Brief(f"Audit of {path.name}", language=language, max_cost=max_cost, max_tokens=max_tokens)
    with transaction(db):
        run = create_run(db, brief, options, "audit")
        plan = replace(blank_plan(run), phrases=with_translations(built_in_phrases(language)))
        title = phrase(plan, "audit_title", file=path.name)
        plan = replace(plan, title=title, slug="audit", sections=(Section(SECTION, title, title),))
        state = Audited(text, tuple(references), manuscript.has_lines, manuscript.html)
        save_dossier(db, with_audited(Dossier(run, plan), state))
    return run


async def audit(job: Job) -> None:
    await job.step("read", read_references)
    await job.step("gates", check_statements)
    job.save(lambda: marked_up_report(job.dossier, report_versions(job.db, job.dossier.run.id) + 1))


def asserted_in(dossier: Dossier) -> list[Asserted]:
    state = audited(dossier)
    return list(statements_of(blocks_of(state.text), dossier, [each.number for each in state.references if each.url]))


async def read_references(dossier: Dossier, bench: Bench) -> Dossier:
    bench.emit(PlanMade(dossier.plan))
    state, room = audited(dossier), asyncio.Semaphore(PAGES_AT_ONCE)
    cited = {number for each in asserted_in(dossier) for number in each.found.sentence.sources}
    references = {each.number: each for each in state.references}

    async def read(number: int) -> Source | Skip:
        reference = references.get(number) or Reference(number, "", listed=False)
        hit = Hit(reference.url, reference.title)
        if web_parts(hit.url):
            try:
                async with room:
                    return replace(admit(await bench.web.read(hit), hit, dossier, bench), number=number)
            except CallFailed as failure:
                reason = f"could not be read: {failure}"
        elif reference.listed:
            reason = "is not a web address" if hit.url else "has no link"
        else:
            reason = "is not in the report's list of references"
        bench.emit(PageSkipped(1, skip := Skip(hit.url, hit.title, reason)))
        return skip

    results = dict(zip(sorted(cited), await asyncio.gather(*map(read, sorted(cited))), strict=True))
    sources = {number: result for number, result in results.items() if isinstance(result, Source)}
    skips = {number: result for number, result in results.items() if isinstance(result, Skip)}
    round = Round(len(dossier.rounds) + 1, (), tuple(skips.values()), len(sources), {SECTION: tuple(sources)})
    bench.emit(RoundEnded(round, {source.page.url: number for number, source in sources.items()}, {}))
    dossier = replace(dossier, run=replace(dossier.run, stop_reason="covered"), sources=sources)
    unread = {number: skip.reason for number, skip in skips.items()}
    return with_audited(replace(dossier, rounds=(*dossier.rounds, round)), replace(state, unread=unread))


async def check_statements(dossier: Dossier, bench: Bench) -> Dossier:
    state = audited(dossier)
    titles = {each.number: each.title for each in state.references}
    asserted = asserted_in(dossier)
    bench.emit(Notice(f"Statements to check: {len(asserted):,}"))
    statements, dossier = await judge_statements(asserted, dossier, titles, state.unread, bench)
    if state.html:
        from engine.stages.audit.from_html import lines_in

        lines = lines_in(state.html, [statement.text for statement in statements])
        statements = [replace(statement, line=line) for statement, line in zip(statements, lines, strict=True)]
    statements = [replace(statement, label=None, unchecked=False) for statement in statements]
    sound = enumerate((statement for statement in statements if statement.verdict == "supported"), 1)
    claims = {f"c{n}": Claim(f"c{n}", SECTION, statement.text, statement.quotes, round=1) for n, statement in sound}
    return with_audited(replace(dossier, claims=claims), replace(state, statements=tuple(statements)))


def marked_up_report(dossier: Dossier, version: int) -> Report:
    state = audited(dossier)
    markdown, statements = marked_up(
        blocks_of(state.text),
        state.statements,
        state.references,
        state.unread,
        dossier,
        version=version,
        has_lines=state.has_lines or bool(state.html),
    )
    return Report(version, "", markdown, audit_check(statements, state.unread), Frame(phrases=dossier.plan.phrases))
