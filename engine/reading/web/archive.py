"""Copies of pages in the Wayback Machine."""

import json
import re
from datetime import UTC, date, datetime
from http import HTTPStatus
from urllib.parse import urlencode

from engine.reading.errors import BadStatus, Unreadable
from engine.reading.web.fetcher import PER_HOST, Fetcher
from engine.reading.web.transfer import HttpReply
from engine.settings.pacing import Pace, Resting
from engine.text.dates import date_in

WAYBACK = "https://web.archive.org"
STAMP = re.compile(r"/web/(\d{14})")
INDEX_SECONDS = 2.5  # Between questions to the index, which allows 30 a minute.
REST_SECONDS = 60  # The archive blocks an address that goes on asking after a 429.


class Archive:
    def __init__(self, fetcher: Fetcher, url: str) -> None:
        self.fetcher, self.url = fetcher, url
        self.pace, self.index = Pace(f"archive {url}", PER_HOST), Pace(f"archive index {url}", 1)
        self.index.rate = (1, INDEX_SECONDS)

    async def copy_of(self, url: str, before: date | None) -> tuple[HttpReply, str]:
        """The last good copy up to the end of `before`, and its date. Raises `Unreadable`.

        Asked for any moment, the archive redirects to its closest copy. Only if that is a later one, or the copy of
        an error, is the index asked, which is slow and rationed.
        """
        url, last = url.partition("#")[0], f"{before or datetime.now(UTC):%Y%m%d}235959"
        try:
            if copy := await self.closest(url, last, before):
                return copy
        except BadStatus as error:
            if error.status == HTTPStatus.NOT_FOUND and f"/{last}id_/" in error.url:
                raise  # It has no copy to redirect to.
        if copy := await self.closest(url, await self.last_good(url, last), before):
            return copy
        raise Unreadable("not archived")

    async def closest(self, url: str, stamp: str, before: date | None) -> tuple[HttpReply, str] | None:
        reply = await self.get(f"/web/{stamp}id_/{url}")  # With id_, the bytes are the site's own.
        day = date_in(served[1]) if (served := STAMP.search(reply.url)) else ""
        return (reply, day) if day and not (before and day > before.isoformat()) else None

    async def last_good(self, url: str, last: str) -> str:
        query = {"url": url, "to": last, "filter": "statuscode:200", "limit": "-1", "fl": "timestamp", "output": "json"}
        async with self.index.turn():
            listing = await self.get(f"/cdx/search/cdx?{urlencode(query)}")
        try:
            _header, *rows = json.loads(listing.body)
            return str(rows[-1][0])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise Unreadable("not archived") from None

    async def get(self, path: str) -> HttpReply:
        try:
            async with self.pace.turn():
                return await self.fetcher.get(self.url + path, obey_robots=False)
        except Resting as reason:
            raise Unreadable(str(reason)) from None
        except BadStatus as error:
            if error.status == HTTPStatus.TOO_MANY_REQUESTS:
                self.pace.rest(REST_SECONDS, "the archive has asked for a pause")
            raise
