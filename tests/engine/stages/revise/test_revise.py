"""Revisions of a finished run on the loopback web."""

import asyncio
import re
import shutil
from contextlib import closing
from datetime import date
from pathlib import Path

import editing
import pytest
from editing import ONE_WRITER, TIMEOUT, change_page, number_of, numbers, prose_of, quotes, statements_of, text_of
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from servers import Response
from shell import footnote

from engine.api.reports import revise
from engine.report.parse import parse
from engine.report.tree import cited_sources
from engine.stages.revise.targets import numbers_in
from store.database import database_file, open_database
from store.dossiers import load_dossier, save_dossier
from store.events import events_after
from store.records.events import RoundEnded
from store.records.rework import Revise
from store.reports import load_report, report_versions
from store.runs import find_run

BACKUPS = "Larkbase takes backups while a writer is active. Larkbase backups are copied page by page."


@pytest.fixture
def model(model, monkeypatch):
    editing.teach(monkeypatch)
    return model


def revised(text, *flags):
    return footnote("revise", "last", text, "--json", *flags)


def test_a_changed_figure_is_corrected_everywhere_and_stated_as_a_correction(finished, web):
    first = finished()
    before, old = text_of(first), number_of(first, "/locking")
    change_page(web, "/locking", "5000", "8000")

    result = revised(f"check [{old}]")

    prose = [s for s in statements_of(result) if "busy timeout of" in s["text"]]
    assert (result.code, text_of(first)) == (0, before)
    assert Path(result.json["report"]).stem == Path(first.json["report"]).stem + "-rev"
    assert {("8000" in s["text"], s["verdict"], *s["citations"]) for s in prose} == {
        (True, "supported", 7),
        (False, "context"),
    }
    assert len(re.findall(r"Correction of [\d-]+: an earlier version said “.*5000", text_of(result))) == 1


def test_a_check_that_finds_nothing_better_says_so_and_changes_no_prose(finished):
    first = finished()

    results = [revised("check [1]"), revised("check [2]")]

    added = [block for block in prose_of(text_of(results[1])) if block not in prose_of(text_of(first))]
    assert [re.sub(r"\d{4}-[\d-]+", "DAY", block.strip()) for block in added] == [
        f"Revision of DAY (check \\[{n}\\]): we found nothing better, so the text stands." for n in (1, 2)
    ]
    assert [(r.code, r.json["report"][-8:]) for r in results] == [(0, results[0].json["report"][-8:]), (0, "-rev2.md")]
    assert results[0].json["outcome"] == "Nothing better was found, so the text stands."


def test_an_instruction_adds_what_a_new_source_says_under_the_next_number(finished, web):
    first = finished()
    web.pages[web.server.url + "/backups"] = ("Larkbase", "Backups in Larkbase", BACKUPS)

    result = revised("add something on Larkbase backups")

    assert result.code == 0
    assert {n for s in statements_of(result) if "backups" in s["text"] for n in s["citations"]} == {7}
    assert {s["text"] for s in statements_of(first) if s["citations"]} < {s["text"] for s in statements_of(result)}


def test_a_new_source_that_disagrees_is_set_beside_the_old_under_contradictions(web):
    change_page(web, "/locking", TIMEOUT, "The Larkbase busy timeout for writers is 5000 milliseconds.")
    web.pages = {url: page for url, page in web.pages.items() if url.endswith("/locking")}
    first = web.research(question="How does Larkbase handle concurrent writers?")
    review = "The Larkbase busy timeout for writers is 900 milliseconds."
    web.pages[web.server.url.replace("127.0.0.1", "localhost") + "/review"] = (
        "Reviews",
        "Larkbase writers reviewed",
        review,
    )

    result = revised("check [1]")

    assert "We found no contradiction" in text_of(first)
    assert re.search(r"## Contradictions\n\n\| One source says.*\n.*\n\|.*5000.*\[1\].*900.*\[2\]", text_of(result))
    assert "We found no contradiction" not in text_of(result)
    assert result.code == 0


