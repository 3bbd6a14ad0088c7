from msgspec.structs import replace
from searching import search
from stored_runs import store_run

from engine.search.base import Hit, Results
from store.journal import reserve_call, settle_call
from store.library import IndexedFile, journalled_pages, load_page, record_files, save_page
from store.records.evidence import Page
from store.records.usage import Usage

PAGE = Page("https://zoo.example/okapi", "Okapi", "The okapi eats leaves.", published="2024")


def read_by(db, run_id, page):
    page_id = save_page(db, page, page.url)
    source = {"run_id": run_id, "number": 100 + page_id, "page_id": page_id, "tier": "primary", "accessed": ""}
    db["sources"].insert(source | {"note": "", "own": 0, "distrusted": 0})
    return page_id


async def test_the_library_gives_the_newest_copy_of_what_runs_have_read(db):
    store_run(db, run_id="earlier")
    read_by(db, "earlier", replace(PAGE, text="The okapi, okapi, okapi."))
    newest = read_by(db, "earlier", PAGE)
    record_files(db, [IndexedFile("/notes/okapi.md", "1", Page("file:///notes/okapi.md", "Okapi", "Never read."))])

    found = await search(db, "library", request="What does the okapi eat?")

    assert found.hits == (Hit(PAGE.url, "Okapi", PAGE.text, "2024", "library", page_id=newest, starts=(0,)),)


def test_a_page_that_a_paused_run_has_found_outlives_a_change_to_its_file(db):
    store_run(db, run_id="paused", status="paused")
    record_files(db, [IndexedFile("/okapi.md", "1", PAGE)])
    page_id = db["files"].get("/okapi.md")["page_id"]
    call = reserve_call(db, "paused", "round 1", "search", "okapi", "okapi", Usage())
    settle_call(db, call, Usage(), 0, Results((Hit("https://a.example", ""), Hit(PAGE.url, "", page_id=page_id))))

    record_files(db, [IndexedFile("/okapi.md", "2", replace(PAGE, text="Changed."))])

    assert (load_page(db, page_id), journalled_pages(db, "paused")) == (PAGE, {page_id})
