"""Finds a thread's posts by their shape: like elements that hold the page's prose, each beside a name or a date."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice

from lxml.html import HtmlElement

from engine.reading.html.blocks import PageBlock
from engine.reading.html.tree import HEADINGS, find, name_words, text_of
from engine.text.dates import date_in

PROFILE = re.compile(r"(?:^|/)(?:u|users?|members?|memberlist|profiles?|people)(?:[/?-]|\.php)")
PERSON = re.compile(r"\b(?:author|user|username|creator|poster|member|nickname)\b")
NOT_POSTED = re.compile("join|regist|since|edit|modif|updat", re.IGNORECASE)
AGE = re.compile(r"\b\d+ ?[a-z]+\.? ago\b")
LEAST_PROSE = 25  # Characters of a block that says something.
LONGEST_NAME = 40
GROUPS_TRIED = 30
MOST_MARKS = 150  # Elements around a post's text that are searched for its name and date.


@dataclass(frozen=True)
class ThreadPost:
    body: HtmlElement
    frame: HtmlElement  # The body with the name, date and buttons that belong to it.
    author: str
    date: str


def prose_under(blocks: list[PageBlock]) -> Counter[HtmlElement]:
    """A line that is repeated, as a signature or a rank is, says nothing."""
    times = Counter(block.text for block in blocks)
    total: Counter[HtmlElement] = Counter()
    for block in blocks:
        if len(block.text) >= LEAST_PROSE and times[block.text] == 1 and block.kind != "heading" and block.linked < 0.5:
            is_byline = len(block.text) < 100 and bool(date_in(block.text) or AGE.search(block.text))
            for element in () if is_byline else block.path:
                total[element] += len(block.text)
    return total


def likenesses(element: HtmlElement) -> set[tuple[str, ...]]:
    names = {*element.get("class", "").split(), element.get("class", ""), element.get("itemprop", "")}
    names.add(re.sub(r"\d+", "0", element.get("id", "")))
    return {(element.tag, name) for name in names if name or element.tag == "article" or "-" in element.tag}


def find_posts(root: HtmlElement, prose: Counter[HtmlElement], fewest: int) -> list[ThreadPost]:
    """Of the groups that hold nearly as much prose as the best, the largest and innermost is the posts' text."""
    groups: dict[tuple[str, ...], list[HtmlElement]] = defaultdict(list)
    for element in root.iter():
        for likeness in likenesses(element):
            groups[likeness].append(element)
    weighed = {tuple(group): sum(prose[each] for each in group) for group in groups.values() if len(group) >= fewest}
    found: list[list[ThreadPost]] = []
    most = 0
    for group in islice(filterfalse(is_nested, sorted(weighed, key=lambda group: -weighed[group])), GROUPS_TRIED):
        if weighed[group] <= 0.65 * most:
            break
        if posts := signed_posts(group):
            found.append(posts)
            most = most or weighed[group]
    largest = max(found, key=len, default=[])
    first = next((post.frame for post in largest if prose[post.body]), None)
    whole = (each for each in found if len(each) >= 0.85 * len(largest) and holds(each, first))
    return max(whole, key=lambda posts: len(list(posts[0].body.iterancestors())), default=largest)


def holds(posts: list[ThreadPost], frame: HtmlElement | None) -> bool:
    return any(frame in (post.body, *post.body.iterancestors()) for post in posts[:5])


def is_nested(group: tuple[HtmlElement, ...]) -> bool:
    members = set(group)
    return any(not members.isdisjoint(each.iterancestors()) for each in group)


