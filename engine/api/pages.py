"""What the lens needs to know of a stored page."""

from engine.text.passages import framed_in, passages
from store.records.evidence import Page, Quote


def passage_spans(page: Page) -> list[tuple[int, int]]:
    """Where each sentence, item, row and block of code lies in a page's text."""
    return [(passage.start, passage.end) for passage in passages(page.text)]


def frame_of(page: Page, quote: Quote) -> tuple[tuple[str, ...], str]:
    """The headings that a quote stands under, and the label by which its page sets it apart, such as Myth."""
    inside = framed_in(page, quote.start, quote.end)
    headings = tuple(heading for passage, _ in inside[:1] for heading in passage.headings if heading != page.title)
    return headings, next((apart.label for _, apart in inside if apart), "")
