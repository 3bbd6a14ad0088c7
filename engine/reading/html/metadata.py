"""What a page says of itself: title, publisher, author and dates."""

import json
import re
from collections import Counter
from html import unescape
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from engine.reading.html.tree import find, has_more_children, text_of
from engine.reading.layout import UNSPACED, tidy
from engine.text.dates import date_in, date_in_address
from store.records.evidence import Page

TITLE_BREAK = re.compile(r" (?:[-|–—·•»]|::) |｜| ?\| ?")
PUBLISHED = (
    "article:published_time", "citation_publication_date", "citation_date", "citation_online_date", "datepublished",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date", "dcterms.date", "og:published_time", "pubdate",
    "publishdate", "publish-date", "publish_date", "publication_date", "article.published", "parsely-pub-date",
    "sailthru.date", "date",
)  # fmt: skip
MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
AUTHORS = ("citation_author", "author", "dc.creator", "article:author", "parsely-author", "sailthru.author", "byl")
PUBLISHED_LINE = re.compile(r"(?:\b(?:Published|Posted|Date:)|公開日|投稿日|发布时间|发布日期|發布日期)(.{6,45})")
MODIFIED_LINE = re.compile(r"(?:\b[Ll]ast (?:[Mm]odified|[Uu]pdated|edited)|\bUpdated|更新日|更新时间)(.{6,45})")
NOT_A_NAME = re.compile(r"\b(?:the )?(?:logo|home ?page|home|documentation|docs|manual|go to|back to)\b", re.IGNORECASE)
DATE_CLASS = re.compile(r"^date$|(?:^| )published|(?:post|entry|publish|article|pub)[-_]?date|datepublished")
NOT_PUBLISHED = re.compile("updated|modified|edited|©|copyright", re.IGNORECASE)
IN_COMMENTS = "ancestor::*[self::aside or self::nav or contains(@class, 'comment-') or @id='comments']"
OUT_OF_BYLINE = "ancestor::td|ancestor::footer[not(ancestor::article)]|self::time/parent::p[string-length() > 120]"
OPEN_GRAPH = {"product": "Product", "product.group": "ProductGroup"}
LONGEST_NAME = 300


def describe(root: HtmlElement, url: str) -> Page:
    """A page with all but its text. Call it before the tree is stripped."""
    metas: dict[str, list[str]] = {}
    for meta in root.iter("meta"):
        if (content := tidy(meta.get("content", ""))) and not (
            meta.get("itemprop", "").startswith("date") and is_in_teaser(meta)
        ):
            for name in {meta.get(key, "").lower() for key in ("property", "name", "itemprop", "http-equiv")}:
                metas.setdefault(name, []).append(content)
    things = linked_data(root)
    article = next((thing for thing in things if "datePublished" in thing or "headline" in thing), {})

    def stated(*keys: str) -> list[str]:
        return [value for key in keys for value in metas.get(key, ())]

    title, suffix = split_title(root, stated("citation_title", "og:title") + names(article.get("headline")))
    sites = [
        *stated("og:site_name", "application-name", "citation_journal_title"),
        *names(article.get("publisher")),
        *names([thing for thing in things if thing.get("@type") == "WebSite"]),
        suffix,
    ]
    authors = stated("citation_author") or names(article.get("author")) or stated(*AUTHORS)[:1] or byline(root)
    authors = [re.sub(r"(?i)^by:? ", "", author) for author in authors if "://" not in author]
    published = [*names(article.get("datePublished")), *stated(*PUBLISHED), *marked_dates(root)]
    modified = [*names(article.get("dateModified")), *stated(*MODIFIED), dates_in_text(footer_text(root))[1]]
    return Page(
        url,
        title[:LONGEST_NAME],
        "",
        site=re.sub(r"^https?://(?:www\.)?", "", next(filter(None, sites), "") or home_name(root))[:LONGEST_NAME],
        author="; ".join(dict.fromkeys(authors))[:LONGEST_NAME],
        published=next(filter(None, map(date_in, published)), "") or date_in_address(url),
        modified=next(filter(None, map(date_in, modified)), ""),
    )


def dates_in_text(text: str) -> tuple[str, str]:
    """The dates of publication and of change that short lines at the start or end of a text state."""
    lines = [line for line in (text[:1500] + "\n" + text[-600:]).splitlines() if len(line) < 160]
    published, modified = (
        next(filter(None, (date_in(match[1]) for match in map(label.search, lines) if match)), "")
        for label in (PUBLISHED_LINE, MODIFIED_LINE)
    )
    return published, modified


def footer_text(root: HtmlElement) -> str:
    parts = find(root, "//footer|//div[@id='footer' or @class='footer']|//li[contains(@id, 'lastmod')]")[-3:]
    return "\n".join(line[0] for part in parts if (line := MODIFIED_LINE.search(text_of(part))))


