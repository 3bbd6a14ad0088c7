"""What commands print."""

import click

from store.records.base import to_json
from tui.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")


def print_json(value: object) -> None:
    click.echo(to_json(value))


def say(text: str) -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    """Progress and warnings stay off standard output."""
    click.echo(printable(text), err=True)
