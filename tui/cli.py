"""The `footnote` command. Each public module of `tui.commands` is a subcommand, imported when used."""

import atexit
import gc
import importlib
import io
import pkgutil
import sqlite3
import sys
from typing import NoReturn

import click

import tui.commands
from engine.errors import FootnoteError
from store.errors import StoreError
from tui.commands._output import INTERRUPTED
from tui.text import printable


class Commands(click.Group):
    @staticmethod
    def modules() -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(tui.commands.__path__))
        return {name.rstrip("_"): name for name in names if not name.startswith("_")}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := self.modules().get(cmd_name):
            command: click.Command = importlib.import_module(f"tui.commands.{module}").command
            return command
        return None


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="footnote-research", prog_name="footnote")
@click.pass_context
def footnote(context: click.Context) -> None:
    """Research a question, and check every sentence against a quote. With no command, open the app."""
    if context.invoked_subcommand is None:
        from tui.commands._app import open_app

        open_app()


def fail(message: str, code: int) -> NoReturn:
    click.echo(f"footnote: {' '.join(printable(message).split())}", err=True)
    sys.exit(code)


def main(arguments: list[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # Or Python's last collection walks all that a run has made, for a second or more.
    try:
        sys.exit(footnote.main(arguments, "footnote", standalone_mode=False) or 0)
    except click.ClickException as error:
        fail(f"{error.format_message()} See --help.", 2)
    except (FootnoteError, StoreError) as error:
        fail(str(error), error.exit_code)
    except (sqlite3.Error, OSError) as error:
        from engine.settings.folders import database_path
        from store.database import damaged, is_damage

        if is_damage(error):
            fail(str(damaged(database_path(), error)), 3)
        fail(f"{error}. Check the disk and Footnote's folder; `footnote doctor` shows where it is.", 3)
    except UnicodeEncodeError:
        fail("An argument, a path or this folder's name is not valid UTF-8. Rename it.", 2)
    except click.Abort:
        sys.exit(INTERRUPTED)
