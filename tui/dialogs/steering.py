"""The forms that steer a run. Each sends its order before it closes, so that a refusal loses nothing typed."""

from collections.abc import Awaitable, Callable

from engine.settings.options import load_options
from store.records.brief import Brief
from store.records.orders import Continue, CorrectBrief, Reframe, Resume, Steer
from store.records.run import Run
from tui.dialogs.brief import brief_fields, read_brief
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.paths import read_sources, source_field

Sent = Awaitable[None]


def steer_form(send: Callable[[Steer], Sent]) -> Form[None]:
    async def accept(values: Values) -> None:
        if not any(values.values()):
            raise FieldError("note", "Write a note, or name a file or a URL.")
        await send(Steer(values["note"], read_sources(values["sources"])))

    note = Field("note", "Note", hint="What to look into, leave out or keep in mind.", kind="text")
    return Form("Steer the run", [note, source_field("File or URL")], accept)


def text_form(title: str, hint: str, send: Callable[[str], Sent]) -> Form[None]:
    async def accept(values: Values) -> None:
        if not values["text"]:
            raise FieldError("text", "Write something first, or press Esc.")
        await send(values["text"])

    return Form(title, [Field("text", "", hint=hint, kind="text")], accept)


def continue_form(send: Callable[[Continue], Sent]) -> Form[None]:
    hint = "A further question. The sources so far are kept, and the report is written anew."
    return text_form("Continue the research", hint, lambda text: send(Continue(text)))


def reframe_form(send: Callable[[Reframe], Sent]) -> Form[None]:
    hint = "What the question really means. The run plans again and keeps its sources."
    return text_form("Reframe the question", hint, lambda text: send(Reframe(text)))


def model_form(run: Run, send: Callable[[Resume], Sent]) -> Form[None]:
    async def accept(values: Values) -> None:
        options = load_options(model=values["model"])
        await send(Resume(options.model, options.reader_model))

    field = Field("model", "Model", hint="none, anthropic:ID, openai:ID or ollama:ID.", empty="the one in the settings")
    now = "no model" if run.options.model == "none" else run.options.model
    anew = run.report and not run.rework
    effect = "The report is written anew from the same evidence." if anew else "It goes on where it stopped."
    return Form("Change the model", [field], accept, about=f"This run uses {now}. {effect}")


def brief_form(brief: Brief, focus: str, send: Callable[[CorrectBrief], Sent]) -> Form[None]:
    async def accept(values: Values) -> None:
        if (corrected := read_brief(brief, values)) != brief:
            await send(CorrectBrief(corrected))

    return Form("Correct the brief", brief_fields(brief), accept, focus=focus)
