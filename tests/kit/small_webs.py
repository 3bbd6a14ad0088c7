"""Cases of a question and a few pages, one site to a page, and what a right report on them holds."""

import re
from contextlib import ExitStack, contextmanager

from servers import Response, Server

from engine.report.inline import plain


@contextmanager
def serving(pages):
    """The address of a search that always gives these pages."""
    with ExitStack() as stack:

        def site(n, page):
            return Server(lambda request: Response(page if request.path == "/page" else "", 200), f"127.0.0.{n}")

        sites = [stack.enter_context(site(n, page)) for n, page in enumerate(pages, 2)]
        results = [
            {"url": f"{site.url}/page", "title": re.search("<title>(.*?)</", page)[1], "content": start_of(page)}
            for site, page in zip(sites, pages, strict=True)
        ]
        yield stack.enter_context(Server(lambda request: Response({"results": results}))).url


def start_of(page):
    return " ".join(re.sub("<[^>]+>", " ", page.partition("</h1>")[2]).split())[:300]


def faults_in(markdown, case):
    lines = [plain(line) for line in markdown.splitlines()[1:]]
    sections = [section.partition("\n")[2] for section in "\n".join(lines).split("\n## ")[1:]]
    summary, contradictions = sections[0], sections[-4]  # Gaps, Conclusion and Sources follow.
    if "disowned" in case:
        yield from (x for x in lines if re.search(case["disowned"], x) and not re.search(case["cue"], x, re.IGNORECASE))
    yield from (f"“{side}” is no contradiction" for side in case.get("contradiction", ()) if side not in contradictions)
    if "newer" in case and not 0 <= summary.find(case["newer"]) < (summary + case["older"]).find(case["older"]):
        yield f"“{case['newer']}” does not lead"
