"""Makes docs/screenshots/*.svg from real runs on the demo's sources: python tests/bench/screenshots.py"""

import asyncio
import os
import re
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "kit"))

import piloting  # noqa: E402
from contracts import NOTICE, PETS, REPAIRS, write_leases  # noqa: E402
from piloting import using  # noqa: E402

from engine.api.runs import DEMO_QUESTION as QUESTION  # noqa: E402
from engine.settings.folders import database_path  # noqa: E402
from store.database import open_database  # noqa: E402

SMALL, LARGE = (100, 22), (132, 34)
EARLIER = ("How do Python's for and while loops differ?", "How are names bound and resolved in a Python function?")
WEB_FONT = re.compile(r"@font-face \{.*?\}\s*", re.DOTALL)


async def shoot(user, name):
    user.app.clear_notifications()
    await user.pilot.pause(1.2)  # Lists of runs are read once a second.
    assert Path.cwd().name not in user.screen, f"A path is on the screen:\n{user.screen}"
    svg = WEB_FONT.sub("", user.app.export_screenshot(title="Footnote", simplify=True))
    svg = svg.replace("Fira Code, monospace", "Menlo, DejaVu Sans Mono, Consolas, monospace")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1).replace("font-size: 20px", "font-size: 20.26px")
    target = ROOT / "docs" / "screenshots" / f"{name}.svg"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(svg, encoding="utf-8")


async def main(db):
    async with using(db, size=SMALL) as user:
        await user.type(EARLIER[0])
        await user.press("enter")
        await user.sees("Worst case")
        await user.press("enter")
        await user.sees("Lens")
        await user.press("ctrl+n")
        await user.type(EARLIER[1])
        await user.press("enter")
        await user.sees("Worst case")
        await user.press("ctrl+n")

        await user.type(QUESTION)
        await shoot(user, "question")
        await user.press("enter")
        await user.sees("Worst case")
        await shoot(user, "plan")
        await user.pilot.resize_terminal(*LARGE)
        await user.press("enter")
        await user.sees("Lens")
        await shoot(user, "lens")
        await user.press("escape", "2")
        await shoot(user, "run")
        await user.pilot.resize_terminal(*SMALL)
        await user.press("h", *"loop")
        await shoot(user, "history")

        write_leases(Path("rentals"))
        await user.pilot.resize_terminal(*LARGE)
        await user.press("f5", "n")
        await user.sees("New collection")
        await user.press(*"contracts", "tab", *"rentals", "enter")
        await user.sees("3 documents")
        await user.no_longer_sees("Reading")
        await user.press("g", "a")
        await user.sees("Add a column")
        await user.type(f"{NOTICE}\n{REPAIRS}\n{PETS}")
        await user.press("enter")
        await user.sees("8 quoted, 1 not found")
        await shoot(user, "grid")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        piloting.DEADLINE = 180  # These runs are real, and longer than those of the tests.
        os.environ.pop("NO_COLOR", None)
        os.environ.update(FOOTNOTE_HOME=f"{folder}/home", FOOTNOTE_MODEL="none", FOOTNOTE_SEARCH="python-docs")
        with closing(open_database(database_path())) as database:
            asyncio.run(main(database))
