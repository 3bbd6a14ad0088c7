import asyncio
import gzip
import itertools
import socket
import sys
import threading
import time
import zlib
from contextlib import ExitStack, contextmanager

import pytest
from documents import PROSE, html, outcome, pdf, resolver
from servers import Response, Server

from engine.reading.reader import Reader
from engine.reading.web.transfer import Connector
from store.records.options import Limits, Options

PAGE = html(f"<p>{PROSE}</p>")


def site(pages):
    return Server(lambda request: pages.get(request.path, Response(status=404)))


def moved(location, **headers):
    return Response(status=302, headers={"Location": location} | headers)


def paths(server):
    return [request.path for request in server.requests]


async def fetch(server, path="/", **limits):
    return await outcome(Reader(Options(limits=Limits(**limits)), [server.url]), server.url + path)


async def test_it_says_who_it_is_and_keeps_cookies_to_the_final_address():
    with site({"/": moved("/b#x", **{"Set-Cookie": "seen=1"}), "/b": Response(PAGE)}) as server:
        reader = Reader(Options(contact="me@example.org"), [server.url])
        page = await reader.read(server.url)
        await reader.aclose()
    headers = server.requests[-1].headers
    assert (page.url, page.text, page.via, headers["cookie"]) == (f"{server.url}/b", PROSE, "", "seen=1")
    assert headers["user-agent"].startswith("Footnote/") and headers["user-agent"].endswith("(me@example.org)")


async def test_robots_txt_is_read_once_and_obeyed_after_a_redirect():
    rules = Response("\ufeffUser-agent: footnote\nDisallow: /secret")
    with site({"/robots.txt": rules, "/a": Response(PAGE), "/b": moved("/secret")}) as server:
        reader = Reader(Options(), [server.url])
        results = await asyncio.gather(
            *(reader.read(server.url + path) for path in ("/a", "/b")), return_exceptions=True
        )
        await reader.aclose()
    assert (results[0].text, str(results[1])) == (PROSE, "robots.txt forbids it")
    assert sorted(paths(server)) == ["/a", "/b", "/robots.txt"]


async def test_a_host_gets_four_requests_at_once():
    open_now, seen, four = set(), [], threading.Barrier(4, timeout=10)

    def respond(request):
        if request.path != "/robots.txt":
            open_now.add(request.path)
            four.wait()
            time.sleep(0.02)
            seen.append(len(open_now))
            open_now.remove(request.path)
        return Response(PAGE)

    with Server(respond) as server:
        reader = Reader(Options(), [server.url])
        await asyncio.gather(*(reader.read(f"{server.url}/{number}") for number in range(12)))
        await reader.aclose()
    assert max(seen) == 4


async def test_a_short_retry_after_is_waited_for():
    replies = iter([Response(status=404), Response(status=429, headers={"Retry-After": "0"}), Response(PAGE)])
    with Server(lambda _: next(replies)) as server:
        assert await fetch(server) == PROSE


async def test_a_long_retry_after_leaves_the_host_alone():
    with site({"/": Response(status=503, headers={"Retry-After": "600"})}) as server:
        reader = Reader(Options(), [server.url])
        results = [await asyncio.gather(reader.read(server.url + path), return_exceptions=True) for path in ("/", "/b")]
        await reader.aclose()
    assert [str(result) for (result,) in results] == [
        "503; the site asks for a pause of 600 s",
        "the site has asked for a pause",
    ]
    assert paths(server) == ["/robots.txt", "/"]


async def test_a_crawl_delay_makes_a_page_late_and_not_lost_and_holds_across_runs():
    arrivals = []

    def respond(request):
        if request.path == "/robots.txt":
            return Response("User-agent: *\nCrawl-delay: 0.3")
        arrivals.append(time.monotonic())
        return Response(PAGE)

    with Server(respond) as server:
        runs = [Reader(Options(limits=Limits(fetch_seconds=1)), [server.url]) for _ in range(2)]
        began = time.monotonic()
        pages = await asyncio.gather(*(runs[n % 2].read(f"{server.url}/{n}", copy="The abstract.") for n in range(10)))
        await asyncio.gather(*(run.aclose() for run in runs))

    assert [page.text for page in pages] == [PROSE] * 10
    assert max(arrivals) - began >= 9 * 0.3


def never():
    time.sleep(2)
    yield b""


@pytest.mark.parametrize(
    ("robots", "reason"),
    [
        (lambda: Response(status=503), "503, for its robots.txt"),
        (lambda: Response(never()), "too slow: limits.fetch_seconds is 0.5"),
    ],
)
async def test_a_robots_txt_that_cannot_be_had_forbids_the_site(robots, reason):
    with site({"/robots.txt": robots(), "/": Response(PAGE)}) as server:
        assert await fetch(server, fetch_seconds=0.5) == reason

    assert paths(server) == ["/robots.txt"]


