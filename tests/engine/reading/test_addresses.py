import pytest

from engine.reading.addresses import canonical, on_site, publisher, quote_link, user_agent, whole_domain


@pytest.mark.parametrize(
    "spellings",
    [
        ["https://example.org/a", "HTTP://WWW.Example.org:80/a/#top", "https://example.org./b/../a/index.html"],
        ["https://example.org/?b=2&a=1", "https://me@example.org?a=1&utm_source=x&b=2&fbclid=y&gclid=z"],
        ["https://bücher.de/東京_(x)", "https://xn--bcher-kva.de/%e6%9d%b1%E4%BA%AC_%28x%29"],
        ["https://arxiv.org/abs/2401.00001", "http://export.arxiv.org/pdf/2401.00001.pdf"],
        ["https://doi.org/10.1/AB", "http://dx.doi.org/10.1%2Fab"],
        ["https://en.wikipedia.org/wiki/Go", "https://en.m.wikipedia.org/wiki/Go"],
    ],
)
def test_spellings_of_one_document_share_a_key(spellings):
    assert len(set(map(canonical, spellings))) == 1


def test_different_documents_keep_different_keys():
    paths = ["/a", "/A", "/a?p=1", "/a?p=2", ":8080/a", "/a/b", "/a%2Fb", "/a?q=%FF", "/a?q=%FE"]
    assert len({canonical(f"https://example.org{path}") for path in paths}) == len(paths)


def test_the_publisher_is_the_registrable_domain():
    hosts = ["news.bbc.co.uk", "me.github.io", "127.0.0.2:8800", "[::1]", "localhost:80"]
    assert [publisher(f"http://{host}/x") for host in hosts] == [
        "bbc.co.uk", "me.github.io", "127.0.0.2", "::1", "localhost",
    ]  # fmt: skip
    assert publisher("file:///a.pdf") is None


def test_a_site_is_matched_as_users_spell_it():
    url = "https://docs.example.org/blog/post"
    matching = ["example.org", "*.Example.org", ".org", "https://www.example.org/", "site:example.org/blog"]
    assert [
        site for site in [*matching, "ample.org", "example.org/b", "example.org:81", ""] if on_site(url, site)
    ] == matching


def test_a_link_opens_at_the_quote():
    url = "https://example.org/a"
    assert quote_link(f"{url}#old", "Read-only, always") == f"{url}#:~:text=Read%2Donly%2C%20always"
    assert quote_link(url, "a b c d e f g h i j k") == f"{url}#:~:text=a%20b%20c%20d%20e,g%20h%20i%20j%20k"
    assert quote_link(url, "| field size | 2^30 |") == f"{url}#:~:text=field%20size"
    assert quote_link(url, "anything", 12) == f"{url}#page=12"


def test_a_contact_cannot_add_a_header():
    assert user_agent("me@example.org\r\nX: y").partition(" ")[2] == "(me@example.org X: y)"


def test_only_a_whole_domain_is_a_site_that_a_provider_can_exclude():
    sites = [
        "https://www.Example.com/",
        "*.example.com",
        "site:blog.example.com",
        "example.com/blog",
        ".gov",
        "10.0.0.1",
    ]
    assert list(map(whole_domain, sites)) == ["example.com", "example.com", "blog.example.com", None, None, None]
