from datetime import date

import pytest
from documents import PROSE, html, outcome, resolver
from servers import Response, Server

from engine.reading.errors import Unreadable
from engine.reading.reader import Reader, is_settled_by
from engine.search.providers.mcp import page_servers
from store.records.evidence import Page
from store.records.options import McpServer, Options

URL = "http://example.org/a"
WALL = Response(html("<p>Please sign in to continue.</p>"))
STAMPS = ["20200102030405", "20240102030405"]


def archive_reply(request):
    if request.path == "/cdx/search/cdx":
        stamps = [[stamp] for stamp in STAMPS if stamp <= request.query["to"]]
        return Response([["timestamp"], stamps[-1]] if stamps else [])
    asked = request.path[5:19]
    if asked in STAMPS:
        return Response(html(f"<p>As of {asked[:4]}.</p>"))
    closest = min(STAMPS, key=lambda stamp: abs(int(stamp) - int(asked)))
    return Response(status=302, headers={"Location": request.path.replace(asked, closest)})


@pytest.fixture
def archive():
    with Server(archive_reply) as server:
        yield server


@pytest.fixture
def web(monkeypatch):
    """A proxy on loopback that answers for every public site."""
    with Server(lambda request: Response(server.robots) if request.path == "/robots.txt" else server.page) as server:
        server.robots, server.page = "", WALL
        monkeypatch.setenv("http_proxy", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
async def reader(web, archive):
    reader = Reader(Options(), archive_url=archive.url, resolve=resolver())
    yield reader
    await reader.aclose()


async def test_behind_a_wall_the_providers_copy_comes_first(reader, archive):
    page = await reader.read(URL, copy=f"# Rivers\n\n**{PROSE}**")
    assert (page.url, page.text, page.via) == (URL, f"# Rivers\n\n{PROSE}", "the search provider's copy")
    assert archive.requests == []


async def test_a_copy_of_the_wall_gives_way_to_the_archive(reader, archive):
    page = await reader.read(URL, copy="Please sign in to continue.")
    assert (page.url, page.text, page.modified) == (URL, "As of 2024.", "2024-01-02")
    assert page.via == f"{archive.url}/web/{STAMPS[1]}/{URL}"
    assert "/cdx/search/cdx" not in [request.path for request in archive.requests]


async def test_an_archived_error_gives_way_to_the_last_good_copy(reader, archive):
    def respond(request):
        if request.path == "/cdx/search/cdx":
            return Response([["timestamp"], [STAMPS[0]]])
        return Response(status=404) if STAMPS[1] in request.path else archive_reply(request)

    archive.respond = respond
    assert await outcome(reader, URL) == "As of 2020."


@pytest.mark.parametrize(("status", "requests"), [(404, 2), (429, 1)])
async def test_an_archive_with_no_copy_or_no_patience_is_not_pressed(reader, archive, status, requests):
    archive.respond = lambda _: Response(status=status)
    with pytest.raises(Unreadable, match="login wall"):
        await reader.read(URL)
    assert (await outcome(reader, URL), len(archive.requests)) == ("login wall", requests)


async def test_a_fetch_server_is_asked_before_the_archive(web, archive, monkeypatch):
    async def text_of(fetcher, url):
        return f"{fetcher.server.name} read {url}."

    monkeypatch.setattr("engine.search.providers.mcp.McpFetcher.text_of", text_of)
    options = Options(mcp=(McpServer("finder", "search"), McpServer("browser", "get", "fetch")))
    assert (
        await outcome(Reader(options, (), page_servers(options), archive_url=archive.url, resolve=resolver()), URL)
        == f"browser read {URL}."
    )


async def test_the_archive_hears_of_no_private_or_forbidden_page_and_can_be_turned_off(web, archive):
    def reader(*addresses, **options):
        return Reader(Options(**options), archive_url=archive.url, resolve=resolver(*addresses))

    assert await outcome(reader(archive=False), URL) == "login wall"
    assert await outcome(reader("127.0.0.1", allow_net=("127.0.0.1",)), URL) == "login wall"
    assert await outcome(reader(), "http://me:secret@example.org/a") == "login wall"
    web.robots = "User-agent: *\nDisallow: /"
    assert await outcome(reader(), URL) == "robots.txt forbids it"
    assert archive.requests == []


@pytest.mark.parametrize(
    ("published", "before", "expected"),
    [("2021-05-05", 2022, PROSE), ("2023-05-05", 2022, "As of 2020."), ("", 2023, "As of 2020."), ("", 2019, PROSE)],
)
async def test_a_cut_off_takes_an_earlier_copy_of_a_later_or_undated_page(reader, web, published, before, expected):
    web.page = Response(html(f"<p>{PROSE}</p>", f'<meta name="date" content="{published}">'))
    assert (await reader.read(URL, before=date(before, 1, 1))).text == expected


async def test_a_later_copy_that_the_archive_redirects_to_is_not_taken(reader, archive):
    later = Response(status=302, headers={"Location": f"/web/{STAMPS[1]}id_/{URL}"})
    archive.respond = lambda request: later if STAMPS[0] in request.path else archive_reply(request)
    assert await outcome(reader, URL, before=date(2022, 1, 1)) == "login wall"


def test_a_bare_month_counts_as_its_last_day():
    days = [date(2024, 2, 28), date(2024, 2, 29)]
    assert [is_settled_by(Page(URL, "", "", published="2024-02"), day) for day in days] == [False, True]


async def test_only_a_named_file_or_one_in_a_named_folder_is_read(tmp_path):
    (tmp_path / "mine").mkdir()
    mine, other = tmp_path / "mine" / "a b.txt", tmp_path / "other.txt"
    for path in (mine, other):
        path.write_text(PROSE)
    names = [mine.as_uri(), str(mine), other.as_uri(), "mine/../other.txt"]
    assert [await outcome(Reader(Options(), ["mine"]), name) for name in names] == [
        *[PROSE] * 2,
        *["a file that you did not name"] * 2,
    ]


async def test_an_unchanged_page_is_read_again_by_a_new_reader(reader, web, monkeypatch):
    page = Response(html(f"<p>{PROSE}</p>"), headers={"ETag": '"1"'})
    web.respond = lambda request: Response(status=304) if "if-none-match" in request.headers else page
    _, known = await reader.read_at_source(URL, None)
    assert await reader.read_at_source(URL, None, known) == (None, known)
    monkeypatch.setattr("engine.reading.web.fetcher.reader_version", lambda: "next")
    assert (await reader.read_at_source(URL, None, known))[0].text == PROSE
