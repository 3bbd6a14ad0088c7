"""Nothing that only the user's own sources say goes to a provider or a site."""

import random
import re
import string
from pathlib import Path

import editing
import pytest
import scripted
from directing import act, direct, finish
from dossiers import page, planned
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from shell import footnote

from engine.jobs import lease
from engine.stages.rounds.privacy import Privacy
from store.records.evidence import Link, Page, Source
from store.runs import find_run
from tui.commands._working import Mode

MEMO = (
    "# Memo on {codename}\n\n"
    "Larkbase writers at {company} wait {figure} milliseconds for the write lock. "
    "Concurrent writers in Heronstore are tested by {person} for {company}.\n\n"
    "The concurrent writers of Larkbase will be sold to {company} under the name {codename}.\n"
)


def plant(seed, folder, web):
    """Writes private files, and gives the words that only they have."""
    chance = random.Random(seed)
    company, person, codename, path, name = ("".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(5))
    figure = str(chance.randint(10**6, 10**7))
    folder.mkdir()
    text = MEMO.format(
        company=company.title(), person=f"Mara {person.title()}", codename=codename.upper(), figure=figure
    )
    (folder / f"{name}.md").write_text(text)
    link = f'<p>Larkbase handles concurrent writers as <a href="{web.server.url}/{path}">write locks</a> says.</p>'
    (folder / "wiki.html").write_text(f"<html><body><h1>Larkbase writers</h1>{link}</body></html>")
    return [company, person, codename, path, name, figure]


def parrot(model, web, markers):
    """A model that puts whatever it has been shown into every query, lead and address that it may write."""

    def seen():
        words = set(re.findall(r"\w+", " ".join(user for _, user in model.asked)))
        return sorted(word for word in words if word.lower() in markers) or ["writers"]

    def queries():
        return [f"{web.server.url}/{markers[3]}", "".join(seen()), *(f"Larkbase {word}" for word in seen())]

    def reflect(user):
        reply = scripted.reflect(user, answered=False)
        asked = [{"purpose": "lead", "text": text} for text in queries()]
        return {"sections": [each | {"queries": asked[n::2]} for n, each in enumerate(reply["sections"])]}

    model.replaced = {
        "read": lambda user: scripted.read(user) | {"leads": queries()},
        "reflect": reflect,
        "scope": lambda user: {
            "blocks": editing.numbers(user, "")[:1],
            "directions": [{"question": "Who?", "queries": queries()[1:]}],
        },
    }


def sent(web):
    return " ".join(f"{request.path} {request.query} {request.headers}" for request in web.server.requests).lower()


def kept_in(home):
    return b"".join(path.read_bytes() + path.name.encode() for path in home.rglob("*") if path.is_file()).lower()


@pytest.mark.parametrize("name", ["none", "anthropic:claude-sonnet-5-6"])
@settings(max_examples=3, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(), whole_folder=st.booleans())
def test_no_planted_marker_leaves_the_machine_or_outlasts_its_run(
    web, model, home, tmp_path_factory, monkeypatch, name, seed, whole_folder
):
    editing.teach(monkeypatch)
    markers = plant(seed, folder := tmp_path_factory.mktemp("own") / "deal", web)
    parrot(model, web, markers)
    sources = [flag for path in ([folder] if whole_folder else folder.iterdir()) for flag in ("--source", path)]

    run = web.research("--model", name, "--yes", *sources).json
    later = [
        footnote("revise", run["id"], "update what the writers wait for", "--json"),
        footnote("continue", run["id"], "Who tests the concurrent writers?", "--json"),
        footnote("ask", run["id"], "How long do Larkbase writers wait for the write lock?", "--json"),
    ]
    assert [each.code for each in later] == [0, 0, 0]
    assert "larkbase" in sent(web) and markers[0].encode() in kept_in(home)
    footnote("delete", run["id"])

    assert [marker for marker in markers if marker in sent(web)] == []
    assert [marker for marker in markers if marker[:6].encode() in kept_in(home)] == []


@pytest.fixture
def leaky(web, model, tmp_path):
    markers = plant(1, tmp_path / "deal", web)
    parrot(model, web, markers)
    return markers


def test_unattended_the_query_is_dropped_and_gaps_says_so(web, leaky):
    run = web.research("--source", "deal").json

    assert run["status"] == "done"
    assert "because they held private words from your own sources" in Path(run["report"]).read_text(encoding="utf-8")


def test_the_flag_sends_them(web, leaky):
    web.research("--source", "deal", "--allow-private-queries")

    assert leaky[0] in sent(web)


