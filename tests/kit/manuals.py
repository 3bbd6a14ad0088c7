"""Folders of HTML as sites on loopback, with a search over them, and a log of when each request was served."""

import sqlite3
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import lxml.html
from servers import Response, Server

from store.fulltext import any_word


class Waits:
    """The times at which the servers kept a client waiting."""

    def __init__(self):
        self.spans = []

    @contextmanager
    def lasting(self, seconds, kind):
        began = time.monotonic()
        yield
        time.sleep(max(0, began + seconds - time.monotonic()))
        self.spans.append((began, time.monotonic(), kind))

    def longest_chain(self, weight):
        """Of waits that follow one another, the greatest sum of `weight(seconds, kind)`."""
        best = []
        for began, ended, kind in sorted(self.spans):
            before = max((total for end, total in best if end <= began), default=0)
            best.append((ended, before + weight(ended - began, kind)))
        return max(total for _, total in best)


class Manuals(ExitStack):
    def __init__(self, folders, waits, delay):
        super().__init__()
        self.waits, self.delay, self.lock, self.files = waits, delay, threading.Lock(), {}
        self.index = sqlite3.connect(":memory:", check_same_thread=False)
        self.index.execute("create virtual table pages using fts5 (url unindexed, title, text, tokenize = porter)")
        for n, folder in enumerate(map(Path, folders), 2):
            site = self.enter_context(Server(self.page, f"127.0.0.{n}"))
            for file in sorted(folder.rglob("*.html")):
                url, tree = f"{site.url}/{file.relative_to(folder).as_posix()}", lxml.html.fromstring(file.read_bytes())
                self.files[url] = file
                text = " ".join(tree.text_content().split())
                self.index.execute("insert into pages values (?, ?, ?)", [url, tree.findtext(".//title") or "", text])
        search = self.enter_context(Server(self.search))
        self.flags = ["--search", f"searxng:{search.url}", "--allow-net", "127.0.0.0/8"]

    def page(self, request):
        if (file := self.files.get(f"http://{request.headers['host']}{request.path}")) is None:
            return Response(status=404)
        with self.waits.lasting(self.delay, "page"):
            return Response(file.read_bytes())

    def search(self, request):
        query = any_word(request.query["q"].split())
        best = "select url, title, text from pages where pages match ? order by bm25(pages, 0, 3, 1) limit 10"
        with self.waits.lasting(self.delay, "search"), self.lock:
            rows = self.index.execute(best, [query]).fetchall()
            results = [
                {"url": url, "title": title, "content": around(text, request.query["q"])} for url, title, text in rows
            ]
        return Response({"results": results})


def around(text, query):
    lower = text[:50_000].lower()
    places = (lower.find(word, 600) for word in query.lower().split()[1:3])
    return " … ".join(text[max(0, at - 60) : at + 100] for at in places if at >= 0)