def linked_data(root: HtmlElement) -> list[dict[str, Any]]:
    things = []
    for script in find(root, "//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in as_list(data):
            things += as_list(thing.get("@graph", thing)) if isinstance(thing, dict) else []
    return [thing for thing in things if isinstance(thing, dict)]


def page_kinds(root: HtmlElement) -> set[str]:
    """The schema.org types that the page gives itself and its parts, or that its Open Graph tags amount to."""
    kinds = [str(kind) for thing in linked_data(root) for kind in as_list(thing.get("@type"))]
    kinds += [kind.rpartition("/")[2] for kind in find(root, "//*/@itemtype")]
    shared_as = {OPEN_GRAPH[kind] for kind in find(root, "//meta[@property='og:type']/@content") if kind in OPEN_GRAPH}
    # A type that many parts have is that of a listing's entries.
    return {kind for kind, count in Counter(kinds).items() if count < 4} | shared_as


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def names(value: Any) -> list[str]:
    found = (each.get("name") if isinstance(each, dict) else each for each in as_list(value))
    return [tidy(unescape(name)) for name in found if isinstance(name, str) and name.strip()]


def split_title(root: HtmlElement, stated: list[str]) -> tuple[str, str]:
    """The page's own title, and the site's name if the window's title adds one."""
    window = next((tidy(text_of(title)) for title in root.iter("title")), "")[:1000]
    headlines = [tidy(text_of(heading)).rstrip("¶# ") for heading in find(root, "//h1")[:5]]
    if window in headlines or window in (tidy(text_of(heading)) for heading in find(root, "//h2")[:1]):
        return window, ""
    parts = TITLE_BREAK.split(window)
    for title in sorted(filter(None, headlines + stated), key=len, reverse=True):
        before, found, after = window.partition(title)
        if found and TITLE_BREAK.match(after):
            return title, parts[-1]
        if found and before and not after and len(parts) > 1 and len(title) > len(parts[0]):
            return title, parts[0]
    if len(parts) == 1:
        return next(filter(None, [*stated, window, *headlines]), ""), ""
    if len(parts[-1].split()) > 5 or not any(map(str.isalpha, parts[-1])):
        return window, ""
    return window[: -len(parts[-1])].rstrip(" -|–—·•»:｜"), parts[-1]


def home_name(root: HtmlElement) -> str:
    """The name on the link to the home page, or on the logo."""
    home = "[@rel='home' or @rel='start' or @accesskey='h' or @href='/']"
    labels = [label for link in find(root, f"//link{home}|//a{home}") for label in (link.get("title"), text_of(link))]
    for image in find(root, "//img[@alt]")[:10]:
        link = next(image.iterancestors("a"), None)
        leads_home = link is not None and re.fullmatch(r"[./]*(?:index\.html?)?", link.get("href", "#"))
        if leads_home or "logo" in f"{image.get('class')} {image.get('id')}".lower():
            labels.append(image.get("alt"))
    cleaned = (tidy(NOT_A_NAME.sub("", label or "")).strip("-|: ") for label in labels)
    return next((name for name in cleaned if 1 < len(name) < 60), "")


def byline(root: HtmlElement) -> list[str]:
    marked = find(root, "//*/@*[. = 'author' or . = 'byline']/parent::*[not(self::meta or self::link)]")
    found = (tidy(text_of(element)) for element in marked[:3] if not find(element, IN_COMMENTS))
    return [name for name in found if 2 < len(name) < 60 and not any(map(str.isdigit, name))][:1]


def is_dated_mark(element: HtmlElement) -> bool:
    marks = f"{element.get('class', '')} {element.get('itemprop', '')}".lower().strip()
    if "modified" in marks or marks == "updated":
        return False
    return element.tag == "time" or bool(DATE_CLASS.search(marks))


def marked_dates(root: HtmlElement) -> list[str]:
    """Dates that the markup singles out, unless they belong to a comment, a table, a sentence or a later change."""
    marked = islice(filter(is_dated_mark, root.iter("time", "span", "div", "p", "abbr", "li")), 50)
    own = (
        element
        for element in marked
        if not find(element, f"{IN_COMMENTS}|{OUT_OF_BYLINE}")
        and not NOT_PUBLISHED.search(text_of(element.getparent())[:25])
        and not is_in_teaser(element)
    )
    return [element.get("datetime") or element.get("content") or text_of(element)[:80] for element in islice(own, 5)]


def is_in_teaser(element: HtmlElement) -> bool:
    """Whether it lies in a short box that leads to another story by its headline, and so speaks of that story."""
    for box in islice(element.iterancestors(), 4):
        if (
            box.tag in ("body", "html")
            or has_more_children(box, 12)
            or len(box.text_content()) > 2_000
            or find(box, ".//h1")
        ):
            return False
        for link in box.iter("a"):
            words = text_of(link)
            is_headline = len(words.split()) > 3 or len(UNSPACED.findall(words)) > 8
            is_byline = link.get("rel") == "author" or (date_in(words) and len(words) < 40)
            if is_headline and not is_byline and len(words) > 0.2 * len(text_of(box)):
                return not link.get("href", "#").startswith("#") and "bookmark" not in link.get("rel", "")
    return False