@contextmanager
def silent_at(host, port):
    """An address at which connecting hangs, since its listener's queue is full."""
    with socket.socket() as listener, ExitStack() as waiting:
        listener.bind((host, port))
        listener.listen(0)
        for _ in range(3):
            client = waiting.enter_context(socket.socket())
            client.setblocking(False)
            client.connect_ex((host, port))
        yield


@pytest.mark.skipif(sys.platform != "linux", reason="needs further loopback addresses")
async def test_dead_addresses_are_tried_beside_the_living_one_and_then_last():
    with site({"/robots.txt": Response("User-agent: *\nDisallow: /secret"), "/": Response(PAGE)}) as server:
        port, addresses = server.server_address[1], ["127.0.0.2", "127.0.0.3", "127.0.0.1"]
        with silent_at("127.0.0.2", port), silent_at("127.0.0.3", port):
            options = Options(allow_net=("127.0.0.0/8",), limits=Limits(fetch_seconds=3.5))
            reader = Reader(options, resolve=resolver(*addresses))
            page = await reader.read(f"http://wiki.test:{port}/")
            order = reader.fetcher.connector.in_order(addresses, port)
            forbidden = await outcome(reader, f"http://wiki.test:{port}/secret")

    assert (page.text, order[0], forbidden) == (PROSE, "127.0.0.1", "robots.txt forbids it")
    assert paths(server) == ["/robots.txt", "/"]


def test_the_families_take_turns():
    addresses = ["::1", "::2", "127.0.0.1", "127.0.0.2"]
    assert Connector().in_order(addresses, 80) == ["::1", "127.0.0.1", "::2", "127.0.0.2"]


async def test_wikipedias_refusal_of_a_page_names_the_contact_setting():
    with site({"/": Response(status=403)}) as server:
        reader = Reader(Options(allow_net=("127.0.0.1",), archive=False), resolve=resolver("127.0.0.1"))
        reason = await outcome(reader, server.url.replace("127.0.0.1", "en.wikipedia.org"))

    assert reason == "403; Wikipedia wants to know who asks: run `footnote config set contact EMAIL`"


def encoded(body, encoding):
    return Response(body, headers={"Content-Encoding": encoding})


def drip():
    for _ in range(100):
        time.sleep(0.05)
        yield b"a"


TOO_LARGE = "too large: limits.page_bytes is 100000"
REPLIES = {
    "gzip": (encoded(gzip.compress(PAGE.encode()), "gzip"), PROSE),
    "deflate": (encoded(zlib.compress(PAGE.encode()), "deflate"), PROSE),
    "bare deflate": (encoded(zlib.compress(PAGE.encode(), wbits=-15), "deflate"), PROSE),
    "charset": (Response("Да.".encode("koi8-r"), headers={"Content-Type": "text/plain; charset=koi8-r"}), "Да."),
    "bomb": (encoded(gzip.compress(bytes(5_000_000)), "gzip"), TOO_LARGE),
    "endless": (Response(itertools.repeat(b"a" * 10_000)), TOO_LARGE),
    "cut gzip": (encoded(gzip.compress(PAGE.encode())[:-20], "gzip"), "the download was cut short"),
    "cut": (Response(PAGE, headers={"Content-Length": "9999"}), "the connection broke"),
    "loop": (moved("/"), "too many redirects: limits.redirects is 10"),
    "to the disk": (moved("file:///notes.txt"), "not a web address"),
    "to nowhere": (moved("http://127.0.0.1:port/"), "not a valid address"),
    "forbidden": (Response(PAGE, 403), "403"),
    "picture": (Response(b"x", headers={"Content-Type": "image/png"}), "image, not a document"),
}


@pytest.mark.parametrize(("response", "expected"), REPLIES.values(), ids=REPLIES)
async def test_each_reply_gives_its_text_or_its_reason(response, expected):
    with site({"/": response}) as server:
        assert await fetch(server, page_bytes=100_000) == expected


async def test_a_dripping_server_runs_out_of_time():
    with site({"/": Response(drip())}) as server:
        assert await fetch(server, fetch_seconds=0.3) == "too slow: limits.fetch_seconds is 0.3"


async def test_a_pdf_is_known_by_its_content_and_has_the_limit_of_a_file():
    with site({"/": Response(pdf(PROSE))}) as server:
        assert await fetch(server, page_bytes=100) == PROSE
        assert await fetch(server, file_bytes=100) == "too large: limits.file_bytes is 100"


async def test_a_page_that_refreshes_at_once_is_a_redirect():
    stub = html("Redirecting...", '<meta http-equiv="Refresh" content="0; url=\'b\'">')
    with site({"/": Response(stub), "/b": Response(PAGE)}) as server:
        assert await fetch(server) == PROSE
