"""The tools that read and check. None calls a chat model or a search provider."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from engine.api import claims as checks
from engine.api.checking import check_text, current_report
from engine.api.claims import Case, Evidence
from engine.api.finding import find as find_passages
from engine.api.status import check_json, statements_json
from engine.errors import BadInput
from engine.settings.options import load_options
from store.collections import run_or_collection
from store.database import Database
from store.records.report import Check
from store.runs import find_run, list_runs
from tui.mcp.runs import RunName


class Pair(BaseModel):
    claim: str
    evidence: str | list[str] = Field(description="The quote, or quotes, that should support it.")


def read_report(
    db: Database,
    run: RunName,
    quotes: Annotated[bool, Field(description="Add each statement with its verdict and quotes.")] = False,
) -> dict[str, Any]:
    """A finished run's report in Markdown, with the results of its gates."""
    found = find_run(db, run)
    report, warnings = current_report(db, found)
    result = {"id": found.id, "markdown": report.markdown, "gates": report.check.statuses, "warnings": warnings}
    return result | ({"statements": quoted_statements(report.check)} if quotes else {})


def quoted_statements(check: Check) -> list[dict[str, Any]]:
    pairs = zip(statements_json(check.statements), check.statements, strict=True)
    return [shown | {"quotes": statement.quotes} for shown, statement in pairs]


def search_library(db: Database, query: str, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> dict[str, Any]:
    """Search earlier work: the runs that have all the words, and the best stored pages for any of them."""
    found = find_passages(db, query, load_options(model="none"), limit=4 * limit)
    pages = list({each.url: each for each in reversed(found)}.values())
    pages.sort(key=found.index)
    return {
        "runs": [
            {"id": run.id, "question": run.brief.question, "status": run.status, "created": run.created}
            for run in list_runs(db, query, limit)
        ],
        "pages": [
            {"url": page.url, "title": page.title, "published": page.published, "snippet": page.text[:500]}
            for page in pages[:limit]
        ],
    }


def find(
    db: Database,
    question: str,
    run: Annotated[str | None, Field(description="Search only this run's sources, or this collection.")] = None,
    limit: Annotated[int, Field(ge=1, le=50)] = 10,
) -> dict[str, Any]:
    """Find the stored passages that best match a question, by meaning. They may still not answer it."""
    about = run_or_collection(db, run) if run else None
    return {"passages": find_passages(db, question, load_options(model="none"), run=about, limit=limit)}


def check_claims(claims: list[Pair]) -> dict[str, Any]:
    """Say by rule whether each piece of evidence supports its claim: supported, unsupported or unclear, and why."""
    refuse_too_much(sum(len(pair.model_dump_json().encode()) for pair in claims))
    quotes = ([pair.evidence] if isinstance(pair.evidence, str) else pair.evidence for pair in claims)
    cases = (Case(pair.claim, tuple(map(Evidence, each))) for pair, each in zip(claims, quotes, strict=True))
    return {"results": checks.check_claims(list(cases))}


def check_report(
    db: Database,
    run: RunName,
    markdown: Annotated[str | None, Field(description="An edited text. By default, the saved report.")] = None,
) -> dict[str, Any]:
    """Run the three gates on a report, against the sources that its run stored."""
    if markdown is None:
        return check_json(current_report(db, find_run(db, run))[0].check)
    refuse_too_much(len(markdown.encode(errors="replace")))
    return check_json(check_text(db, find_run(db, run), markdown))


def refuse_too_much(size: int) -> None:
    if size > (most := load_options(model="none").limits.report_bytes):
        raise BadInput(f"That is {size:,} bytes of text; the limit report_bytes is {most:,}. Send less at a time.")
