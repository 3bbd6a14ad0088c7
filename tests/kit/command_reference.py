"""Writes the reference in docs/commands.md from the real commands: python tests/kit/command_reference.py"""

from collections import Counter
from pathlib import Path

import click

from tui.cli import footnote

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- Generated from the commands by tests/kit/command_reference.py. -->\n"


def reference():
    root = click.Context(footnote, info_name="footnote")
    commands = {name: footnote.get_command(root, name) for name in footnote.list_commands(root)}
    commands |= {
        f"{name} {sub}": each
        for name, group in commands.items()
        for sub, each in getattr(group, "commands", {}).items()
    }
    options = {
        name: list(filter(None, (p.get_help_record(root) for p in c.params if isinstance(p, click.Option))))
        for name, c in commands.items()
    }
    shared = [record for record, uses in Counter(r for each in options.values() for r in each).items() if uses > 1]
    lines = ["", "### Options that several commands share", "", *table(shared)]
    for name, command in sorted(commands.items()):
        usage = " ".join(piece for piece in command.collect_usage_pieces(root) if piece != "[OPTIONS]")
        lines += ["", f"### `{f'footnote {name} {usage}'.strip()}`", "", " ".join(command.help.split())]
        if own := [record for record in options[name] if record not in shared]:
            lines += ["", *table(own)]
        if also := [f"`{record[0].split(', ')[-1].split()[0]}`" for record in options[name] if record in shared]:
            lines += ["", f"Shared options: {', '.join(also)}."]
    return "\n".join(lines) + "\n"


def table(records):
    rows = ("| `" + flags.replace("|", "\\|") + "` | " + text.replace("|", "\\|") + " |" for flags, text in records)
    return ["| Option | Meaning |", "|---|---|", *rows]


def page():
    return PAGE.read_text(encoding="utf-8").split(MARK)[0] + MARK + reference()


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
