import click

from tui.commands._output import json_option, note, print_json, say


@click.command("playbooks")
@json_option
def command(as_json: bool) -> None:
    """List the methods that a run can follow. A file that cannot be read is named, with its line."""
    from engine.api.playbooks import library, users_folder
    from engine.api.views import one_line

    known = library()
    listed = [{"name": each.name, "description": one_line(each.description)} for each in known.playbooks.values()]
    if as_json:
        print_json(listed)
    else:
        for each in listed:
            say(f"{each['name']}\n{click.wrap_text(each['description'], 100, '  ', '  ')}")
        note(f"Name one with --playbook. Yours go in {users_folder()}")
    for fault in known.broken.values():
        note(fault)
