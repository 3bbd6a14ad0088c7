"""The scripted model's part in revising and asking, and a finished run to do them on."""

import re
from pathlib import Path

import scripted
from shell import footnote

from engine.report.parse import parse

TIMEOUT = "A Larkbase writer gives up after a busy timeout of 5000 milliseconds."
ONE_WRITER = "Larkbase allows only one writer at a time for each database file."


def numbers(user, words, pattern=r"(\d+)\. "):
    """Of the statements, blocks or quotes in a request that have these words."""
    return [int(number) for number in re.findall(rf"^{pattern}.*{re.escape(words)}", user, re.MULTILINE)]


def quotes(user, words):
    return numbers(user, words, r"Q(\d+) ")


def restate(user):
    return {"question": scripted.field(user, "Question"), "search_words": ""}


TASKS = {
    "You scope the revision": ("scope", lambda user: {"blocks": numbers(user, "")[:1], "directions": []}),
    "You revise part": ("revise", lambda user: {"changes": []}),
    "You prepare a question": ("restate", restate),
    "You answer a question": ("answer", lambda user: {"sentences": []}),
}


def teach(monkeypatch):
    for opening, task in TASKS.items():
        monkeypatch.setitem(scripted.TASKS, opening, task)


def change_page(web, path, old, new):
    url = next(url for url in web.pages if url.endswith(path))
    site, title, text = web.pages[url]
    assert old in text
    web.pages[url] = (site, title, text.replace(old, new))


def text_of(result):
    return Path(result.json["report"]).read_bytes().decode()


def statements_of(result):
    return footnote("check", result.json["report"], "--json").json["statements"]


def number_of(result, path):
    return int(re.search(rf"^\| (\d+) \|.*{path}>", text_of(result), re.MULTILINE)[1])


def prose_of(text):
    """Each block's bytes, but for the source list and the lines that count."""
    counts = ("Date: ", "Claims gathered", "Shared bias", "Primary: ", "| # |", "Duration: ", "How this report")
    return [block.raw for block in parse(text) if not block.raw.startswith(counts)]
