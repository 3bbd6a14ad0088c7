"""Setting runs going from the app. All of this is slow, so it is called on a thread."""

from pathlib import Path

from msgspec.structs import replace

from engine.errors import BadInput
from store.database import Database
from store.records.brief import Brief
from store.records.options import Options
from store.records.orders import Order
from store.records.run import Run


def with_user_present(brief: Brief, options: Options) -> Options:
    """In the app the plan is shown first, and a long run opens with the interview."""
    interview = options.interview or brief.depth == "deep" or bool(brief.playbook)
    return replace(options, edit_plan=True, interview=interview, attended="app")


def start_research(db: Database, brief: Brief, interview: bool, files_only: bool) -> Run:
    from engine.settings import load_options

    if files_only and not brief.sources:
        raise BadInput("“My files only” needs a file or a folder. Press ctrl+o to attach one.")
    options = load_options(search=("none",) * files_only)
    return start(db, brief, with_user_present(brief, replace(options, interview=interview)))


def start_demo(db: Database) -> Run:
    from engine.stages.brief.demo import demo_request

    return start(db, *demo_request())


def start_audit(db: Database, path: Path) -> Run:
    from engine.jobs.control import launch
    from engine.settings import load_options
    from engine.stages.audit import audit

    run = audit.start_audit(db, path, replace(load_options(), folder=str(Path.cwd())))
    launch(db, run.id)
    return run


def start(db: Database, brief: Brief, options: Options) -> Run:
    from engine.jobs.control import create_run, launch

    run = create_run(db, brief, replace(options, folder=str(Path.cwd())))
    launch(db, run.id)
    return run


def give_order(db: Database, run_id: str, order: Order) -> None:
    from engine.jobs.control import launch, send

    send(db, run_id, order, attended="app")
    launch(db, run_id)
