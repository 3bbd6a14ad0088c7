import pytest
from documents import PROSE, html, read, reason

CLUTTER = f"""<nav><a href="/">Home</a></nav><div class="sidebar"><p>Our shop sells maps and boots.</p></div>
%s<div id="comments"><p>First! {PROSE}</p></div><footer>© 2019 Acme</footer>"""


def test_an_article_keeps_its_small_table_and_short_list_but_not_the_clutter():
    article = f"""<div class="post"><p>{PROSE}</p><p>Read more: <a href="/x">Ten rivers to see before you die</a></p>
    <figure><figcaption>A river, at dawn.</figcaption></figure><p>Advertisement</p><p>{PROSE}</p><p>{PROSE}</p>
    <table><tr><th>River<th>Km<tr><td>Aare<td>295</table><ul><li>Cold<li>Fast</ul></div>"""
    assert read(html(CLUTTER % article)).text.split("\n\n") == [
        *[PROSE] * 3,
        "| River | Km |\n| --- | --- |\n| Aare | 295 |",
        "- Cold\n- Fast",
    ]


def test_every_section_of_a_manual_is_kept_whatever_it_is_called():
    names = ["navigation", "comments", "sharing", "next-steps"]
    sections = "".join(f'<section id="{name}"><h2>On {name}</h2><div><p>{PROSE}</p></div></section>' for name in names)
    contents = '<p>Contents</p><ul><li><a href="#a">One</a><li><a href="#b">Two</a></ul>'
    page = read(html(CLUTTER % f"<div>{contents}{sections}</div>"))
    assert page.text == "\n\n".join(f"## On {name}\n\n{PROSE}" for name in names)


@pytest.mark.parametrize("frame", ["main", "div"])
def test_a_price_list_is_kept_though_it_is_not_prose(frame):
    cards = "".join(
        f'<div class="{style}"><h3>{name}</h3><div>{price}</div><ul><li>{users} users with mailboxes</ul></div>'
        for style, name, price, users in [("card", "Free", "$0", 2), ("card popular", "Pro", "$25", 10)]
    )
    assert read(html(CLUTTER % f"<{frame}>{cards}<div><p>{PROSE}</p></div></{frame}>")).text.split("\n\n") == [
        *("### Free", "$0", "- 2 users with mailboxes"),
        *("### Pro", "$25", "- 10 users with mailboxes"),
        PROSE,
    ]


def test_content_is_kept_under_names_that_clutter_also_has():
    names = ["builder-widget", "social-security", "share-price", "builder-widget", "menu"]
    body = "".join(f'<div class="{name}"><p>{PROSE}</p></div>' for name in names)
    assert read(html(CLUTTER % f"<article>{body}</article>")).text == "\n\n".join([PROSE] * 5)


def test_a_wrapper_that_is_named_for_its_sidebar_or_menu_is_not_one():
    body = f'<div class="has-menu"><div class="with-sidebar">{f"<p>{PROSE}</p>" * 6}</div></div>'
    assert read(html(body)).text == "\n\n".join([PROSE] * 6)


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        ("<title>Floods | Acme News</title>", "", ("Floods", "Acme News")),
        ("<title>Acme - Floods of the north</title>", "<h1>Floods of the north</h1>", ("Floods of the north", "Acme")),
        ("<title>PL/Tcl — Tcl Language</title>", "<h2>PL/Tcl — Tcl Language</h2>", ("PL/Tcl — Tcl Language", "")),
        ('<title>Floods</title><meta property="og:site_name" content="Acme">', "", ("Floods", "Acme")),
        (
            "<title>1.1. Intro</title>",
            '<a accesskey="h" title="Acme 15 Documentation">Home</a>',
            ("1.1. Intro", "Acme 15"),
        ),
        ("<title>Limits</title>", '<a href="../index.html"><img alt="Acme logo"></a>', ("Limits", "Acme")),
    ],
)
def test_the_publisher_is_told_from_the_title(head, body, expected):
    page = read(html(f"{body}<p>{PROSE}</p>", head))
    assert (page.title, page.site) == expected


LINKED_DATA = """<script type="application/ld+json">{"@graph": [{"datePublished": "2024-03-05T10:00:00Z",
"dateModified": "2024-04-01", "author": [{"name": "A. Roe"}, {"name": "B. Poe"}]}]}</script>"""


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        (LINKED_DATA, "", ("A. Roe; B. Poe", "2024-03-05", "2024-04-01")),
        (
            '<meta name="citation_date" content="2021/07"><meta name="author" content="By Al">',
            "",
            ("Al", "2021-07", ""),
        ),
        ("", '<time datetime="2020-01-02">Thursday</time>', ("", "2020-01-02", "")),
        ("", "<p>Published on 2 May 2020.</p>", ("", "2020-05-02", "")),
        ("", "<p>© 2019. This page last modified on 2022-12-27.</p>", ("", "", "2022-12-27")),
        ("", "<footer>Last updated: <time>2022-12-27</time></footer>", ("", "", "2022-12-27")),
    ],
)
def test_author_and_dates(head, body, expected):
    page = read(html(f"<p>{PROSE}</p>{body}", head))
    assert (page.author, page.published, page.modified) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h1>Just a moment...</h1><p>Verify you are human by completing the action below.</p>", "bot check"),
        ("<p>Please sign in to continue reading.</p>", "login wall"),
        ('<h1>Acme</h1><form>Name <input> Secret <input type="password"></form>', "login wall"),
        (f"<p>{PROSE}</p><p>Subscribe now to continue reading.</p>", "paywall"),
        ("<p>We use cookies to improve your experience.</p><button>Accept all</button>", "consent page"),
        ('<div id="root"></div><script src="app.js"></script>', "empty script shell"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "empty script shell"),
        ("<h1>404: Page not found</h1>", "page not found"),
        ("<p>この記事を読むにはログインが必要です。</p>", "login wall"),
        (f"<p>{PROSE}</p>" * 3 + "<p>We use cookies. Please sign in.</p>", None),
        ("<p>You must sign in first. " + "You can then add five providers to your workspace. " * 6, None),
        ("<p>A CAPTCHA is a test that tells people from programs.</p>", None),
        ('<p>The limit is 5 GB.</p><script src="a.js"></script><input type="password">', None),
    ],
)
def test_a_wall_is_named_and_a_short_article_is_not_one(body, expected):
    assert reason(html(body)) == expected


def test_a_manual_keeps_its_short_first_and_last_sections():
    def section(name, body):
        return f'<div class="part"><h2>{name}</h2><div>{body}</div></div>'

    options = "".join(f"<p>Option {n}, in short, is this. {PROSE}</p>" for n in range(20))
    parts = [("Name", "<p>It lists things.</p>"), ("Options", options), ("Bugs", "<p>It is slow.</p>")]
    text = read(
        html(f'<div class="sidebar">Other pages</div><div>{"".join(section(*part) for part in parts)}</div>')
    ).text
    assert text.startswith("## Name\n\nIt lists things.")
    assert text.endswith("## Bugs\n\nIt is slow.")


def test_a_manual_page_keeps_the_preamble_above_its_sections():
    section = "<p>" + "The filter reads each packet, checks its length, and writes an answer. " * 4
    page = (
        "<html><h1>Filters</h1><div id='preamble'><p>A filter must never write to the terminal.</div>"
        f"<div><div>{section * 6}</div></div><div id='footer'>Made by Acme</div>"
    )
    text = read(page).text
    assert text.startswith("# Filters\n\nA filter must never write to the terminal.\n\nThe filter reads")
    assert "Acme" not in text
