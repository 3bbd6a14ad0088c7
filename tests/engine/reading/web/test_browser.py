"""In a real Chromium, with servers on loopback. The one that is not named stands for the user's network."""

import socket

import pytest
from documents import PROSE, html, outcome, resolver
from servers import Response, Server

from engine.reading.reader import Reader
from engine.reading.web import browser
from store.records.options import Limits, Options

needs_chromium = pytest.mark.skipif(
    not (browser.is_installed() and browser.chromium_path()), reason="needs the browser extra and a Chromium"
)
TEXT = " ".join([PROSE] * 3)
SHOW = f"document.querySelector('#app').innerHTML = '<p>{TEXT}</p>';"


def shell(script):
    return Response(html(f'<div id="app"></div><script type="module">{script}</script>'))


def site(pages):
    return Server(lambda request: pages.get(request.path, Response(status=404)))


def reader_of(server, **limits):
    return Reader(Options(archive=False, limits=Limits(**limits)), [server.url])


async def test_without_the_extra_the_reason_names_it(monkeypatch):
    monkeypatch.setattr(browser, "is_installed", lambda: False)
    with site({"/": shell(SHOW)}) as server:
        reason = await outcome(reader_of(server), server.url)
    assert reason.startswith("empty script shell; reading it needs the extra `browser`.")


async def test_no_browser_is_started_for_a_page_with_text_or_for_a_bot_check(monkeypatch):
    monkeypatch.setattr(browser, "is_installed", lambda: True)
    monkeypatch.setattr(browser, "PageVisit", None)
    pages = {"/": f"<p>{TEXT} {PROSE}</p>", "/check": "<p>Verify you are human.</p>"}
    with site({path: Response(html(f"{body}<script></script>")) for path, body in pages.items()}) as server:
        assert [await outcome(reader_of(server), server.url + path) for path in pages] == [
            f"{TEXT} {PROSE}",
            "bot check",
        ]


@needs_chromium
async def test_a_page_is_read_with_what_its_scripts_load():
    script = """const get = async (...how) => (await (await fetch(...how)).json()).text;
    const parts = [location.hash, await get('/moved'), await get('/query', {method: 'POST', body: 'rivers'})];
    await fetch('/closed').catch(() => parts.push('Kept out.'));
    document.querySelector('#app').attachShadow({mode: 'open'}).innerHTML = `<img src="/a.png"><p>${parts.join(' ')}`;
    document.body.append('%s');"""
    pages = {
        "/": Response(html('<div id="app"></div><script type="module" src="/app.js"></script>'), headers={"ETag": "1"}),
        "/app.js": Response(script % TEXT, headers={"Content-Type": "text/javascript"}),
        "/moved": Response(status=302, headers={"Location": "/data"}),
        "/data": Response({"text": "Got."}),
        "/query": Response({"text": "Posted."}),
        "/robots.txt": Response("User-agent: *\nDisallow: /closed"),
    }
    with site(pages) as server:
        reader = reader_of(server)
        page, validator = await reader.read_at_source(f"{server.url}/#top", None)
        await reader.aclose()
    assert (page.text, validator) == (f"#top Got. Posted. Kept out.\n\n{TEXT}", None)
    assert sorted(request.path for request in server.requests) == sorted(pages)
    assert [request.body for request in server.requests if request.method == "POST"] == [b"rivers"]
    assert {request.headers["user-agent"].partition("/")[0] for request in server.requests} == {"Footnote"}


@needs_chromium
async def test_no_kind_of_request_reaches_a_private_address():
    with socket.create_server(("127.0.0.1", 0)) as private, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        place, stun = (f"127.0.0.1:{each.getsockname()[1]}" for each in (private, datagrams))
        script = f"""const url = 'http://{place}/';
        document.head.insertAdjacentHTML('beforeend', `<link rel="preconnect" href="${{url}}">
            <link rel="prefetch" href="${{url}}a"><link rel="stylesheet" href="${{url}}b">`);
        document.body.insertAdjacentHTML('beforeend', `<img src="${{url}}c"><iframe src="${{url}}d"></iframe>`);
        new WebSocket('ws://{place}/'); new EventSource(url); navigator.sendBeacon(url, 'a'); window.open(url);
        new Worker(URL.createObjectURL(new Blob([`fetch('${{url}}'); new WebSocket('ws://{place}/')`])));
        const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{stun}'}}]}});
        peer.createDataChannel('a'); await peer.setLocalDescription();
        await Promise.allSettled([fetch(url), fetch('/away'), import(url + 'a.js')]); {SHOW}"""
        away = Response(status=302, headers={"Location": f"http://{place}/"})
        with site({"/": shell(script), "/away": away}) as server:
            assert await outcome(reader_of(server), server.url) == TEXT
        for listener, receive in ((private, private.accept), (datagrams, lambda: datagrams.recv(99))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@needs_chromium
async def test_a_page_on_the_internet_cannot_read_a_private_host_that_the_user_named(monkeypatch):
    with site({}) as named, site({"/": shell(f"await fetch('{named.url}/').catch(() => 0); {SHOW}")}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        reader = Reader(Options(archive=False), [named.url], resolve=resolver())
        assert (await outcome(reader, "http://example.org/"), named.requests) == (TEXT, [])


@needs_chromium
@pytest.mark.parametrize(
    ("script", "limits", "expected"),
    [
        ("for (const n of [1, 2, 3]) await fetch('/data');", {"page_bytes": 9_000}, "too large with its scripts"),
        ("document.body.append('word '.repeat(9000));", {"page_bytes": 9_000}, "too large: limits.page_bytes"),
        ("while (true);", {"fetch_seconds": 2}, "too slow: limits.fetch_seconds is 2"),
    ],
)
async def test_the_limits_hold_for_all_that_a_page_does(script, limits, expected):
    with site({"/": shell(script + SHOW), "/data": Response("a" * 4_000)}) as server:
        assert (await outcome(reader_of(server, **limits), server.url)).startswith(expected)
