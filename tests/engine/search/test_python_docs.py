import textwrap
from pydoc_data.topics import topics

from searching import search

from engine.search.sphinx_text import stored_text
from store.library import load_page

SOURCE = """The "lock" statement
********************

A lock is *held* until the well-
known end [1], as in

   with lock:
       pass

* An item that
  wraps.

lock.release(
    force=False)

   Let go of it at once.

   Note:

     It **never** blocks.

+--------+-----------+
| Form   | Result    |
|========|===========|
| "a | b"| Either of |
|        | the two   |
+--------+-----------+
"""


def test_sphinx_text_becomes_a_stored_page():
    assert stored_text(SOURCE).split("\n\n") == [
        '# The "lock" statement',
        "A lock is held until the well-known end, as in",
        "```\nwith lock:\n    pass\n```",
        "- An item that wraps.",
        "###### lock.release( force=False)",
        "Let go of it at once.",
        "It never blocks.",
        '| Form | Result |\n| --- | --- |\n| "a \\| b" | Either of the two |',
    ]


def test_a_traceback_is_code_and_no_heading():
    traceback = 'Traceback (most recent call last):\n  File "<stdin>", line 4, in <module>\nRuntimeError: It was bad'

    assert stored_text("It prints:\n\n" + textwrap.indent(traceback, "   ")) == f"It prints:\n\n```\n{traceback}\n```"


async def test_each_distinct_topic_is_stored_once_and_found(db):
    found, again = [await search(db, "python-docs", request="the with statement") for _ in range(2)]

    page = load_page(db, next(hit.page_id for hit in found.hits if hit.url == "pydoc:with"))
    assert (page.title, page.site) == ('The "with" statement', "Python Language Reference")
    assert (again, db["pages"].count) == (found, len(set(topics.values())))
    assert not any(hit.own for hit in found.hits)
