"""Whatever they are given, our parsers give storable text or a reason. `parse` has no net that would hide a crash."""

import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from engine.reading import layout
from engine.reading.addresses import canonical, file_name, on_site, publisher, quote_link, web_parts, whole_domain
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.files import parse
from engine.reading.grids import sheet_blocks
from engine.text.dates import date_in
from engine.text.passages import passages
from store.records.options import Limits


def joined(*pieces, most=40):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


TEXT = joined(
    *',;\t|"\n\r\f \x1b\x85\xa0\u2028\u200b-=#*`[]{}:<>\\²東。', "\n\n", "  ", "word", "It ends.", "1", "2.5", "2024",
    "sep=", "---\n", "title: ", "```", "1. ", "](http://a.example)", "[^1]", "<sup>", "null", "\\ud800",
)  # fmt: skip
TAGS = "p div h1 h2 ul ol li dl dt dd table thead tr th td caption pre br a sup sub b math msup main time head"
MARKUP = joined(
    *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")), "It is a sentence.", "word", "2", " ",
    "&#12;", "&#xd800;", "<td colspan=3>", "<td rowspan=2>", "<td colspan=²>", "<ol start=-1>", '<a href="#x">',
    '<a href="//[">', "<base href=x:>", "<div class=menu>", "<div hidden>", "<html class=date>", "<title>a | ",
    "<script type=application/ld+json>[1]</script>",
)  # fmt: skip
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 2.5, "", "word", "a|b\n", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", ""]), inner),
    max_leaves=10,
)
ADDRESSES = joined("http://", "a.example", *"/.:@[]?#%=&* é²\ud800", "..", "::1", "80", "%2f", "xn--", "www.", most=10)
CELLS = st.sampled_from(["", " ", "\u200b", "Name", "a word:", "1", "2.5", "2024", "-"])


def assert_stored_form(text):
    assert not layout.INVISIBLE.search(text)
    assert all(text[passage.start : passage.end].strip() for passage in passages(text))


def assert_read_or_refused(data, name):
    with suppress(Unreadable):
        assert_stored_form(parse(RawDocument(data, f"https://a.example/{name}", Limits(), "", None)).text)


@given(TEXT, st.sampled_from(["a.txt", "a.csv", "a.md"]))
def test_text(text, name):
    assert_read_or_refused(text.encode(), name)


@given(MARKUP)
def test_html(markup):
    assert_read_or_refused(f"<!doctype html>{markup}".encode(), "a")


@given(VALUES)
def test_json(value):
    assert_read_or_refused(json.dumps([value]).encode(), "a.json")


@given(st.lists(st.lists(CELLS, max_size=4), max_size=8))
def test_a_sheet(rows):
    assert_stored_form(layout.join(sheet_blocks(rows)))


@given(joined(*"0123-/.年月 T²٣", "2024", "31", "May", "D:", most=10))
def test_a_date(text):
    assert date_in(found := date_in(text)) == found


@given(ADDRESSES, ADDRESSES)
def test_an_address(rest, site):
    url = f"http://{rest}"
    assert canonical(url).startswith("http")
    if web_parts(url):
        assert publisher(url) and file_name(url) and not on_site(url, "b.example")
        assert whole_domain(site) is None or on_site(f"https://{whole_domain(site)}/", site)
        assert canonical(f"{url.strip().partition('#')[0]}#top") == canonical(url) or " " in url
        assert quote_link(url, "A quote.").endswith("#:~:text=A%20quote.")
