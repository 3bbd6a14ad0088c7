"""How much of an article, of a page of any type, and of a manual's structure the stored text keeps.

    python tests/bench/extraction.py PAGES WEB [SQLITE_DOCS POSTGRESQL_DOCS]

PAGES (scrapinghub/article-extraction-benchmark) and WEB (Murrough-Foley/web-content-extraction-benchmark) each hold
gold.json and a NAME.html.gz for each of its entries.
"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import lxml.html

from engine.reading.errors import Unreadable
from engine.reading.files import read_bytes
from store.records.options import Limits

MANUAL_PAGES = (
    ("limits", "datatype3", "wal", "json1"),
    ("limits", "datatype-numeric", "functions-string", "transaction-iso"),
)
NAVIGATION = "ancestor::*[@class='navheader' or @class='navfooter' or @class='toc' or contains(@class, 'nosearch')]"
UNITS = {"Table rows": "//tr", "List items": "//li", "Code blocks": "//pre", "Paragraphs": "//p"}


def footnote(data, url):
    try:
        return read_bytes(data, url, Limits(), "text/html").text
    except Unreadable:
        return ""


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[n : n + 4]) for n in range(max(1, len(words) - 3)) if words)


def precision_and_recall(text, gold):
    found, wanted = shingles(text), shingles(gold)
    shared = (found & wanted).total()
    return shared / max(1, found.total()), shared / max(1, wanted.total())


def articles(folder):
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    pages = [(gzip.decompress((folder / f"{name}.html.gz").read_bytes()), entry) for name, entry in gold.items()]
    started = time.process_time()
    texts = [(footnote(data, entry["url"]), entry["text"]) for data, entry in pages]
    spent = (time.process_time() - started) * 1000 / len(pages)
    precision, recall = map(mean, zip(*(precision_and_recall(*pair) for pair in texts), strict=True))
    f1 = 2 * precision * recall / (precision + recall)
    print("| Precision | Recall | F1 | ms per page |\n|---|---|---|---|")
    print(f"| {precision:.3f} | {recall:.3f} | {f1:.3f} | {spent:.0f} |")


def word_f1(text, gold):
    found, wanted = (Counter(re.findall(r"\w+", each.lower())) for each in (text, gold))
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def page_types(folder):
    """Of each type, in the order of their names, every second page was kept out of view during development."""
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    scores = {kind: [] for kind in sorted({entry["type"] for entry in gold.values()})}
    for name, entry in sorted(gold.items()):
        text = footnote(gzip.decompress((folder / f"{name}.html.gz").read_bytes()), f"file:///{name}.html")
        scores[entry["type"]].append(word_f1(text, entry["text"]))
    print(f"\n| Pages | Mean | {' | '.join(map(str.capitalize, scores))} |\n{'|---' * (len(scores) + 2)}|")
    for name, part in {"all": slice(None), "in view": slice(0, None, 2), "out of view": slice(1, None, 2)}.items():
        means = [mean(each[part]) for each in scores.values()]
        print(f"| {name} | {' | '.join(f'{each:.3f}' for each in (mean(means), *means))} |")


def letters(text):
    return re.sub(r"[\W_]", "", text)


def manuals(folders):
    """A unit is kept if all its letters and digits appear unbroken; code is exact if its white space does too."""
    paths = [folder / f"{name}.html" for folder, names in zip(folders, MANUAL_PAGES, strict=True) for name in names]
    print(f"\n| {' | '.join(UNITS)} | Code, exact | ms per page |\n{'|---' * 6}|")
    kept, spent = {kind: [] for kind in (*UNITS, "exact")}, 0
    for path in paths:
        started = time.process_time()
        text = footnote(path.read_bytes(), f"https://example.org/{path.name}")
        spent += time.process_time() - started
        root, stored = lxml.html.fromstring(path.read_bytes()), letters(text)
        for kind, query in UNITS.items():
            units = [unit.text_content() for unit in root.xpath(f"{query}[not({NAVIGATION})]")]
            kept[kind] += [letters(unit) in stored for unit in units if letters(unit)]
        kept["exact"] += [unit.text_content().strip() in text for unit in root.xpath("//pre")]
    counts = " | ".join(f"{sum(marks)}/{len(marks)}" for marks in kept.values())
    print(f"| {counts} | {spent * 1000 / len(paths):.0f} |")


if __name__ == "__main__":
    articles(Path(sys.argv[1]))
    page_types(Path(sys.argv[2]))
    if sys.argv[3:]:
        manuals([Path(folder) for folder in sys.argv[3:]])