def test_a_statement_from_the_lens_is_found_where_the_user_has_moved_it(finished, web, db):
    path = Path(finished().json["report"])
    run = find_run(db, "last")
    statement = next(s for s in load_report(db, run.id).check.statements if "5000" in s.text)
    path.write_bytes(path.read_bytes().replace(b"## Executive Summary\n", b"## Executive Summary\n\n### Mine\n"))
    change_page(web, "/locking", "5000", "8000")

    revision = asyncio.run(revise(db, run, Revise(statements=(statement,))))

    assert "### Mine" in load_report(db, run.id).markdown
    assert [line[0] for line in revision.diff.splitlines() if "8000" in line][:1] == ["+"]
    assert not load_report(db, run.id).check.red


def test_a_fault_in_a_block_that_was_not_named_is_neither_repaired_nor_marked(finished, web):
    first = finished()
    path, mine = (
        Path(first.json["report"]),
        f"Heronstore accepts 7 concurrent connections by default. [{number_of(first, '/connections')}] [VERIFIED]\n\n",
    )
    path.write_bytes(text_of(first).replace("## Contradictions", mine + "## Contradictions").encode())
    change_page(web, "/locking", "5000", "8000")

    result = revised(f"check [{number_of(first, '/locking')}]")

    assert (result.code, result.json["status"], mine in text_of(result)) == (1, "needs_review", True)
    assert "> Needs review" in text_of(result)

    mended = revised(f"check [{number_of(first, '/connections')}]")

    assert (mended.code, mine in text_of(mended), "Needs review" in text_of(mended)) == (0, False, False)


