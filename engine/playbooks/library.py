"""The playbooks that there are: the built-in ones, and the user's, which may take their names."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from engine.assets import ASSETS
from engine.errors import BadInput
from engine.playbooks.playbook import Playbook
from engine.playbooks.reading import BadPlaybook, read_playbook
from engine.reading.decoding import decode
from engine.reading.errors import Unreadable
from engine.settings.folders import config_folder
from store.records.brief import Brief
from store.records.options import Options

NONE = "none"
MOST_BYTES = 30_000
MOST_CHOSEN = 2  # By the planner.


@dataclass(frozen=True, slots=True)
class Library:
    playbooks: dict[str, Playbook]  # By name, in lower case.
    broken: dict[Path, str]  # Each as "file:line: what is wrong".

    def chain(self, names: Iterable[str]) -> list[Playbook]:
        """The playbooks named, and then those that they hand over to."""
        chain = {name.lower(): self.playbooks[name.lower()] for name in names if name.lower() in self.playbooks}
        for playbook in list(chain.values()):
            while playbook.then and (name := playbook.then.playbook.lower()) in self.playbooks.keys() - chain.keys():
                playbook = chain[name] = self.playbooks[name]
        handed = {playbook.then.playbook.lower() for playbook in chain.values() if playbook.then}
        return sorted(chain.values(), key=lambda playbook: playbook.name.lower() in handed)


def users_folder() -> Path:
    return config_folder() / "playbooks"


def library() -> Library:
    playbooks: dict[str, Playbook] = {}
    paths: dict[str, Path] = {}
    broken: dict[Path, str] = {}
    for folder in (ASSETS / "playbooks", users_folder()):
        for path in sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".md"):
            try:
                playbook = read_file(path)
                name = playbook.name.lower()
                if name in paths and paths[name].parent == folder:
                    raise BadPlaybook(line_with("name:", playbook), f"{paths[name].name} has the name '{name}' already")
                playbooks[name], paths[name] = playbook, path
            except BadPlaybook as fault:
                broken[path] = f"{path}:{fault.line}: {fault}"
    for name, playbook in list(playbooks.items()):
        if playbook.then and playbook.then.playbook.lower() not in playbooks:
            line, missing = line_with("then:", playbooks.pop(name)), playbook.then.playbook
            broken[paths[name]] = f"{paths[name]}:{line}: there is no playbook '{missing}' to hand over to"
    return Library(dict(sorted(playbooks.items())), broken)


def read_file(path: Path) -> Playbook:
    try:
        if not path.is_file():
            raise BadPlaybook(1, "it is not a file")
        if path.stat().st_size > MOST_BYTES:
            raise BadPlaybook(1, f"it is over the limit of {MOST_BYTES:,} bytes")
        return read_playbook(decode(path.read_bytes()))
    except (OSError, Unreadable) as error:
        raise BadPlaybook(1, f"it cannot be read: {getattr(error, 'strerror', error)}") from None


def line_with(key: str, playbook: Playbook) -> int:
    return next((n for n, line in enumerate(playbook.text.splitlines(), 1) if line.startswith(key)), 1)


def refuse_playbook(brief: Brief, options: Options) -> None:
    """Refuses, at the start of a run, a playbook that is named and cannot be followed."""
    name = brief.playbook.lower()
    if name in ("", NONE):
        return
    known = library()
    if fault := next((fault for path, fault in known.broken.items() if path.stem.lower() == name), ""):
        raise BadInput(f"The playbook cannot be used. {fault}.")
    if name not in known.playbooks:
        unread = " `footnote playbooks` names the files that could not be read." if known.broken else ""
        raise BadInput(f"There is no playbook '{brief.playbook}'. There are: {', '.join(known.playbooks)}.{unread}")
    if options.model == NONE:
        raise BadInput(f"The playbook '{name}' needs a model. Name one with --model, or leave out --playbook.")
