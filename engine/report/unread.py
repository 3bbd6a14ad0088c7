"""What a run did not read, or read only in a copy: its lines under Gaps, and its share of the coverage."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePath

from engine.reading.layout import page_ranges
from engine.report.phrases import listed, phrase, said
from engine.report.tree import Sentence
from store.records.dossier import Dossier
from store.records.evidence import CUT_TO_FIT, Source
from store.records.plan import Plan
from store.records.rounds import Skip

REASONS_NAMED = 3


def share_unread(dossier: Dossier) -> float:
    """The unread share of the user's files and the opened pages. What was left out on purpose does not count."""
    folders = tuple(PurePath(folder.path).as_uri() + "/" for folder in dossier.folders)
    refused = sum(note.kind == "missing" and not note.section for note in dossier.notes)
    documents = refused + sum(folder.files for folder in dossier.folders)
    lost = refused + sum(folder.lost for folder in dossier.folders)
    for page in (source.page for source in dossier.sources.values()):
        surveyed = page.url.startswith(folders)
        documents += not surveyed
        lost += page.unread.share if page.unread and not (surveyed and page.unread.scans) else 0
    return min(1, lost / (documents or 1))


def unread_lines(dossier: Dossier) -> Iterator[Sentence]:
    plan = dossier.plan
    for folder in dossier.folders:
        name = PurePath(folder.path).name
        if folder.unread:
            files = files_named(plan, folder.unread, folder.unread_count)
            yield said(plan, "folder_unread", folder=name, count=folder.unread_count, total=folder.files, files=files)
        if folder.left_out:
            yield said(
                plan, "folder_left_out", folder=name, files=files_named(plan, folder.left_out, folder.left_out_count)
            )
    surveyed = {skip.url for folder in dossier.folders for skip in folder.unread}
    for page in (source.page for source in dossier.sources.values() if not source.distrusted):
        if page.unread and not page.unread.scans:
            yield said(plan, "text_cut", title=page.title, percent=min(99, round(100 * page.unread.share)))
        elif page.unread and page.url not in surveyed:
            yield said(plan, "pages_scanned", title=page.title, pages=page_ranges(page.unread.scans))
    read = {source.page.url for source in dossier.sources.values()}
    if skips := {skip.url: skip.reason for round in dossier.rounds for skip in round.skipped if skip.url not in read}:
        reasons = (f"{reason} ({count})" for reason, count in Counter(skips.values()).most_common(REASONS_NAMED))
        yield said(plan, "results_unread", count=len(skips), reasons=listed(plan, reasons))
    if withheld := sum(bool(search.private) for search in dossier.searches):
        yield said(plan, "withheld", count=withheld)


def files_named(plan: Plan, skips: Sequence[Skip], count: int) -> str:
    by_reason: dict[str, list[str]] = {}
    for skip in skips:
        by_reason.setdefault(skip.reason.partition("; ")[0], []).append(skip.title)
    more = [phrase(plan, "more_files", count=count - len(skips))] if count > len(skips) else []
    return listed(plan, [*(f"{', '.join(names)} ({reason})" for reason, names in by_reason.items()), *more])


def copy_lines(dossier: Dossier, cited: Sequence[Source]) -> Iterator[Sentence]:
    """A sentence on each cited source that was read in a stored or archived copy, unless there is a cut-off."""
    plan = dossier.plan
    for source in cited if not dossier.run.brief.before else ():
        page = source.page
        if source.stale:
            days = max(0, (plan.today - date.fromisoformat(source.accessed)).days)
            yield said(plan, "stored_copy", number=source.number, date=source.accessed, days=days)
        if page.via.startswith("http"):
            yield said(plan, "archived_copy", number=source.number, date=page.modified)
        elif page.via not in ("", CUT_TO_FIT):
            yield said(plan, "other_copy", number=source.number, via=page.via)
