"""`footnote config`: show and change the settings."""

import os
import sys

import click

from tui.commands._output import json_option, note, print_json, say

VALUE_WIDTH = 28


@click.group("config", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Show or set the settings, or save a key."""
    context.obj = as_json
    if context.invoked_subcommand is None:
        context.invoke(show)


@command.command()
@json_option
@click.pass_obj
def show(group_json: bool, as_json: bool) -> None:
    """List every setting, and where each key is kept. No key is shown."""
    from engine.settings.file import settings_path
    from engine.settings.keys import VARIABLES, key_source
    from engine.settings.options import settings_table

    settings, keys = settings_table(), {service: key_source(service) for service in VARIABLES}
    if as_json or group_json:
        values = {setting.key: setting.value for setting in settings}
        print_json({"path": str(settings_path()), "settings": values, "keys": keys})
        return
    width = max(len(setting.key) for setting in settings)
    say(f"{settings_path()}\n")
    for setting in settings:
        source = "" if setting.source == "default" else f"from {setting.source}"
        say(f"{setting.key:{width}}  {setting.text or '-':{VALUE_WIDTH}}  {source}".rstrip())
    kept = [f"{service} (in {source})" for service, source in keys.items() if source]
    say(f"\nKeys: {', '.join(kept) or 'none. Save one with `footnote config key SERVICE`'}.")


@command.command()
@click.argument("name")
@json_option
@click.pass_obj
def get(group_json: bool, name: str, as_json: bool) -> None:
    """Print the value of one setting."""
    from engine.settings.options import require_setting, settings_table

    require_setting(name)
    setting = next(setting for setting in settings_table() if setting.key == name)
    if as_json or group_json:
        print_json(setting.value)
    else:
        say(setting.text)


@command.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("values", metavar="VALUE...", nargs=-1, required=True)
def set_(name: str, values: tuple[str, ...]) -> None:
    """Save a setting. A list takes several values."""
    change(name, " ".join(values))


@command.command()
@click.argument("name")
def unset(name: str) -> None:
    """Put a setting back to its default."""
    change(name, "")


@command.command()
@click.argument("service")
@click.option("--delete", is_flag=True, help="Remove the saved key.")
def key(service: str, delete: bool) -> None:
    """Save an API key, typed unseen or piped in, so that it stays out of the shell's history."""
    from engine.settings.keys import forget_key, key_source, save_key, variable_of

    variable = variable_of(service)
    if delete:
        forget_key(service)
        note(f"No {service} key is saved now.")
    else:
        secret = click.prompt(f"{service} key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
        note(f"Saved the {service} key in {save_key(service, secret)}. `footnote doctor` tests it.")
    if key_source(service) == variable:
        note(f"{variable} is set, and is used instead.")


def change(name: str, text: str) -> None:
    from engine.settings.file import settings_path
    from engine.settings.options import set_setting, variable

    set_setting(name, text)
    note(f"{'Set' if text else 'Unset'} {name} in {settings_path()}.")
    if os.environ.get(variable(name)):
        note(f"{variable(name)} is set, and is used instead.")
