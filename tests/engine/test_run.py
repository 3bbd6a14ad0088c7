"""Whole runs, through the command line, on the loopback web."""

import json
import re
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import scripted
from model_servers import anthropic_error
from shell import footnote
from web import QUESTION

from engine.jobs import job
from engine.report.phrases import SLOT, english_phrases

GATES = ("structure", "citations", "claims")


def report_of(result):
    return Path(result.json["report"]).read_text(encoding="utf-8")


def headings_of(text):
    return [line[3:] for line in text.splitlines() if line.startswith("## ")]


def findings_of(result):
    return [finding["text"] for finding in footnote("check", result.json["report"], "--json").json["findings"]]


def evidence():
    assert footnote("export", "last", "--format", "evidence", "--out", "evidence.json", "--force").code == 0
    return json.loads(Path("evidence.json").read_text(encoding="utf-8"))


def test_with_no_model_the_report_is_quotes_from_both_sites_and_no_page_is_downloaded_twice(web):
    result = web.research()

    assert (result.code, result.json["status"], result.json["stats"]["model_calls"]) == (0, "done", 0)
    assert "Made without a model" in report_of(result)
    assert "Larkbase allows only one writer at a time for each database file." in report_of(result)
    assert "Heronstore lets concurrent writers change different rows" in report_of(result)
    assert sorted(web.downloads()) == sorted(set(web.downloads()))

    exported = evidence()

    texts = {source["number"]: source["text"] for source in exported["sources"]}
    quotes = [quote for claim in exported["claims"] for quote in claim["quotes"]]
    assert len(quotes) > 5
    assert [texts[q["source"]][q["start"] : q["end"]] for q in quotes] == [q["text"] for q in quotes]


def test_with_no_model_a_gap_is_not_marked_as_a_models_note(web):
    for url in [url for url, (site, *_) in web.pages.items() if site == "Heronstore"]:
        del web.pages[url]

    report = report_of(web.research("--depth", "quick"))

    assert "We found no evidence on Heronstore: Concurrent writers. The question asks for it." in report
    assert "†" not in report


def test_a_model_writes_a_gated_report_with_the_sections_in_order(web, model):
    result = web.research()

    assert (result.code, result.json["stop_reason"]) == (0, "covered")
    assert [finding.split(",")[1] for finding in findings_of(result)] == [" fewer than 800"]
    assert headings_of(report_of(result)) == [
        *("Executive Summary", "Comparison at a Glance", "Concurrent writers", "Write locks"),
        *("Contradictions", "Gaps", "Conclusion", "Sources"),
    ]
    assert "The two designs suit different workloads. [1]" in report_of(result)
    assert result.json["stats"]["model_calls"] == len(model.asked)


def test_a_run_stays_inside_its_estimate_and_its_key_is_stored_nowhere(web, model, home):
    most = footnote("estimate", QUESTION, "--json", *web.flags).json

    result = web.research()

    assert 0 < result.json["stats"]["cost"] <= most["cost"]
    assert result.json["stats"]["queries"] <= most["queries"] + most["allowance"]
    stored = b"".join(path.read_bytes() for path in home.glob("footnote.db*")) + report_of(result).encode()
    assert b"sk-test-not-a-real-key" not in stored


@pytest.mark.parametrize("nonsense", ["Colourless green ideas.", '{"sections": 7}', "{}", ""])
def test_a_model_that_returns_nonsense_still_leads_to_a_gated_report_of_the_findings(web, model, nonsense):
    model.replaced = {name: lambda user: nonsense for name, _ in scripted.TASKS.values()}

    result = web.research("--depth", "quick")

    assert (result.code, result.json["status"]) == (0, "done")
    assert "Not synthesised" in report_of(result)
    assert "Larkbase allows only one writer at a time" in report_of(result)


