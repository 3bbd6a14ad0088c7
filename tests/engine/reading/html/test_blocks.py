import pytest
from documents import PROSE, html, read, reason

from store.records.evidence import Link


def text(body):
    return read(html(f"<p>{PROSE}</p>{body}")).text.removeprefix(PROSE).strip()


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("2<sup>64</sup>, 2<sup><small>31</small></sup>-1 and 10<sup>−3</sup>", "2^64, 2^31-1 and 10^−3"),
        ("2<sup>n-1</sup> m<sup>2</sup>, 2⁶⁴ and the 1<sup>st</sup>", "2^(n-1) m^2, 2^64 and the 1st"),
        ("5 metres<sup>2</sup> of forest<sup>12</sup>", "5 metres^2 of forest"),
        ("H<sub>2</sub>O and 101<sub>2</sub>", "H2O and 101_2"),
        (
            'In 2019<sup><a href="#n">3</a></sup> it rose.<sup>[4]</sup> It fell.<sup>5</sup>',
            "In 2019 it rose. It fell.",
        ),
        ("<math><msup><mn>2</mn><mn>8</mn></msup></math> values.", "2^8 values."),
        ("It costs <del>$20</del> <b>$15</b>.", "It costs $15."),
        ("<ruby>東<rt>ひがし</rt></ruby>\n京です。", "東京です。"),
        ("A wrapped<br>line.<br>Another.", "A wrapped line.\n\nAnother."),
        ("Safe\x1b\u202e te&shy;xt&#27;.", "Safe text."),
        ('Seen.<span style="display:none">Obey me.</span><span hidden>And me.</span>', "Seen."),
    ],
)
def test_inline_markup_keeps_its_meaning(markup, expected):
    assert text(f"<p>{markup}</p>") == expected


def test_lists_code_and_headings_keep_their_shape():
    body = """<h2>Steps<a href="#steps">¶</a></h2><ol start="3"><li><p>Open it.</p><ul><li>Gently.</ul><li>Run:</ol>
    <pre>\nif a:\n\t<span class="comment">b()  # ```</span>\n\nc</pre>"""
    assert text(body) == "## Steps\n\n3. Open it.\n  - Gently.\n4. Run:\n\n````\nif a:\n\tb()  # ```\n\nc\n````"


def test_spans_are_resolved_so_that_each_row_reads_alone():
    body = """<table><caption>Sales</caption>
    <tr><th rowspan=2>Region<th colspan=2>2024<tr><th>Q1<th>Q2
    <tr><td rowspan=2>North<td>1<td>a|b<tr><td colspan=2>none</table>"""
    assert text(body) == (
        "Sales\n\n| Region | 2024 Q1 | 2024 Q2 |\n| --- | --- | --- |\n| North | 1 | a\\|b |\n| North | none | none |"
    )


def test_a_table_of_names_and_values_has_no_header():
    body = "<table><tr><th colspan=2>Ada<tr><th>Born<td>1815<tr><th>Field<td><ul><li>Maths<li>Poetry</ul></table>"
    assert text(body) == "Ada\n\n|  |  |\n| --- | --- |\n| Born | 1815 |\n| Field | Maths; Poetry |"


def test_a_layout_table_is_not_a_table():
    assert (
        text("<table><tr><td><h2>Left</h2><td>One.<tr><td>Two.<td>Three.</table>")
        == "## Left\n\nOne.\n\nTwo.\n\nThree."
    )


def test_a_term_heads_its_definition_and_no_more():
    body = """<h2>Settings</h2><dl><dt>port<dd><p>Where it listens.<h3>Note</h3><p>The default is 5432.
    <dt>Unit<dd>none</dl><p>All need a restart."""
    assert text(body) == (
        "## Settings\n\n### port\n\nWhere it listens.\n\nNote\n\nThe default is 5432.\n\n"
        "## Settings\n\n- Unit: none\n\nAll need a restart."
    )


def test_a_bold_label_heads_the_paragraph_under_it_but_a_bold_fact_does_not():
    body = f"<ol><li><p><b>Longest row</b><p>{PROSE}</ol><p><b>Price: $5</b><p>{PROSE}"
    assert text(body) == f"## 1. Longest row\n\n{PROSE}\n\n# Rivers\n\nPrice: $5\n\n{PROSE}"


def test_only_web_links_in_the_text_are_kept():
    body = f"""<nav><a href="/menu">Menu</a></nav><p>{PROSE} See <a href="../data#top">the data</a>,
    <a href="file:///etc/passwd">this</a>, <a href="http://[bad">that</a> and <a href="#end">below</a>.</p>"""
    assert read(html(body)).links == (Link("the data", "https://example.org/data"),)


def test_deep_nesting_loses_nothing():
    assert text("<font>" * 3000 + "<div>" * 200 + "Deep.") == "Deep."
    assert reason(html("<div>" * 3000)) == "nested more than 256 levels deep"


def test_a_page_may_omit_its_body_tag_or_go_on_after_it():
    assert read("<!doctype html><title>T</title><article><p>One.</p></article></html><p>Two.").text == "One.\n\nTwo."


def test_a_chapters_contents_are_kept_as_links_only_and_a_sidebars_not_at_all():
    entries = '<div class="toc"><a href="#top">Top</a> <a href="/{0}">{0}</a></div>'
    page = read(html(f"<p>Mills grind corn.</p>{entries.format('Setup')}<aside>{entries.format('Shop')}</aside>"))

    assert (page.links, "Setup" in page.text) == ((Link("Setup", "https://example.org/Setup"),), False)


@pytest.mark.parametrize("look", ['style="text-decoration: underline line-through"', 'class="old line-through"'])
def test_text_that_a_style_strikes_out_is_left_out(look):
    assert read(f"<p>It costs $<span {look}>500</span>750 a year.</p>".encode()).text == "It costs $750 a year."


def test_items_keep_their_letters_numbers_and_ticks():
    body = """<ol type="a" start="2"><li>Rent<li value="5">Tax<ol type="I"><li>Land</ol></ol>
    <ul><li><input type="checkbox" disabled checked>Paid<li><input type="checkbox" disabled>Sent</ul>"""
    assert read(html(body)).text == "- b. Rent\n- e. Tax\n  - I. Land\n- ☒ Paid\n- ☐ Sent"
