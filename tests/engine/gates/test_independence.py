import pytest

from engine.gates.independence import independent
from store.records.evidence import Page, Source

QUOTES = ("The bridge opened in May after six years of work.", "Traffic first crossed the bridge in May.")
STORY = " ".join(f"Paragraph {number} tells how pier {number} was sunk into the river bed." for number in range(20))


def source(url, text="", **fields):
    return Source(1, Page(url, "Title", text or url, **fields), "secondary", "2026-01-01")


POST = source("https://www.post.example.com/a", STORY, site="Daily Post")


def test_two_publishers_in_their_own_words_are_independent():
    assert independent(
        POST, source("https://herald.org/b", "A story of its own about the new bridge and its cost."), QUOTES
    )


def test_two_sites_under_one_public_suffix_are_two_publishers():
    assert independent(source("https://post.co.uk/a"), source("https://herald.co.uk/b"), QUOTES)


@pytest.mark.parametrize(
    "other",
    [
        source("https://blog.example.com/b"),
        source("https://example.co.jp/b"),
        source("https://web.archive.org/web/2020/https://example.com/a"),
        source("https://dp.net/b", site="Daily Post"),
        source("https://mirror.org/b", f"Our pick of the week. {STORY} Share this."),
        source("https://herald.org/b", "This story was originally published by the Daily Post."),
        source("file:///notes.md"),
    ],
)
def test_one_publisher_a_copy_or_a_file_counts_once(other):
    assert (independent(POST, other, QUOTES), independent(other, POST, QUOTES)) == (False, False)


@pytest.mark.parametrize(
    "quotes",
    [
        (QUOTES[0], f"Locals cheered. {QUOTES[0].upper()}"),
        ("The mayor called it “a bridge to the future”.", "It is “a bridge to the future”, she said."),
        (QUOTES[0], "According to the Daily Post, it opened in May."),
        ("It opened in May, Reuters reported.", "ロイターによると、橋は5月に開通した。"),
        ("新しい橋は六年間の工事を経て五月に開通した。", "地元によれば新しい橋は六年間の工事を経て五月に開通した。"),
    ],
)
def test_quotes_from_one_origin_count_once(quotes):
    assert not independent(POST, source("https://herald.org/b"), quotes)


def test_a_known_mirror_counts_once():
    assert not independent(source("https://en.wikipedia.org/wiki/A"), source("https://www.wikiwand.com/en/A"), QUOTES)


@pytest.mark.parametrize(
    ("other", "is_second_origin"),
    [
        ("A news release from Norvane Rail gives the date of the opening.", False),
        ("Its chief called it “the finest piece of work in the whole county” on Monday.", False),
        ("The ferry company Holmline complained in a statement.", True),
        ("Our reporter walked across the bridge of Norvane Rail on its first day.", True),
    ],
)
def test_two_pages_that_rest_on_one_press_release_count_once(other, is_second_origin):
    told = "It is “the finest piece of work in the whole county”, said Norvane Rail in a press release."
    one, other = source("https://post.org/a", told), source("https://herald.org/b", other)

    assert (independent(one, other, QUOTES), independent(other, one, QUOTES)) == (is_second_origin,) * 2
