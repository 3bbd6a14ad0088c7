"""Who revises a report and answers questions about its sources."""

from engine.analysts.editor.base import Editor
from engine.analysts.editor.by_model import ModelEditor
from engine.analysts.editor.by_statistics import TextEditor
from engine.jobs.journal import CallFailed
from engine.stages.bench import Bench, fallback_notice


def editor_for(bench: Bench) -> Editor:
    def on_failure(task: str, failure: CallFailed) -> None:
        bench.fell_back.add("answer" if task in ("answer", "read the question") else "revise")
        bench.emit(fallback_notice(task, failure))

    return ModelEditor(bench.caller, TextEditor(), on_failure) if bench.caller else TextEditor()
