"""Copies of pages in the Wayback Machine."""

import json
import re
from datetime import date
from urllib.parse import urlencode

from engine.reading.dates import date_in
from engine.reading.errors import Unreadable
from engine.reading.web.fetcher import Fetcher
from engine.reading.web.transfer import Reply

WAYBACK = "https://web.archive.org"
STAMP = re.compile(r"/web/(\d{14})")


async def archived_copy(fetcher: Fetcher, archive: str, url: str, before: date | None) -> tuple[Reply, str]:
    """The last good copy up to the end of `before`, and its date.

    The index is asked, not the availability API, whose closest copy may be a later one or an error page.
    """
    query = {"url": url, "output": "json", "fl": "timestamp", "filter": "statuscode:200", "limit": "-1"}
    query |= {"to": f"{before:%Y%m%d}235959"} if before else {"fastLatest": "true"}
    index = await fetcher.get(f"{archive}/cdx/search/cdx?{urlencode(query)}", obey_robots=False)
    try:
        stamp = json.loads(index.body)[1:][-1][0]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable("not archived") from None
    reply = await fetcher.get(f"{archive}/web/{stamp}id_/{url}", obey_robots=False)
    # The archive may redirect to another day's copy.
    served = STAMP.search(reply.url)
    day = date_in(served[1]) if served else ""
    if not day or (before and day > before.isoformat()):
        raise Unreadable("not archived")
    return reply, day
