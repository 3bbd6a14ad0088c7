import pytest
from documents import PROSE, html, read

ASKED = "My pump hums for a few seconds and then stops. The fuse is fine. What should I try next?"
FIRST = "The start capacitor has failed. Replace it with one of 16 microfarads."
SECOND = "I had the same fault, and a new capacitor cured it for nine euros."
POSTS = [("ann", 1, ASKED), ("bob", 2, FIRST), ("cyd", 3, SECOND)]
THREAD = [
    "# Pump",
    *("## Question: ann, Jan 1, 2024", ASKED),
    *("## Reply: bob, Jan 2, 2024", FIRST),
    *("## Reply: cyd, Jan 3, 2024", SECOND),
]
SHAPES = {
    "articles": """<article class="message"><div class="card"><a href="/members/{0}">{0}</a>
        <dl><dt>Joined<dd>May 4, 2011</dl></div><div class="main"><time>Jan {1}, 2024</time>
        <div class="text">{2}</div>
        <div class="signature">Sent by {0} from a small shed in the hills.</div></div></article>""",
    "tables": """<table id="post{1}"><tr><td class="head">Jan {1}, 2024<tr><td><a class="username">{0}</a>
        <td><div id="message_{1}">{2}</div></table>""",
    "signed below": '<div><div class="prose"><p>{2}</div><a href="/users/7">{0}</a> <i>Jan {1}, 2024</i></div>',
    "unmarked names": '<div><p>{0} · <span>Jan {1}, 2024</span></p><div class="x1"><p>{2}</p></div></div>',
}


def lines(body, head="<title>Pump | Workshop forum</title>"):
    return read(html(f"<h1>Pump</h1>{body}<footer>Terms</footer>", head)).text.split("\n\n")


def posts(shape="articles", entries=POSTS):
    return "".join(SHAPES[shape].format(*post) for post in entries)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_post_stands_under_its_role_author_and_date(shape):
    assert lines(posts(shape)) == THREAD


def test_signed_and_dated_posts_are_a_thread_on_any_site_and_inside_noscript():
    assert lines(f'<div id="app"></div><noscript>{posts()}</noscript>', "<title>Pump</title>") == THREAD


def test_nested_replies_follow_an_opening_post_of_another_shape():
    reply = '<div class="comment"><a href="/u/{0}">{0}</a> <time>Jan {1}, 2024</time><div class="md"><p>{2}</div>'
    opening = f'<a href="/u/ann">ann</a> <time>Jan 1, 2024</time><div class="lead"><p>{ASKED}</div>'
    assert lines(f"{opening}<div>{reply.format(*POSTS[1])}{reply.format(*POSTS[2])}</div></div></div>") == THREAD


def test_a_question_that_a_reply_quotes_is_not_the_replys_claim():
    quoting = [POSTS[0], ("bob", 2, f"<blockquote><cite>ann said:</cite>{ASKED[8:60]}</blockquote>{FIRST}"), POSTS[2]]
    assert lines(posts(entries=quoting)) == THREAD


def test_a_later_page_has_only_replies_and_a_statement_is_no_question():
    assert lines(posts(), '<title>Pump</title><link rel="prev" href="?page=1">')[1] == "## Reply: ann, Jan 1, 2024"
    assert lines(posts(entries=POSTS[1:]))[1] == "## Opening post: bob, Jan 2, 2024"


def test_a_heading_in_a_post_does_not_end_it():
    assert "### Parts" in lines(posts(entries=[("ann", 1, f"<h1>Parts</h1>{ASKED}"), *POSTS[1:]]))


def test_posts_that_the_markup_names_need_no_signature():
    body = f'<div class="question"><p>{ASKED}</div><div class="answer accepted-answer"><p>{FIRST}</div>'
    assert lines(body) == ["# Pump", "## Question", ASKED, "## Accepted answer", FIRST]


def test_comments_under_an_article_are_no_thread():
    article = "".join(f"<p>{PROSE} Part {n}.</p>" for n in range(20))
    text = "\n".join(lines(f'<article>{article}</article><div id="comments">{posts()}</div>', "<title>Pump</title>"))
    assert ("Part 19." in text, FIRST in text, "Question" in text) == (True, False, False)


def test_signed_teasers_are_no_thread():
    teaser = '<article><h2><a href="/{1}">The story that {0} wrote</a></h2><a href="/users/{1}">{0}</a><p class="a">{2}'
    assert "Reply" not in "".join(lines("".join(teaser.format(*post) + "</article>" for post in POSTS)))


def test_a_question_with_no_answer_is_still_a_question_and_a_notice_stays_above_it():
    head = '<title>Pump</title><script type="application/ld+json">{"@type": "QAPage"}</script>'
    notice = "This post is archived."
    assert lines(f"<p>{notice}</p><main>{posts(entries=POSTS[:1])}</main>", head) == ["# Pump", notice, *THREAD[1:3]]
