"""A page that mainly points to others, such as a chapter's contents, and which of its links are worth reading."""

from collections.abc import Sequence
from functools import lru_cache

from engine.reading.addresses import publisher
from engine.search.base import Hit
from engine.text.cues import has
from engine.text.facets import facet_of, subject_roots
from engine.text.passages import passages
from engine.text.standalone import is_prose
from engine.text.synonyms import share_held
from engine.text.words import roots
from store.records.evidence import Link, Page
from store.records.plan import Plan, Section

MOST_CHARS = 20_000
# Characters of prose. A chapter's contents come with a few paragraphs; a list of links has a few words for each.
INTRODUCTION, PROSE_A_LINK = 3_000, 60
LEAST_ENTRIES = 3
HALF_THE_SUBJECT = 0.5


def is_contents(page: Page) -> bool:
    if len(page.links) < 2 or len(page.text) > MOST_CHARS:
        return False
    prose = _prose_in(page.text)
    has_table = sum(_is_entry(link, page) for link in page.links) >= LEAST_ENTRIES
    return prose < INTRODUCTION and (has_table or prose < PROSE_A_LINK * len(page.links))


def entries_for(page: Page, section: Section, plan: Plan) -> list[Hit]:
    """The page's links to its own site that bear on the section, best first and otherwise in the page's order."""
    subject, facet = subject_roots(plan, section), facet_of(section)
    kind = facet.cue if facet else "procedure" if plan.category == "how-to" else "opening"

    def on_subject(link: Link) -> float:
        """How much of the subject a link names. An entry of the contents counts its chapter's title too."""
        return share_held(subject, set(roots(f"{link.text} {page.title if _is_entry(link, page) else ''}")))

    links = [link for link in page.links if publisher(link.url) == publisher(page.url)]
    links = [link for link in links if on_subject(link) > HALF_THE_SUBJECT]
    links.sort(key=lambda link: (-on_subject(link), not has(f"{kind}_heading", link.text)))
    return [Hit(link.url, link.text) for link in links]


def chapter_titles(pages: Sequence[Page]) -> dict[str, str]:
    """By a page's address, the title of the contents page that lists it."""
    contents = (page for page in pages if is_contents(page))
    return {link.url: page.title for page in contents for link in page.links if _is_entry(link, page)}


def _is_entry(link: Link, page: Page) -> bool:
    """Whether a link is in a table of contents, which is left out of a page's text while its links are kept."""
    return link.text not in page.text


@lru_cache(maxsize=128)
def _prose_in(text: str) -> int:
    """Characters of prose, counted no further than is needed to tell that it is more than an introduction."""
    prose = 0
    for passage in passages(text):
        if passage.kind == "row" or is_prose(passage.text):
            prose += len(passage.text)
        if prose >= INTRODUCTION:
            break
    return prose
