"""A new run asks the site whether a stored page has changed."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from servers import Response
from web import Web

QUESTION = "What is the busy timeout of a Larkbase writer?"


class Site(Web):
    """Marks each page with its length, and can be down."""

    failure = None

    def respond(self, request):
        if self.failure and request.path not in ("/search", "/robots.txt"):
            return Response(status=self.failure)
        response = super().respond(request)
        response.headers["ETag"] = f'"{len(str(response.body))}"'
        return Response(status=304) if request.headers.get("if-none-match") == response.headers["ETag"] else response


@pytest.fixture
def site(home):
    """Its pages were stored six days ago."""
    with Site() as site:
        site.research(question=QUESTION)
        with closing(sqlite3.connect(home / "footnote.db")) as db, db:
            db.execute("update pages set fetched = ?", [(datetime.now(UTC) - timedelta(days=6)).isoformat()])
        site.server.requests.clear()
        yield site


def report(site, *flags):
    return Path(site.research(*flags, question=QUESTION).json["report"]).read_text(encoding="utf-8")


def change(site):
    name, title, text = site.pages[url := f"{site.server.url}/locking"]
    site.pages[url] = name, title, text.replace("5000", "750")


def test_a_changed_page_is_read_anew(site):
    change(site)

    text = report(site)

    assert ("750 milliseconds" in text, "5000" in text, "stored copy" in text) == (True, False, False)


def test_an_unchanged_page_is_confirmed_and_not_sent_again(site):
    text = report(site)

    asked = [request for request in site.server.requests if request.path == "/locking"]
    assert ["if-none-match" in request.headers for request in asked] == [True]
    assert ("5000 milliseconds" in text, "stored copy" in text) == (True, False)


def test_where_the_site_is_down_the_stored_copy_stands_in_with_its_age(site):
    site.failure = 503

    text = report(site)

    assert ("5000 milliseconds" in text, "(age in days: 6)" in text) == (True, True)


def test_a_page_that_is_gone_is_not_answered_from_the_store(site):
    site.failure = 404

    assert site.research(question=QUESTION).json["status"] == "failed"


def test_a_user_who_asks_for_stored_copies_is_told_their_age(site, monkeypatch):
    change(site)
    monkeypatch.setenv("FOOTNOTE_FRESH_DAYS", "7")

    text = report(site)

    assert ("5000 milliseconds" in text, "(age in days: 6)" in text, site.downloads()) == (True, True, [])
