"""Putting questions to the sources that are stored."""

from msgspec.structs import replace

from engine.errors import BadInput
from engine.jobs.control import create_run
from engine.models.budget import ceiling_after
from engine.models.caps import under_caps
from engine.settings.folders import data_folder
from engine.settings.options import load_options
from engine.stages.ask import subject_of
from engine.stages.brief.brief import with_caps
from store.database import Database
from store.dossiers import load_dossier
from store.journal import spent_in_all
from store.records.brief import Brief
from store.records.collection import Collection
from store.records.options import Options
from store.records.run import FINISHED, Run
from store.runs import update_run


def start_ask(
    db: Database,
    question: str,
    about: Run | Collection | None,
    options: Options | None = None,
    *,
    max_cost: float | None = None,
    max_tokens: int | None = None,
) -> Run:
    """Queues a question. Its answer is saved in Footnote's own folder, unless `options.out` names a file.

    It counts against the caps of the run that it is about, and the caps given here replace those. Any other
    question has caps of its own.
    """
    about = subject_of(db, about) if isinstance(about, Run) else about
    collection, about = (about.name, None) if isinstance(about, Collection) else ("", about)
    if about and not ((dossier := load_dossier(db, about)) and dossier.sources):
        raise BadInput(f"Run {about.id} has read no source yet, so there is nothing to ask. Wait for it, or ask `all`.")
    if options is None:
        options = replace(about.options, out="") if about else load_options()
    (folder := data_folder() / "answers").mkdir(parents=True, exist_ok=True, mode=0o700)
    options = replace(options, folder=str(folder), vault="", search=("none",), interview=False, edit_plan=False)
    if about is None:
        brief = under_caps(with_caps(Brief(question), max_cost, max_tokens), options, options.caps.question)
        return create_run(db, brief, options, "ask", collection=collection)
    capped = with_caps(about.brief, max_cost, max_tokens)
    ceiling_after(capped, spent_in_all(db, about.id), options)
    brief = Brief(
        question, depth=capped.depth, before=capped.before, max_cost=capped.max_cost, max_tokens=capped.max_tokens
    )
    run = create_run(db, brief, options, "ask", about.id)
    if capped != about.brief and (about.status in FINISHED or (about.rework and about.status == "paused")):
        update_run(db, about.id, brief=capped)
    return run
