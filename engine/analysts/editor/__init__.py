"""Who revises a report and answers questions about its sources."""

from engine.analysts.editor.base import Editor
from engine.analysts.editor.by_model import ModelEditor
from engine.analysts.editor.by_statistics import TextEditor
from engine.jobs.journal import CallFailed
from engine.stages.bench import Bench
from store.records.events import Notice


def editor_for(bench: Bench) -> Editor:
    def on_failure(task: str, failure: CallFailed) -> None:
        bench.emit(Notice(f"The model could not {task} ({failure}), so that was done without it.", "warning"))

    return ModelEditor(bench.caller, TextEditor(), on_failure) if bench.caller else TextEditor()
