"""Index a folder of 10,000 files, then again, then after 100 of them change.

    python tests/bench/folder.py DATA

DATA holds multihop/corpus.jsonl, whose passages fill the files. Each pass is a process of its own,
so that its peak memory is its own. Needs Linux.
"""

import asyncio
import csv
import html
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.search.base import SearchRequest
from engine.search.searcher import Searcher
from engine.settings.folders import database_path
from store.database import open_database
from store.records.options import Options

FILES = 10_000
CHANGED = 100
QUERIES = 50


def write_file(stem, passages, number):
    title, texts = passages[0]["title"], [passage["text"] for passage in passages]
    kind = "docx" if number % 100 == 0 else ("md", "txt", "html", "md", "txt", "csv", "md", "json")[number % 8]
    path = stem.with_suffix(f".{kind}")
    if kind == "docx":
        import docx

        document = docx.Document()
        for text in (title, *texts):
            document.add_paragraph(text)
        document.save(path)
    elif kind == "csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("title", "text"), *((row["title"], row["text"]) for row in passages)])
    elif kind == "html":
        body = "".join(f"<p>{html.escape(text)}</p>" for text in texts)
        path.write_text(f"<!doctype html><title>{html.escape(title)}</title><article>{body}</article>", "utf-8")
    else:
        path.write_text(json.dumps(passages) if kind == "json" else "\n\n".join([f"# {title}", *texts]), "utf-8")


async def one_pass(folder, queries):
    opened = set()
    sys.addaudithook(lambda event, args: event == "open" and str(args[0]).startswith(folder) and opened.add(args[0]))
    searcher = Searcher(Options(search=("none",)), open_database(database_path()), [folder])
    start = time.process_time()
    (indexed,) = await searcher.index_folders("What is it?", lambda *_: None, lambda: False)
    seconds, times = time.process_time() - start, []
    for query in queries:
        start = time.process_time()
        assert (await searcher.search(SearchRequest(query))).hits, query
        times.append(time.process_time() - start)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    print(
        f"{len(opened):,} | {len(indexed.skipped)} | {seconds:.1f} | {peak:.0f} | {statistics.median(times) * 1000:.0f}"
    )


def main(data):
    with (data / "multihop" / "corpus.jsonl").open(encoding="utf-8") as lines:
        corpus = [json.loads(line) for line in lines]
    chance = random.Random(1)
    queries = [" ".join(passage["text"].split()[:8]) for passage in chance.sample(corpus, QUERIES)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "files"
        stems = [folder / f"{number % 50}" / f"{number}" for number in range(FILES)]
        for number, stem in enumerate(stems):
            stem.parent.mkdir(parents=True, exist_ok=True)
            write_file(stem, chance.sample(corpus, chance.randint(2, 40)), number)
        size = sum(path.stat().st_size for path in folder.rglob("*.*"))
        print(f"{FILES:,} files, {size / 1e6:.0f} MB\n")
        print(
            "| Pass | Files opened | Skipped | CPU seconds | Peak MB | Median search, ms |\n|---|---|---|---|---|---|"
        )
        for name, changes in (("first", 0), ("second", 0), (f"after {CHANGED} change", CHANGED)):
            for number in range(changes):
                write_file(stems[number], chance.sample(corpus, 5), number)
            command = [sys.executable, __file__, "--pass", str(folder), *queries]
            row = subprocess.check_output(command, env=os.environ | {"FOOTNOTE_HOME": scratch}, text=True)
            print(f"| {name} | {row.strip()} |", flush=True)


if __name__ == "__main__":
    asyncio.run(one_pass(sys.argv[2], sys.argv[3:])) if sys.argv[1] == "--pass" else main(Path(sys.argv[1]))
