"""The options that several commands share."""

import os
import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from store.records.brief import Brief, Depth
from store.records.options import JudgeKind, Options

F = TypeVar("F", bound=Callable[..., Any])
SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}
SETTINGS = ("model", "reader_model", "judge", "search", "allow_net", "review", "screen", "vault")


def duration(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|m|min|h|)", text.strip().lower())):
        raise click.BadParameter(f"'{text}' is no length of time. Write 90s, 10m or 1h.")
    return float(match[1]) * SECONDS[match[2]]


def money(context: click.Context, parameter: click.Parameter, dollars: float | None) -> float | None:
    if dollars is not None and not 0 <= dollars < float("inf"):
        raise click.BadParameter(f"{dollars} is no amount of money. Write it in dollars, as 0.50.")
    return dollars


def day(context: click.Context, parameter: click.Parameter, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter(f"'{text}' is no date that reads one way only. Write it as 2025-03-31.") from None


def headings(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    """A file has a heading on each line, with or without a list's or a heading's marks."""
    lines: list[str] = []
    for text in texts:
        try:
            lines += Path(text).read_text("utf-8-sig").splitlines() if os.path.isfile(text) else [text]  # noqa: PTH113
        except (OSError, UnicodeError):
            raise click.BadParameter(f"{text} cannot be read as plain text, with a heading on each line.") from None
    return tuple(re.sub(r"^\s*(?:#+|[-*]|\d+[.)])\s+", "", line) for line in lines)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


model_options = together(
    click.option("--model", metavar="NAME", help="none, anthropic:ID, openai:ID or ollama:ID."),
    click.option("--reader-model", metavar="NAME", help="A cheaper model for reading and judging."),
)
judge_option = click.option("--judge", type=click.Choice(get_args(JudgeKind)), help="Who decides unclear statements.")
allow_net_option = click.option(
    "--allow-net", metavar="CIDR", multiple=True, help="Allow pages at these private addresses."
)
search_option = click.option(
    "--search", metavar="NAME", multiple=True, help="A provider, such as brave or searxng:URL; or none."
)
source_option = click.option(
    "--source", "sources", metavar="PATH_OR_URL", multiple=True, help="A file, folder, page or collection to use first."
)
out_option = click.option("--out", metavar="FILE", help="Where to save the report.")
cap_options = together(
    click.option(
        "--max-cost",
        metavar="DOLLARS",
        type=float,
        callback=money,
        help="The most money to spend, over the run's whole life.",
    ),
    click.option("--max-tokens", metavar="N", type=click.IntRange(0), help="The most tokens to use."),
)
private_option = click.option(
    "--allow-private-queries", is_flag=True, default=None, help="Send queries with words from your own sources."
)
steerable_options = together(
    click.option("--depth", type=click.Choice(get_args(Depth)), help="How far to go."),
    click.option("--language", metavar="TAG", help="The report's language, such as ja."),
    cap_options,
    private_option,
    click.option("--deadline", metavar="TIME", callback=duration, help="The most time to work: 90s, 10m, 1h."),
)
research_options = together(
    model_options,
    judge_option,
    search_option,
    source_option,
    allow_net_option,
    steerable_options,
    click.option("--playbook", metavar="NAME", help="A method to follow; `footnote playbooks` lists them."),
    click.option(
        "--outline",
        metavar="HEADING",
        multiple=True,
        callback=headings,
        help="A section of the report, or a file of them.",
    ),
    click.option("--after", metavar="DATE", callback=day, help="Use nothing dated earlier than this day."),
    click.option("--before", metavar="DATE", callback=day, help="Use nothing dated later than this day."),
    click.option("--allow-undated", is_flag=True, help="With --before, use undated pages too."),
    click.option("--allow-paid", is_flag=True, help="Use the sources that the settings mark as paid."),
    click.option("--exclude-site", "exclude_sites", metavar="SITE", multiple=True, help="Never use this site."),
    click.option("--prefer-site", "prefer_sites", metavar="SITE", multiple=True, help="Read this site first."),
    click.option("--primary-only", is_flag=True, help="Use primary sources only."),
    click.option("--words", metavar="N", type=click.IntRange(1), help="About how long the report should be."),
    click.option("--review/--no-review", default=None, help="Independent review. On, except at quick depth."),
    click.option("--screen/--no-screen", default=None, help="A local model's second opinion on the rules."),
)


def request_from(question: str, flags: dict[str, Any]) -> tuple[Brief, Options]:
    from msgspec.structs import replace

    from engine.settings.options import load_options

    options = load_options(**{name: flags[name] for name in SETTINGS if name in flags})
    options = replace(options, **{name: flags[name] for name in ("out", "yes", "interview") if flags.get(name)})
    fields = {name: value for name, value in given(flags).items() if name in Brief.__struct_fields__}
    return Brief(question, **fields), options