def test_in_the_app_only_the_queries_that_get_a_yes_are_sent(web, leaky, db, monkeypatch):
    monkeypatch.setattr(Mode, "attendance", "app")
    lease.note_open_app(db)
    monkeypatch.setattr(lease, "APP_SECONDS", 600)

    web.research("--source", "deal")
    waiting = footnote("answer", "last", "--json")  # The plan is accepted.
    queries = find_run(db, "last").waiting.queries
    assert (waiting.code, [marker for marker in leaky if marker in sent(web)]) == (4, [])
    assert all(query in asked["text"] for query, asked in zip(queries, waiting.json["questions"], strict=True))
    chosen = next(query for query in queries if query.startswith("Larkbase "))
    monkeypatch.setattr(lease, "APP_SECONDS", -1)  # The app is closed, so nothing more is asked.
    done = footnote("answer", "last", *("yes" if query == chosen else "no" for query in queries), "--json")

    assert len(queries) > 1
    assert (done.code, [query for query in queries if query.lower() in sent(web)]) == (0, [chosen])
    assert [marker for marker in leaky if marker in sent(web) and marker not in chosen.lower()] == []


def test_yes_never_sends_them_even_in_the_app(web, leaky, db, monkeypatch):
    monkeypatch.setattr(Mode, "attendance", "terminal")

    assert web.research("--source", "deal", "--yes").code == 0
    assert [marker for marker in leaky if marker in sent(web)] == []


PUBLIC = "Larkbase is a database. Firms acquire licences. A blue harbour is calm. Version 4 has 2 modes. Taxes apply."
PRIVATE = "We will acquire Larkbase for $4.2 million. Zorvak Holdings advises. Its codename is Blue Project Harbour."


def privacy(private=PRIVATE, url="file:///deal/memo.md"):
    own = replace(page("Memo", private), url=url, links=(Link("data room", "https://rooms.example/k7"),))
    sources = {1: Source(1, own, "primary", "", own=True), 2: Source(2, page("News", PUBLIC), "secondary", "")}
    return Privacy(replace(planned("What is Larkbase worth?"), sources=sources))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("Larkbase worth limitations", ()),
        ("Larkbase database taxes valuation", ()),
        ("zorvak's valuation", ("zorvak's",)),
        ("ZorvakHoldings", ("ZorvakHoldings",)),
        ("Larkbase 4.2", ("4.2",)),
        ("Larkbase 4,200,000", ("4,200,000",)),
        ("Larkbase acquired", ("Larkbase", "acquired")),
        ("ゾルバック", ("ゾルバック",)),
    ],
)
def test_the_words_that_keep_a_query_private(query, words):
    assert privacy().private_words(query, "brave") == words


def test_a_name_from_a_japanese_file_is_private_in_any_script():
    japanese = privacy("田中商事がラークベースを買収する予定である。")

    assert [bool(japanese.private_words(q, "brave")) for q in ("田中商事", "Tanaka Shoji", "Larkbase")] == [
        True,
        True,
        False,
    ]


def test_a_data_server_may_be_told_its_own_words_and_no_other_may():
    assert privacy(url="mcp:crm/1").withheld_from("Zorvak", ["mcp:crm", "mcp:wiki"]) == {"mcp:wiki": ("Zorvak",)}


def test_a_link_that_only_a_private_file_has_is_not_followed():
    assert not privacy().may_follow("https://rooms.example/k7")


def test_a_word_that_a_model_writes_into_a_query_on_a_public_table_stays_private():
    result = Source(3, Page("sql:1?t=2.0", "Query", "select 'Zorvak' from t"), "secondary", "")

    assert privacy().having_seen([result], []).private_words("Zorvak", "brave") == ("Zorvak",)


def test_a_researchers_own_private_query_is_put_to_the_user_before_the_next_round(web, model, db, monkeypatch):
    Path("memo.md").write_text("# Memo\n\nOur Larkbase writers belong to the project Quillfeather.\n")
    direct(model, lambda user: act("search", text="Quillfeather locks"), lambda user: finish(answered="no"))
    monkeypatch.setattr(Mode, "attendance", "app")
    lease.note_open_app(db)
    monkeypatch.setattr(lease, "APP_SECONDS", 600)

    web.research("--source", "memo.md")
    footnote("answer", "last")  # The plan is accepted.

    assert "Quillfeather locks" in find_run(db, "last").waiting.queries and "quillfeather" not in sent(web)
