"""An answer with no model from a collection of 10,000 files, against one of 1,000.

    python tests/bench/collection.py DATA [FOLDER]

DATA holds multihop/corpus.jsonl, whose passages fill the files. Each question is a `footnote ask` in a process of its
own, and the two collections take turns. With FOLDER, the files and indexes are kept there for the next time.
Needs Linux.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from folder import write_file
from table import print_table

SIZES = (1_000, 10_000)
QUESTIONS = 5


def counted(folder, arguments):
    """Runs a command in this process, then prints what it used and how many of the folder's files it opened."""
    from tui.cli import main

    opened = set()
    sys.addaudithook(lambda event, args: event == "open" and str(args[0]).startswith(folder) and opened.add(args[0]))
    try:
        main(arguments)
    finally:
        used = resource.getrusage(resource.RUSAGE_SELF)
        print(json.dumps({"cpu": time.process_time(), "mib": used.ru_maxrss / 1024, "opened": len(opened)}))


def footnote(root, *arguments):
    command = [sys.executable, __file__, "--counted", f"{root / 'files'}{os.sep}", *map(str, arguments), "--json"]
    settings = {"FOOTNOTE_HOME": str(root / "home"), "FOOTNOTE_MODELS_BACKGROUND": "false"}
    start = time.monotonic()
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=True)
    result, used = map(json.loads, done.stdout.splitlines())
    return result, used | {"wall": time.monotonic() - start}


def main(data, scratch):
    with (data / "multihop" / "corpus.jsonl").open(encoding="utf-8") as lines:
        corpus = [json.loads(line) for line in lines]
    chance = random.Random(1)
    contents = [chance.sample(corpus, chance.randint(2, 12)) for _ in range(max(SIZES))]
    for size in SIZES:
        files = scratch / str(size) / "files"
        for number, passages in enumerate([] if files.exists() else contents[:size]):
            (files / str(number % 50)).mkdir(parents=True, exist_ok=True)
            write_file(files / str(number % 50) / str(number), passages, number)
        added, used = footnote(files.parent, "collection", "add", "files", files)
        cost = f"{used['cpu']:.0f} s and {used['mib']:.0f} MiB"
        print(f"{added['documents']:,} documents, of which {used['opened']:,} were read, in {cost}", flush=True)
    turns = {size: [] for size in SIZES}
    for passages in contents[1 : QUESTIONS + 1]:  # Both collections have these.
        for size in SIZES:
            question = f"What is known of {passages[0]['title']}?"
            answer, used = footnote(scratch / str(size), "ask", "files", question, "--model", "none")
            assert answer["answered"] != "no", question
            turns[size].append(used)
    small, large = ({key: statistics.median(each[key] for each in turns[size]) for key in used} for size in SIZES)
    print(f"Median answer: {small['cpu']:.1f} s and {large['cpu']:.1f} s of processor time\n")
    print_table(
        [
            ("10,000 files against 1,000, in processor time", 2, round(large["cpu"] / small["cpu"], 2)),
            ("The same by the clock", 2, round(large["wall"] / small["wall"], 2)),
            ("Peak MiB of an answer from 10,000", 500, round(max(each["mib"] for each in turns[max(SIZES)]))),
            ("Unchanged files opened", 0, sum(each["opened"] for size in SIZES for each in turns[size])),
        ]
    )


if __name__ == "__main__":
    if sys.argv[1] == "--counted":
        counted(sys.argv[2], sys.argv[3:])
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else temporary).resolve())
