"""Every field of the brief, as a form."""

from dataclasses import replace
from typing import Any, get_args, get_origin

import msgspec

from store.records.brief import Brief, Depth
from tui.dialogs.form import Field, FieldError, Form, Values
from tui.dialogs.paths import read_sources
from tui.text import printable

YES_NO = ("no", "yes")
SITES = "Domains, with spaces or commas between them."
FIELDS = (
    Field("question", "Question", hint="Ctrl+J starts a new line, and Ctrl+G opens your editor.", kind="text"),
    Field(
        "depth",
        "Depth",
        hint="Rounds: quick 1, standard 3, deep 5; auto goes by the question.",
        choices=("", *get_args(Depth)),
        empty="default",
    ),
    Field(
        "language",
        "Language",
        hint="The report's language, as a tag such as en, ja or pt-BR.",
        empty="that of the question",
    ),
    Field(
        "sources",
        "Own sources",
        hint="Files, folders and URLs, one a line (Ctrl+J). They come before the web.",
        kind="text",
        path=True,
    ),
    Field("goal", "Goal", hint="What you will do with the answer."),
    Field("criteria", "Success criteria", hint="What a good report must do, one a line (Ctrl+J).", kind="text"),
    Field("outline", "Outline", hint="The report's sections, one a line (Ctrl+J).", kind="text", empty="as it finds"),
    Field("scope_in", "In scope", hint="Places, periods, products or versions to cover."),
    Field("scope_out", "Out of scope", hint="What to leave out."),
    Field(
        "playbook",
        "Playbook",
        hint="A method to follow; `footnote playbooks` describes them. It needs a model.",
        empty="whichever fits",
    ),
    Field("after", "Start date", hint="Nothing dated earlier is read. Write it as 2024-01-01.", empty="none"),
    Field("before", "Cut-off date", hint="Nothing dated later is read. Write it as 2025-06-30.", empty="none"),
    Field("allow_undated", "Undated pages", hint="Under a cut-off, read pages whose date is unknown.", choices=YES_NO),
    Field("primary_only", "Primary only", hint="Use only the maker, the law, the paper or the data.", choices=YES_NO),
    Field("allow_paid", "Paid sources", hint="Ask the sources that the settings mark as paid.", choices=YES_NO),
    Field(
        "allow_private_queries",
        "Private queries",
        hint="Send queries with words from your own sources to outside providers, without asking.",
        choices=YES_NO,
    ),
    Field("prefer_sites", "Prefer sites", hint=SITES),
    Field("exclude_sites", "Exclude sites", hint=SITES),
    Field("words", "Length", hint="About how many words, such as 1500.", empty="what the evidence carries"),
    Field(
        "format",
        "Also save as",
        hint="A second file, beside the Markdown.",
        empty="Markdown only",
    ),
    Field("max_cost", "Most money", hint="In US dollars, such as 0.50.", empty="the depth's default"),
    Field("max_tokens", "Most tokens", hint="In and out together, such as 200,000.", empty="the depth's default"),
    Field("deadline", "Deadline", hint="Minutes of work, such as 10. Paused time does not count.", empty="none"),
    Field("notes", "Notes", hint="Anything else to keep in mind, one a line (Ctrl+J).", kind="text"),
)
TYPES = {field.name: field.type for field in msgspec.structs.fields(Brief)}


def as_text(field: Field, value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return YES_NO[value]
        case tuple():
            return ("\n" if field.kind == "text" else ", ").join(value)
        case float() | int():
            return f"{value / 60 if field.name == 'deadline' else value:.10g}"
    return str(value)


def from_text(field: Field, text: str) -> object:
    kind = TYPES[field.name]
    if field.name == "sources":
        return read_sources(text)
    if kind is str:
        return text
    if kind is bool:
        return text == "yes"
    if get_origin(kind) is tuple:
        items = text.splitlines() if field.kind == "text" else text.replace(",", " ").split()
        return tuple(item.strip() for item in items if item.strip())
    try:
        plain = text.replace(",", "") if int in get_args(kind) else text.removeprefix("$")
        value = msgspec.convert(f"0{plain}" if plain.startswith(".") else plain or None, kind, strict=False)
    except msgspec.ValidationError as error:
        raise FieldError(field.name, f"{field.label} cannot be “{text}”. {field.hint}") from error
    if isinstance(value, int | float) and not 0 < value < float("inf"):
        raise FieldError(field.name, f"{field.label} must be more than 0. {field.hint}")
    return value * 60 if value and field.name == "deadline" else value


def brief_texts(brief: Brief) -> Values:
    return {field.name: printable(as_text(field, getattr(brief, field.name))).strip() for field in FIELDS}


def installed_choices() -> dict[str, tuple[str, ...]]:
    from engine.api.exporting import FORMATS
    from engine.api.playbooks import library

    return {"playbook": ("", *library().playbooks), "format": ("", *(kind for kind in FORMATS if kind != "markdown"))}


def brief_fields(brief: Brief) -> list[Field]:
    """Gives the fields with the brief's values. It awaits nothing, or keys would reach the screen beneath the form."""
    texts, choices = brief_texts(brief), installed_choices()
    return [replace(one, value=texts[one.name], choices=choices.get(one.name, one.choices)) for one in FIELDS]


def read_brief(brief: Brief, values: Values) -> Brief:
    """Applies the form's values to the brief. A field that was left alone keeps its value exactly."""
    texts = brief_texts(brief)
    changed = (field for field in FIELDS if values[field.name] != texts[field.name])
    return msgspec.structs.replace(brief, **{field.name: from_text(field, values[field.name]) for field in changed})


def opening_form(brief: Brief, interview: bool) -> Form[tuple[Brief, bool]]:
    async def accept(values: Values) -> tuple[Brief, bool]:
        return read_brief(brief, values), values["interview"] == "yes"

    hint = "Be asked about goal, criteria and scope first. Deep and playbook runs always ask."
    question, *others = brief_fields(brief)
    return Form(
        "Brief", [question, Field("interview", "Interview", YES_NO[interview], hint, choices=YES_NO), *others], accept
    )