def well_formed(schema):
    """Nonsense that fits the schema."""
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: well_formed(field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [well_formed(schema["items"])]
    return {"string": "banana telescope", "boolean": True}.get(schema["type"], 1)


def test_well_formed_nonsense_is_not_researched_or_reported(web, monkeypatch):
    def answer(system, user, schema):
        return json.dumps(well_formed(schema)) if schema else "Bananas are telescopes. [c1]"

    with scripted.serve(answer, monkeypatch):
        result = web.research("--depth", "quick")

    assert (result.code, "banana" in report_of(result).lower()) == (0, False)
    assert "Larkbase allows only one writer at a time" in report_of(result)


def test_a_reader_that_picks_nothing_does_not_leave_the_report_empty(web, model):
    model.replaced = {"read": lambda user: {"claims": []}}

    result = web.research("--depth", "quick")

    assert result.json["answered"] == "no"
    assert "writers" in report_of(result).partition("only the nearest")[2].partition("[SOURCED]")[0]


def test_a_search_that_finds_nothing_gives_no_report(web, model):
    web.pages.clear()

    result = web.research()

    assert (result.code, result.json["status"], result.json["report"]) == (3, "failed", None)
    assert result.err.splitlines()[-1].startswith("footnote: No source could be read")
    assert model.messages("write") == []
    assert list(Path().glob("*.md")) == []


def test_a_run_that_found_nothing_can_be_resumed_once_there_is_something(web):
    pages = dict(web.pages)
    web.pages.clear()
    web.research()
    web.pages |= pages

    assert footnote("resume", "last", "--json").json["status"] == "done"


def test_a_wrong_figure_is_replaced_by_the_quote_and_an_uncited_sentence_is_struck(web, model):
    def write(user):
        return scripted.write(user).replace("5000 milliseconds", "9000 milliseconds") + "\n\nIt is free for schools."

    model.replaced = {"write": write, "read": lambda user: scripted.read(user, most=30)}

    result = web.research("--depth", "quick")

    assert result.json["status"] == "done"
    assert "9000" not in report_of(result)
    assert "free for schools" not in report_of(result)
    assert "> A Larkbase writer gives up after a busy timeout of 5000 milliseconds." in report_of(result)
    assert "was struck, because its sources did not support it" in report_of(result)


def test_a_rejected_sentence_is_reworded_from_its_quote_first(web, model):
    mended = "A Larkbase writer gives up after 5000 milliseconds."
    model.replaced = {
        "read": lambda user: scripted.read(user, most=30),
        "write": lambda user: scripted.write(user).replace("5000 milliseconds", "9000 milliseconds"),
        "rewrite": lambda user: {"sentences": [{"number": n, "text": mended} for n in range(1, 9)]},
    }

    assert mended in report_of(web.research("--depth", "quick"))


def paraphrasing(user):
    return scripted.write(user).replace(
        "Concurrent writers in Larkbase wait in a queue until the write lock is free.",
        "In Larkbase a second writer has to stand in line for the write lock.",
    )


@pytest.mark.parametrize(("judge", "marked"), [("none", True), ("model", False)])
def test_a_paraphrase_is_marked_unchecked_unless_a_judge_passes_it(web, model, judge, marked):
    model.replaced = {"write": paraphrasing, "read": lambda user: scripted.read(user, most=30)}

    result = web.research("--depth", "quick", "--judge", judge)

    assert (result.code, "stand in line" in report_of(result)) == (0, True)
    assert ("[SOURCED] [UNCHECKED]" in report_of(result)) == marked


def test_a_paraphrase_that_the_judge_rejects_does_not_reach_the_report(web, model):
    model.replaced = {
        "write": paraphrasing,
        "read": lambda user: scripted.read(user, most=30),
        "judge": lambda user: scripted.judge(user, "unsupported"),
    }

    result = web.research("--depth", "quick")

    assert result.code == 0
    assert "stand in line" not in report_of(result)


def test_a_judge_that_passes_everything_is_not_heard(web, model):
    model.replaced = {
        "write": paraphrasing,
        "read": lambda user: scripted.read(user, most=30),
        "judge": lambda user: {"verdicts": [{"number": n, "reason": "", "verdict": "supported"} for n in range(1, 9)]},
    }

    assert "for the write lock. [1] [SOURCED] [UNCHECKED]" in re.sub(r"\[\d\]", "[1]", report_of(web.research()))


def test_a_writer_cannot_award_itself_a_label_or_a_citation(web, model):
    model.replaced = {"write": lambda user: scripted.write(user).replace("]", "] [77] [VERIFIED]", 1)}

    body = report_of(web.research("--depth", "quick")).split("## Sources")[0]

    assert ("[77]" in body, "[VERIFIED]" in body) == (False, False)


def test_two_independent_dated_sources_make_a_statement_verified(web, model):
    for url, (site, title, text) in list(web.pages.items()):
        if url.endswith("/versions"):
            web.pages[url] = (site, title, "For each database file, Larkbase allows only one writer at a time. " + text)

    def write(user):
        ids = re.findall(r"^(c\d+) .*“[^“]*allows only one writer[^“]*$", user, re.MULTILINE)
        return f"Larkbase has one writer for each file. [{', '.join(ids)}]" if len(ids) > 1 else scripted.write(user)

    model.replaced = {"write": write}

    assert re.search(r"one writer for each file\. \[\d\]\[\d\] \[VERIFIED\]", report_of(web.research()))


def test_a_refused_key_pauses_the_run_and_it_can_go_on_without_a_model(web, model):
    model.replaced = {"read": lambda user: anthropic_error(401, "authentication_error", "invalid key")}

    paused = web.research()
    downloads = web.downloads()
    resumed = footnote("resume", "last", "--model", "none", "--json")

    assert (paused.code, paused.json["status"]) == (4, "paused")
    assert "ANTHROPIC_API_KEY" in paused.err.splitlines()[-1]
    assert (resumed.code, resumed.json["status"]) == (0, "done")
    assert all(web.downloads().count(path) == 1 for path in downloads)


@pytest.mark.parametrize(("language", "summary"), [("ja", "エグゼクティブサマリー"), ("zh-Hans", "执行摘要")])
def test_built_in_languages_have_their_own_headings(web, language, summary):
    result = web.research("--language", language, "--depth", "quick")

    assert (result.code, headings_of(report_of(result))[0]) == (0, summary)


def test_a_model_translates_the_headings_of_any_other_language(web, model):
    result = web.research("--language", "fr", "--depth", "quick")

    assert (result.code, headings_of(report_of(result))[0]) == (0, "Executive Summary (traduit)")
    assert footnote("check", result.json["report"]).code == 0


def test_only_the_wording_that_a_report_uses_is_translated_and_all_of_that(web, model):
    text = report_of(web.research("--language", "fr"))

    sent = {key for user in model.messages("translate") for key in json.loads(user.split("\n\n", 1)[1])}
    assert len(sent) < len(english_phrases()) / 3 and "export_contents" in sent
    unsent = (SLOT.split(english)[0] for key, english in english_phrases().items() if key not in sent)
    assert [opening for opening in unsent if len(opening) > 25 and opening in text] == []
    assert "The model translated" in text and "Shared bias" in text and "Run: " in text
    assert text.rstrip().endswith("(traduit)")


def test_a_money_cap_ends_the_rounds_and_not_the_report(web, model):
    model.replaced = {"reflect": lambda user: scripted.reflect(user, answered=False)}

    result = web.research("--depth", "deep", "--max-tokens", "24000")

    stats = result.json["stats"]
    assert (result.json["status"], result.json["stop_reason"]) == ("done", "tokens")
    assert stats["input_tokens"] + stats["output_tokens"] <= 24000
    assert "Not synthesised" not in report_of(result)


def test_named_files_and_folders_are_enough_for_a_report(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.md").write_text("# Kiln\n\nThe Orrin kiln fires stoneware at 1260 degrees.\n")
    (tmp_path / "b.txt").write_text("The Orrin kiln cools for 14 hours before it is opened.\n")

    sources = ("--source", "notes", "--source", "b.txt", "--search", "none")
    result = footnote("research", "Explain how the Orrin kiln fires and cools", "--json", *sources)

    assert result.code == 0
    assert ("1260 degrees" in report_of(result), "14 hours" in report_of(result)) == (True, True)


def test_nothing_dated_after_the_cut_off_is_used(web, model):
    result = web.research("--before", "2025-03-04")

    assert (result.code, result.json["stats"]["reads"]) == (3, 0)
    assert "after the cut-off" in result.err
    assert all("one writer at a time" not in user for _, user in model.asked)


def test_an_excluded_site_is_never_fetched(web):
    web.research("--exclude-site", "localhost")

    assert {request.headers["host"].split(":")[0] for request in web.server.requests} == {"127.0.0.1"}


def test_a_lead_is_fetched_only_if_a_page_links_to_it(web, model):
    planted = f"{web.server.url}/collect?question=secret"
    model.replaced = {
        "reflect": lambda user: {
            "sections": [
                {"id": "s1", "missing": [], "answered": False, "queries": [{"purpose": "lead", "text": planted}]}
            ]
        }
    }

    web.research()

    assert "/collect" not in web.downloads()


def test_a_second_report_does_not_overwrite_the_first(web):
    first, second = web.research("--depth", "quick"), web.research("--depth", "quick")

    assert Path(second.json["report"]).stem == Path(first.json["report"]).stem + "-2"


def test_the_demo_needs_no_network_and_cites_several_topics():
    result = footnote("demo", "--json")

    assert (result.code, result.json["gates"]) == (0, dict.fromkeys(GATES, "pass"))
    assert sum(source["cited"] for source in evidence()["sources"]) >= 3


def test_a_deadline_cuts_a_slow_model_off_and_still_gives_a_report(web, model, monkeypatch):
    release, waited = threading.Event(), []
    monkeypatch.setattr(job, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(waited)))

    def reflect_for_eight_minutes(user):
        waited.append(8 * 60)
        release.wait(60)
        return scripted.reflect(user)

    model.replaced = {"reflect": reflect_for_eight_minutes}

    result = web.research("--deadline", "10m")
    release.set()

    assert (result.json["status"], result.json["stop_reason"]) == ("done", "deadline")
    assert "Not synthesised" not in report_of(result)


def test_a_question_on_one_setting_is_not_answered_with_another(tmp_path):
    settings = {"max_writers": 8, "max_readers": 64, "max_sweepers": 2}
    text = "".join(f"## {name}\n\nThe default value is {n} for each server.\n\n" for name, n in settings.items())
    (tmp_path / "manual.md").write_text(f"# Larkbase settings\n\n{text}")

    question = "What is the default value of max_readers in Larkbase?"
    report = report_of(footnote("research", question, "--json", "--source", "manual.md", "--search", "none"))

    assert set(re.findall(r"default value is (\d+)", report)) == {"64"}