def test_a_revision_changes_no_byte_outside_the_blocks_that_cite_and_renumbers_nothing(
    finished, web, model, db, tmp_path
):
    first, pages = finished(), dict(web.pages)
    original, run = text_of(first), find_run(db, "last")
    own = ["### A note of *mine*", "<!-- so -->", "* * *", "```\ncode [1] [2]\n```", "+ and   so\n+ then"]

    @settings(max_examples=8, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def holds(data):
        blocks = [block.raw for block in parse(original)]
        for note in data.draw(st.lists(st.sampled_from(own), max_size=3)):
            blocks.insert(data.draw(st.integers(2, 8)), note + "\n" * data.draw(st.integers(2, 4)))
        text = data.draw(st.sampled_from(["", "\ufeff"])) + "".join(blocks).replace(
            "\n", data.draw(st.sampled_from(["\n", "\r\n"]))
        )
        Path(run.report).write_bytes(text.encode())
        number = data.draw(st.sampled_from(cited_sources(parse(original))))
        url = load_dossier(db, run).sources[number].page.url
        site, title, body = pages[url]
        reworded = [data.draw(st.sampled_from([s, s[:-1] + " on Mondays.", ""])) for s in re.split(r"(?<=\.) ", body)]
        web.pages = pages | {url: (site, title, " ".join([*filter(None, reworded), "This page was edited."]))}
        db.execute("pragma wal_checkpoint(truncate)")
        with closing(open_database(shutil.copy(database_file(db), tmp_path / "copy.db"))) as copy:
            asyncio.run(revise(copy, run, Revise(f"check [{number}]")))
            report = load_report(copy, run.id)
        saved = Path(report.path).read_bytes().decode()
        Path(report.path).unlink()

        unnamed = [block for block in prose_of(text) if number not in cited_sources(parse(block))]
        assert [block for block in prose_of(saved) if block in unnamed] == unnamed
        rows = [dict(re.findall(r"^\| (\d+) \|(.*)", each, re.MULTILINE)) for each in (text, saved)]
        assert all(rows[0].get(n, row) == row and (n in rows[0] or int(n) > 6) for n, row in rows[1].items())
        assert ("\r" in text) == ("\n" not in saved.replace("\r\n", ""))

    holds()


def test_the_model_changes_the_blocks_that_it_names_and_its_inventions_are_caught(finished, web, model):
    first = finished()
    shorter = "Larkbase allows only one writer at a time."
    model.replaced["scope"] = lambda user: {"blocks": numbers(user, ONE_WRITER)[-1:], "directions": []}
    model.replaced["revise"] = lambda user: {
        "changes": [
            {
                "sentence": numbers(user, ONE_WRITER)[0],
                "action": action,
                "quotes": quotes(user, ONE_WRITER),
                "text": text,
            }
            for action, text in (
                ("reword", f"{shorter} [9] [VERIFIED]"),
                ("add", ONE_WRITER.replace("one writer", "7 writers")),
            )
        ]
    }
    web.server.requests.clear()

    result = revised("make that shorter")

    assert (result.code, web.server.requests) == (0, [])
    assert result.json["outcome"].endswith("1 added. The gates then reworded, replaced or struck 1.")
    assert (text_of(result).count(shorter), "7 writers" in text_of(result), "[9]" in text_of(result)) == (
        1,
        False,
        False,
    )
    assert text_of(result).count(ONE_WRITER) == text_of(first).count(ONE_WRITER) - 1 + (
        "> " + ONE_WRITER in text_of(result)
    )


def test_an_empty_cell_can_be_filled_and_that_is_no_correction(finished, model):
    first = finished()
    row = f"| Queue | {ONE_WRITER} [{number_of(first, '/locking')}] [SOURCED] |"
    table = f"| Point | Rule | In short |\n|---|---|---|\n{row} — |\n\n"
    Path(first.json["report"]).write_bytes(text_of(first).replace("## Contra", f"{table}## Contra").encode())
    change = {"action": "correct", "text": "Larkbase allows only one writer at a time"}
    model.replaced["scope"] = lambda user: {"blocks": numbers(user, f"Table: {ONE_WRITER} | —"), "directions": []}
    model.replaced["revise"] = lambda user: {
        "changes": [change | {"sentence": numbers(user, ") —")[0], "quotes": quotes(user, ONE_WRITER)[:1]}]
    }

    result = revised("fill the empty cell")

    assert (result.code, result.json["outcome"], "Correction" in text_of(result)) == (0, "Statements: 1 added.", False)
    assert f"{row} {change['text']} [" in text_of(result)


def test_a_correction_by_the_model_reaches_the_statements_that_share_its_quote(finished, model):
    finished()
    model.replaced["scope"] = lambda user: {"blocks": numbers(user, ONE_WRITER)[-1:], "directions": []}
    model.replaced["revise"] = lambda user: {
        "changes": [
            {"sentence": n, "action": "correct", "quotes": [], "text": ""} for n in numbers(user, f") {ONE_WRITER}")
        ]
    }

    result = revised("that is out of date")

    assert [s["verdict"] for s in statements_of(result) if ONE_WRITER in s["text"]] == ["context"]
    assert len(model.messages("revise")) == 2


def test_a_round_researches_two_directions_and_each_is_announced(finished, model, db):
    first = finished()
    directions = [
        {"question": f"What of {word}?", "queries": [f"Larkbase {word}"]}
        for word in ["abc", "def", "ghi", "jkl", "mno"]
    ]
    model.replaced["scope"] = lambda user: {"blocks": numbers(user, "")[:1], "directions": directions}

    revised("look further")

    rounds = load_dossier(db, find_run(db, "last")).rounds[first.json["stats"]["rounds"] :]
    asked = [[s.query.text for s in round.searches if s.query.purpose != "retry"] for round in rounds]
    assert asked == [["Larkbase abc", "Larkbase def"], ["Larkbase ghi", "Larkbase jkl"]]
    events = (event for _, event in events_after(db, first.json["id"]))
    assert [event.round for event in events if isinstance(event, RoundEnded)][-2:] == list(rounds)


def test_a_model_that_returns_nonsense_still_leads_to_the_correction(finished, web, model):
    first = finished("--model", "none")
    model.replaced = dict.fromkeys(("scope", "revise", "read"), lambda user: "Colourless green ideas.")
    change_page(web, "/locking", "5000", "8000")

    result = revised(f"check [{number_of(first, '/locking')}]", "--model", "anthropic:claude-haiku-4-5")

    assert (result.code, TIMEOUT.replace("5000", "8000") in text_of(result)) == (0, True)


def test_a_failed_or_cancelled_revision_saves_nothing(finished, web, db, monkeypatch):
    finished()
    run = find_run(db, "last")
    before = load_dossier(db, run)

    async def cancel_at_the_first_search():
        def watch(event):
            if type(event).__name__ == "SearchStarted":
                task.cancel()

        task = asyncio.ensure_future(revise(db, run, Revise("check [1]"), watch))
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(cancel_at_the_first_search())
    monkeypatch.setattr(web.server, "respond", lambda request: Response(status=400))
    failed = revised("check [1]")

    assert (failed.code, "Every search failed" in failed.err) == (3, True)
    assert (report_versions(db, run.id), load_dossier(db, run), find_run(db, "last")) == (1, before, run)
    assert [str(path.resolve()) for path in Path().glob("*.md")] == [run.report]


def test_a_revised_run_can_be_continued_and_written_anew(finished, web, model):
    first = finished("--model", "none")
    change_page(web, "/locking", "5000", "8000")
    revised(f"check [{number_of(first, '/locking')}]")

    continued = footnote("continue", "last", "How does Heronstore detect deadlocks?", "--json")
    rewritten = footnote("resume", "last", "--model", "anthropic:claude-haiku-4-5", "--json")

    assert [(r.code, r.json["report"][-8:], "5000" in text_of(r)) for r in (continued, rewritten)] == [
        (0, "-rev2.md", False),
        (0, "-rev3.md", False),
    ]


@pytest.mark.parametrize(
    ("instruction", "cited"),
    [
        ("check [4] and source 7", {4, 7}),
        ("is [3, p. 12] right?", {3}),
        ("check [2-4]、【6】", {2, 3, 4, 6}),
        ("add a source 2025 or later", set()),
    ],
)
def test_an_instruction_names_citations_as_a_reader_would(instruction, cited):
    assert numbers_in(instruction) == cited


def test_later_work_on_an_old_run_tells_the_model_todays_date(finished, model, db):
    first = finished()
    dossier = load_dossier(db, find_run(db, "last"))
    save_dossier(db, replace(dossier, plan=replace(dossier.plan, today=date(2020, 1, 2))), dossier)
    Path(first.json["report"]).write_bytes(text_of(first).replace(str(dossier.plan.today), "2020-01-02", 1).encode())
    model.asked.clear()

    results = [revised("update the summary"), footnote("continue", "last", "And what of deadlocks?", "--json")]

    assert [task for task, user in model.asked if "Today: 2020" in user] == []
    assert ["Date: 2020-01-02" in text_of(result) for result in results] == [True, False]


def test_what_cannot_be_revised_is_refused_with_its_cause(finished):
    finished()

    causes = {
        "check [99]": "does not cite [99]",
        " ": "is empty",
        "make it shorter": "takes a model",
        "update": "Say what",
    }

    assert [((r := revised(text)).code, cause in r.err) for text, cause in causes.items()] == [(2, True)] * 4


def test_the_users_paraphrase_elsewhere_is_judged_and_keeps_its_bytes(finished, model):
    first = finished()
    mine = f"Larkbase  takes its writers singly. [{number_of(first, '/locking')}] [SOURCED]\n\n"
    Path(first.json["report"]).write_bytes(text_of(first).replace("## Contra", mine + "## Contra").encode())

    result = revised("look again at the summary")

    assert (result.code, mine in text_of(result)) == (0, True)
