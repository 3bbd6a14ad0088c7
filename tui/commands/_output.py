"""What commands print."""

import os
import sys

import click

from store.records.base import to_json
from tui.text import printable

INTERRUPTED = 130  # The exit code.

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")


def print_json(value: object) -> None:
    echo(to_json(value))


def say(text: str) -> None:
    echo(printable(text))


def note(text: str) -> None:
    """Prints progress or a warning on standard error."""
    echo(printable(text), err=True)


def echo(text: str, *, err: bool = False) -> None:
    try:
        click.echo(text, err=err)
    except BrokenPipeError:  # As under `| head`. The work goes on, and its exit code stays true.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
