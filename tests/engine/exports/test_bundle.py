import json
import socket
from pathlib import Path

import pytest
from exported import ENGLISH, checked, exported
from msgspec.structs import replace
from shell import footnote

from engine.exports.bundle import hashes_of
from engine.exports.exporting import export
from engine.gates.check import run_gates
from engine.gates.verdicts import rule_on
from engine.report.parse import parse
from store.records.brief import Brief
from store.records.evidence import Note
from store.records.report import Grounds, Judgment


def changed(path, old, new, *, reseal=False):
    text = path.read_text(encoding="utf-8")
    assert old in text
    sealed = json.loads(text.replace(old, new))
    path.write_text(json.dumps(sealed | ({"sha256": hashes_of(sealed)} if reseal else {})))
    result = footnote("check", path, "--json")
    return result.code, [finding["text"] for finding in result.json["findings"]]


def test_a_bundle_gives_the_same_verdicts_in_an_empty_home_with_no_network(web, model, monkeypatch, tmp_path):
    at_home = footnote("check", web.research("--depth", "quick").json["report"], "--json")
    assert footnote("export", "last", "--format", "bundle", "--out", "any.name").code == 0
    monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path / "stranger"))
    monkeypatch.setattr(socket.socket, "connect", None)

    assert footnote("check", "any.name", "--json") == at_home
    assert at_home.code == 0
    text = Path("any.name").read_text(encoding="utf-8")
    assert [secret for secret in (tmp_path.name, "sk-test", "allow_net", web.search) if secret in text] == []


def test_a_bundle_of_the_first_release_still_passes_with_the_verdicts_that_it_was_given():
    """Never make this file anew: people hold bundles like it."""
    path = Path(__file__).with_name("version-1.bundle.json")
    given = json.loads(path.read_text(encoding="utf-8"))["verdicts"]["statements"]

    result = footnote("check", path, "--json")

    assert (result.code, result.json["findings"]) == (0, [])
    assert [(s["text"], s["verdict"]) for s in result.json["statements"]] == [(s["text"], s["verdict"]) for s in given]
    assert {(s["verdict"], s["judged"]) for s in given} >= {
        ("supported", True),
        ("inferred", False),
        ("context", False),
    }


def test_a_supplied_file_that_gaps_names_loses_its_folder_and_the_bundle_still_passes(tmp_path):
    name = str(tmp_path / "annsdesk" / "fares.xlsx")
    dossier, report = checked(brief=Brief("Ferries", sources=(name,)), notes=(Note("missing", name),))

    text = (path := exported("bundle", dossier, report)).read_text(encoding="utf-8")

    assert ("annsdesk" in report.markdown, "annsdesk" in text, "source fares.xlsx could" in text) == (True, False, True)
    assert footnote("check", path).code == 0


def test_the_users_notes_go_in_only_if_an_inference_rests_on_them():
    prose = ENGLISH.replace("a winter commuter. [1] [SOURCED]", "a commuter from Holmby. [1] [REASONED]")
    dossier, report = checked(prose, brief=Brief("Ferries", notes=("We live in Holmby.",)))
    grounds = Grounds("The Alder ferry suits a commuter from Holmby.", dossier.claims["c1"].quotes, inference=True)
    dossier = replace(dossier, grounds=dossier.grounds | {grounds.text: grounds})
    cases = (case for ruling in rule_on(parse(report.markdown), dossier, report.frame) for case in ruling.cases)
    follows = {case.key: Judgment("supported", "it follows", "a judge") for case in cases if case.inference}
    dossier = replace(dossier, judgments=dossier.judgments | follows)
    report = replace(report, check=run_gates(report.markdown, dossier, report.frame))

    warnings = export("bundle", dossier, report, path := Path("b.json"))

    assert warnings == ["The bundle holds the brief's goal, scope and notes, as an inference rests on them."]
    assert footnote("check", path).code == 0


def test_a_changed_byte_of_a_source_fails_even_outside_any_quote():
    code, findings = changed(exported("bundle", *checked()), "Notices of the", "Noticez of the")

    assert (code, findings) == (1, [f"The bundle was changed after it was made, in its source {n}" for n in (1, 2)])


@pytest.mark.parametrize("reseal", [False, True])
def test_a_changed_figure_fails_even_with_new_hashes(reseal):
    code, findings = changed(exported("bundle", *checked()), "| 12 euros", "| 13 euros", reseal=reseal)

    assert code == 1
    assert findings[:-1] == ([] if reseal else ["The bundle was changed after it was made, in its report"])
    assert findings[-1].startswith("“13 euros” is unsupported")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_line_endings_and_encodings_are_no_change(encoding):
    path = exported("bundle", *checked(page_title="Färjor"))
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")

    assert footnote("check", path).code == 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:900], "damaged bundle"),
        (lambda text: text.replace('"start": ', '"begin": '), "missing required field `start`"),
        (lambda text: text.replace('"footnote_bundle": 1', '"footnote_bundle": 2'), "Upgrade Footnote"),
        (lambda text: "{}", "no bundle"),
    ],
)
def test_a_damaged_bundle_is_refused_with_the_cause(damage, cause):
    path = exported("bundle", *checked())
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    result = footnote("check", path)

    assert (result.code, cause in result.err) == (2, True)


def test_uncited_sources_deleted_sentences_and_private_notes_stay_behind():
    dossier, report = checked(
        brief=Brief("Ferries", goal="Outbid Heron Ltd"), urls=("file:///a/own.txt", "https://b.example/")
    )
    uncited = replace(dossier.sources[1], number=3, page=replace(dossier.sources[1].page, text="Payroll"))
    dossier = replace(dossier, sources=dossier.sources | {3: uncited}, draft="Doubts")
    Path(report.path).write_text(
        report.markdown.replace("suits a winter commuter", "is the cheapest"), encoding="utf-8"
    )
    warnings = export("bundle", dossier, report, path := Path("b.json"))

    sealed = json.loads(path.read_text(encoding="utf-8"))
    assert [word for word in ("Outbid", "Payroll", "Doubts") if word in json.dumps(sealed)] == []
    assert [each for each in sealed["records"]["grounds"] if "commuter" in each["text"]] == []
    assert warnings[-1] == "The bundle holds the whole text of the sources that you supplied: [1]."
