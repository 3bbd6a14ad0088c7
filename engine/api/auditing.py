"""Starting an audit of anyone's report."""

from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from engine.jobs.control import create_run
from engine.reading.manuscript.manuscript import read_manuscript
from engine.report.files import numbered_names
from engine.report.phrases import built_in_phrases, phrase, with_translations
from engine.stages.audit.audit import SECTION, blocks_of
from engine.stages.audit.citations import with_numbered_citations
from engine.stages.plan.plan import blank_plan
from engine.text.language import written_in
from store.database import Database, transaction
from store.dossiers import save_dossier
from store.records.audit import AuditedText
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.options import Options
from store.records.plan import Section
from store.records.run import Run


def start_audit(
    db: Database, path: Path, options: Options, *, max_cost: float | None = None, max_tokens: int | None = None
) -> Run:
    """Queues an audit. Its brief names no source, so no link in the report may lead to a private address or a file."""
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
        plan = replace(blank_plan(run), phrases=with_translations(built_in_phrases(language), language))
        title = phrase(plan, "audit_title", file=path.name)
        plan = replace(plan, title=title, slug="audit", sections=(Section(SECTION, title, title),))
        audited = AuditedText(text, tuple(references), manuscript.has_lines, manuscript.html)
        save_dossier(db, Dossier(run, plan, audit=audited))
    return run
