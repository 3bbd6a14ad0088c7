"""A small web on loopback: two made-up databases' manuals, as two publishers, with a SearXNG-style search."""

import html
import re
import time
from contextlib import ExitStack

from servers import Response, Server
from shell import footnote

QUESTION = "How do Larkbase and Heronstore differ in handling concurrent writers?"
LARKBASE = {
    "/locking": (
        "Locking in Larkbase",
        "Larkbase allows only one writer at a time for each database file. "
        "Concurrent writers in Larkbase wait in a queue until the write lock is free. "
        "A Larkbase writer gives up after a busy timeout of 5000 milliseconds. "
        "Larkbase takes the write lock on the whole file and never on single rows.",
    ),
    "/journal": (
        "The Larkbase journal",
        "In journal mode, Larkbase readers do not block the writer. "
        "Larkbase folds the journal into the main file once it reaches 1200 pages. "
        "A long reader in Larkbase can keep concurrent writers from shrinking the journal. "
        "The Larkbase journal does not work on a network file system.",
    ),
    "/limits": (
        "Limits of Larkbase",
        "Larkbase is not suited to services with many concurrent writers. "
        "A single Larkbase writer commits about 40,000 small transactions per second on a laptop. "
        "Larkbase reports the error LARK_BUSY to a writer whose timeout has passed. "
        "The makers of Larkbase recommend short write transactions for concurrent use.",
    ),
}
HERONSTORE = {
    "/versions": (
        "Row versions in Heronstore",
        "Heronstore lets concurrent writers change different rows of one table at the same time. "
        "Heronstore keeps several versions of each row so that readers never block writers. "
        "Two Heronstore writers that change the same row are served one after the other. "
        "Heronstore removes old row versions in a background sweep every 60 seconds.",
    ),
    "/deadlocks": (
        "Deadlocks in Heronstore",
        "Heronstore detects a deadlock between concurrent writers after 1 second of waiting. "
        "Heronstore aborts one of the writers in a deadlock so that the other can finish. "
        "The makers of Heronstore recommend that writers take locks in a consistent order. "
        "An application must retry a Heronstore write transaction that was aborted.",
    ),
    "/connections": (
        "Connection limits of Heronstore",
        "Heronstore accepts 100 concurrent connections by default. "
        "Each Heronstore writer runs in a server process of its own. "
        "Heronstore slows down when concurrent writers contend for one hot row. "
        "A Heronstore server needs an administrator to tune its memory for many writers.",
    ),
}


def page_html(site, title, text):
    sentences = re.split(r"(?<=\.) ", text)
    paragraphs = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
    return (
        f'<html><head><title>{html.escape(title)}</title><meta property="og:site_name" content="{site}">'
        '<meta property="article:published_time" content="2025-03-05"></head>'
        f"<body><article><h1>{html.escape(title)}</h1>{paragraphs}</article></body></html>"
    )


class Web(ExitStack):
    """`pages` maps a URL to its site, title and text, and may be changed. `delay` slows every reply."""

    def __init__(self, delay=0.0):
        super().__init__()
        self.delay = delay
        self.server = self.enter_context(Server(self.respond))
        other_host = self.server.url.replace("127.0.0.1", "localhost")
        self.pages = {self.server.url + path: ("Larkbase", *page) for path, page in LARKBASE.items()}
        self.pages |= {other_host + path: ("Heronstore", *page) for path, page in HERONSTORE.items()}
        self.search = f"searxng:{self.server.url}"
        self.allow_net = ("127.0.0.0/8", "::1/128")
        self.flags = ["--search", self.search, *(flag for net in self.allow_net for flag in ("--allow-net", net))]

    def respond(self, request):
        time.sleep(self.delay)
        if request.path == "/search":
            return Response({"results": self.results(request.query["q"]), "unresponsive_engines": []})
        page = self.pages.get(f"http://{request.headers['host']}{request.path}")
        return Response(page_html(*page)) if page else Response(status=404)

    def results(self, query):
        words = {word[:5] for word in re.findall(r"\w{4,}", query.lower())}
        scores = {url: sum(word in " ".join(page).lower() for word in words) for url, page in self.pages.items()}
        best = sorted((url for url in scores if scores[url]), key=lambda url: -scores[url])
        return [{"url": url, "title": self.pages[url][1], "content": self.pages[url][2][:160]} for url in best[:10]]

    def downloads(self):
        return [r.path for r in self.server.requests if r.path not in ("/search", "/robots.txt")]

    def research(self, *flags, question=QUESTION):
        """The command's result, with `--json`."""
        return footnote("research", question, "--json", *self.flags, *flags)
