"""Why a page or file gave no text."""

from store.records.options import MEGABYTE, Limits


class Unreadable(Exception):
    """The message is the short reason that the user sees."""


class BadStatus(Unreadable):
    """The server answered with an error, at this address after any redirects."""

    def __init__(self, status: int, url: str, advice: str = "") -> None:
        super().__init__(f"{status}; {advice}" if advice else str(status))
        self.status, self.url = status, url


class Unreachable(Unreadable):
    """The site did not answer, or asked to be left alone. That says nothing of the page."""


class Refused(Unreadable):
    """Footnote's own rules forbid it, so no other route is tried."""


class Disallowed(Unreadable):
    """The site's robots.txt forbids it, so nobody is asked to fetch it instead."""


def is_outage(failure: Unreadable) -> bool:
    """Whether the site failed, as opposed to answering that the page is gone or forbidden."""
    failed = isinstance(failure, BadStatus) and (failure.status >= 500 or failure.status in (408, 429))
    return failed or isinstance(failure, Unreachable)


def over_limit(what: str, limit: str, value: float) -> Refused:
    size = f" ({value / MEGABYTE:g} MB)" if limit.endswith("bytes") and value >= MEGABYTE else ""
    return Refused(f"{what}: limits.{limit} is {int(value) if value == int(value) else value}{size}")


def too_large(limits: Limits) -> Refused:
    return over_limit("too large when unpacked", "file_bytes", limits.file_bytes)


def check_text_size(size: int, limits: Limits, what: str = "too much text") -> None:
    if size > limits.page_bytes:
        raise over_limit(what, "page_bytes", limits.page_bytes)
