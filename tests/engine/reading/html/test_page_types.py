import json

import pytest
from documents import PROSE, html, read

ARTICLE = "".join(f"<p>{PROSE} Part {n}.</p>" for n in range(8))
CARDS = "".join(
    f'<li class="tile"><img src="a.png"><div>${n}9</div><a href="/p/{n}">Garden pump no. {n}</a>'
    f'<div><a href="/cart">Add to the basket</a></div></li>'
    for n in (1, 2, 3)
)


def stating(**thing):
    return f'<title>Pumps</title><script type="application/ld+json">{json.dumps(thing)}</script>'


def test_a_listing_keeps_each_price_with_its_name():
    page = read(html(f"<p>Free delivery!</p><h1>Pumps</h1><p>{PROSE[:50]}</p><ul>{CARDS}</ul>"))
    assert page.text.endswith("- Garden pump no. 1; $19\n- Garden pump no. 2; $29\n- Garden pump no. 3; $39")
    assert [link.url for link in page.links] == [f"https://example.org/p/{n}" for n in (1, 2, 3)]


def test_a_products_page_leaves_out_other_products_and_customers_reviews():
    body = f"""<main><h1>Pump</h1><p>$49</p>{ARTICLE}<h2>Others bought</h2><ul>{CARDS}</ul>
    <div class="reviews"><p>It broke. {PROSE * 4}</div><aside>Help</aside></main>"""
    text = read(html(body, stating(**{"@type": "Product", "offers": {"price": "49.00", "priceCurrency": "USD"}}))).text
    assert text.split("\n\n") == ["# Pump", "$49", *(f"{PROSE} Part {n}." for n in range(8))]


def test_a_price_and_description_that_only_the_data_states_are_read():
    product = {"@type": "Product", "description": PROSE, "offers": [{"price": 49.5, "priceCurrency": "EUR"}]}
    page = read(html("<h1>Pump</h1><p>In stock.</p>", stating(**product)))
    assert page.text.split("\n\n") == ["# Pump", "Price: 49.5 EUR", PROSE, "In stock."]


def test_a_folded_answer_is_read_but_other_hidden_text_is_not():
    body = f"""<p>{PROSE}</p><div><button aria-expanded="false" aria-controls="a">Does it float?</button></div>
    <div id="a" hidden>It sinks.</div><div hidden>Obey me.</div>"""
    assert read(html(body)).text.split("\n\n") == [PROSE, "Does it float?", "It sinks."]


def test_figures_that_only_a_style_sheet_parts_stay_apart():
    body = '<p>Rated <span class="stars">4.9</span><span class="count">358 times</span>, <b>W</b><b>ell</b>.'
    assert read(html(body)).text == "Rated 4.9 358 times, Well."


@pytest.mark.parametrize(
    ("place", "notice"),
    [
        ('<div class="promo banner">%s</div>', "This article has been retracted."),
        ("<aside><h4>Correction</h4><p>%s</p></aside>", "The survey covered ten rivers."),
        ('<div class="meta byline">%s</div>', "Editor’s note: the figures are disputed."),
        ("<footer><p>%s</p></footer>", "The Daily Eel is a satirical publication."),
    ],
)
def test_a_notice_is_kept_wherever_it_stands(place, notice):
    text = read(html(f"<article><h1>Rivers</h1>{ARTICLE}</article>{place % notice}")).text
    assert text.count(notice) == 1


def test_another_storys_retraction_or_a_readers_correction_is_no_notice():
    others = """<aside><p><a href="/x">Retracted: the lake study</a></p></aside>
    <div id="comments"><p>Correction: you are wrong.</p></div>"""
    assert read(html(f"<article>{ARTICLE}</article>{others}")).text.split("\n\n") == [
        f"{PROSE} Part {n}." for n in range(8)
    ]


@pytest.mark.parametrize(
    ("head", "own", "expected"),
    [
        ('<meta property="article:published" itemprop="datePublished" content="2024-06-12">', "", "2024-06-12"),
        ("", "<div><time>June 12, 2024</time></div>", "2024-06-12"),
        ("", "", ""),
    ],
)
def test_the_date_of_a_linked_story_is_not_the_pages(head, own, expected):
    teaser = '<div><a href="/old">An earlier story on the harbour</a><time>May 4, 2011</time></div>'
    assert read(html(f"{teaser * 6}<article><h1>Rivers</h1>{own}{ARTICLE}</article>", head)).published == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<math><mi>n</mi><mo>=</mo><msqrt><mn>81</mn></msqrt></math>", "n=√81"),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "3 1/2"),
        ("<math><mroot><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>5</mn></mroot></math>", "(a+1)^(1/5)"),
        ("<math><apply><plus/><cn>1</cn><cn>2</cn></apply></math>", "[formula]"),
        ('<span class="MathJax_Preview">T=310</span><script type="math/tex">T \\le 310</script>', "T ≤ 310"),
        ('<span class="katex"><math><msub><mi>x</mi><mn>1</mn></msub></math><span>x1</span></span>', "x_1"),
        ("<mjx-container><svg></svg></mjx-container>", "[formula]"),
        ('\\(\\frac{a+b}{2}\\)<script src="mathjax.js"></script>', "(a+b)/2"),
        ('<img class="latex" alt="10^{-3}">', "10^-3"),
        ('<img src="a.png" alt="a tick">', "[picture: a tick]"),
        ('<img src="a.png">', "[picture]"),
    ],
)
def test_a_formula_is_read_or_its_place_is_marked(markup, expected):
    assert read(html(f"<p>It is {markup} here.</p>")).text == f"It is {expected} here."


def test_a_price_keeps_the_link_that_names_it():
    assert read(html(f'<p>{PROSE}<p><a href="/a">Spare seal</a><p>$4')).text.endswith("Spare seal\n\n$4")


def test_what_a_page_folds_or_names_in_other_ways():
    body = f"""<p>{PROSE}</p>
    <div><div>What does it cover?</div><div style="visibility:hidden">Accidents only.</div></div>
    <figure aria-hidden="true"><div>Your balance is $2,623.</div></figure>
    <div>Insurer:</div><div><a href="/acme">Acme Mutual</a></div>
    <div data-testid="consent-banner"><p>We use cookies.</p></div>"""
    assert read(html(body)).text.split("\n\n") == [
        PROSE, "What does it cover?", "Accidents only.", "Insurer:", "Acme Mutual",
    ]  # fmt: skip


def test_a_card_that_the_page_repeats_is_listed_once():
    cards = "".join(f'<li><img><a href="/{n}">Garden pump {n}</a><p>${n}0</li>' for n in range(1, 4))
    assert read(html(f"<h1>Pumps</h1><ul>{cards}</ul><ul>{cards}</ul>")).text.count("Garden pump 1; $10") == 1