def signed_posts(group: tuple[HtmlElement, ...]) -> list[ThreadPost]:
    """Nothing unless most members are signed. A teaser is signed too, but its heading leads to another page."""
    first_under: dict[HtmlElement, HtmlElement] = {}
    count: Counter[HtmlElement] = Counter()
    for body in group:
        for ancestor in body.iterancestors():
            first_under.setdefault(ancestor, body)
            count[ancestor] += 1
    members = set(group)
    posts: list[ThreadPost] = []
    for number, body in enumerate(group):
        if number - len(posts) > 0.3 * len(group):
            return []
        frame = body
        for ancestor in list(body.iterancestors())[:10]:
            if count[ancestor] > 1 or ancestor.tag in ("body", "main"):
                break
            frame = ancestor
        post = signed(body, frame, members)
        if not (post.author or post.date) and (parent := frame.getparent()) is not None and first_under[parent] is body:
            post = signed(body, frame, members, parent)  # Its replies lie within it.
        if post.author or post.date:
            posts.append(post)
    titles = {title for post in posts if (title := teased_title(post.frame))}
    if len(posts) < 0.7 * len(group) or len(titles) > max(1, len(posts) / 2):
        return []
    by_body = {post.body: post for post in posts}
    return [by_body.get(body) or ThreadPost(body, body, "", "") for body in group[group.index(posts[0].body) :]]


def teased_title(frame: HtmlElement) -> str:
    links = (link for title in frame.iter(*HEADINGS) for link in (*title.iter("a"), *title.iterancestors("a")))
    return next((text_of(link) for link in links if len(text_of(link)) > 15 and not is_profile(link)), "")


def signed(
    body: HtmlElement, frame: HtmlElement, members: set[HtmlElement], scope: HtmlElement | None = None
) -> ThreadPost:
    before, after = around(body, frame if scope is None else scope, members)
    after *= scope is None  # Beyond its own frame, what follows belongs to the next post.
    return ThreadPost(body, frame, author_among(before, after), date_among([*reversed(before), *after]))


def around(body: HtmlElement, frame: HtmlElement, members: set[HtmlElement]) -> tuple[list[HtmlElement], ...]:
    """The frame's elements before the body, and those after it up to the next post."""
    before: list[HtmlElement] = []
    after: list[HtmlElement] = []
    side, inside = before, set(body.iter())
    for element in () if frame is body else frame.iter():
        if element in inside:
            side = after
        elif element in members or len(after) > MOST_MARKS:
            break
        else:
            side.append(element)
    return before[-MOST_MARKS:], after


def is_profile(element: HtmlElement) -> bool:
    return element.tag == "a" and bool(PROFILE.search(element.get("href", "")) or element.get("rel") == "author")


def author_among(before: list[HtmlElement], after: list[HtmlElement]) -> str:
    def names() -> Iterator[str]:
        for element in (*before, *after):
            yield element.get("data-author") or element.get("author") or ""
            if element.get("itemprop") == "author":
                named = find(element, ".//*[@itemprop='name']") or [element]
                yield named[0].get("content") or text_of(named[0])
        for side in (before, after):
            yield from (text_of(element) for element in side if is_profile(element))
            for element in side:
                if len(element.attrib) and PERSON.search(name_words(element)):
                    yield next(filter(str.strip, element.itertext()), "").strip()
        # With no mark on it, the name is what leads into the date.
        dated = (each for each in reversed(before) if each.getprevious() is None and date_in(each.text or ""))
        yield from ((each.getparent().text or "").strip(" \n\t·•|-,") for each in dated)

    return next((name for name in names() if 1 < len(name) <= LONGEST_NAME and not date_in(name)), "")


def date_among(elements: list[HtmlElement]) -> str:
    """The nearest date, as the page shows it if that is a whole one."""
    for element in sorted(elements, key=lambda each: each.get("itemprop") not in ("datePublished", "dateCreated")):
        shown = " ".join(" ".join(element.xpath("text()")).split())
        stated = element.get("datetime") or element.get("title", "")
        if len(shown) > 80 or not (date_in(shown) or date_in(stated) or AGE.search(shown)):
            continue
        previous = element.getprevious()
        label = (
            element.getparent().text if previous is None else (previous.tail or "").strip() or text_of(previous)[:30]
        )
        if not NOT_POSTED.search(f"{label or ''} {re.split('[0-9]', shown)[0]} {element.get('itemprop', '')}"):
            shown = shown.partition("(")[0].strip(" »·•|-")
            return shown if date_in(shown) else date_in(stated) or shown
    return ""
