"""Collections, through their commands."""

import contracts
import pytest
from shell import footnote

from engine.search.providers import folder

DEPOSIT = "How big is the deposit?"


@pytest.fixture
def leases(tmp_path):
    return contracts.write_leases(tmp_path / "leases")


def test_it_follows_the_disk_lists_what_it_cannot_read_and_reads_no_file_twice(leases, monkeypatch):
    (leases / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    added = footnote("collection", "add", "contracts", leases, "--json").json
    assert (added["documents"], [each["title"] for each in added["unread"]]) == (3, ["broken.pdf"])
    read, real = [], folder.bytes_of
    monkeypatch.setattr(folder, "bytes_of", lambda path, limits: read.append(path.name) or real(path, limits))

    (leases / "dogwood.md").write_text(contracts.LATER, encoding="utf-8")
    answer = footnote("ask", "Contracts", DEPOSIT, "--json").json
    assert ("4,200 euros" in answer["answer"], answer["collection"], read) == (True, "contracts", ["dogwood.md"])
    assert "Only the documents of the collection contracts" in footnote("show", "last").out
    assert (footnote("check", answer["report"]).code, footnote("refresh", "last").code) == (0, 0)
    assert [footnote("export", "last", "--format", kind).code for kind in ("html", "bundle")] == [0, 0]

    (leases / "dogwood.md").unlink()
    assert "4,200" not in footnote("ask", "last", DEPOSIT, "--json").json["answer"]
    assert footnote("collection", "list", "--json").json[0]["questions"] == 2


def test_its_name_stands_for_a_source_unless_a_path_has_that_name(leases, tmp_path, web):
    page = next(url for url in web.pages if url.endswith("/locking"))
    footnote("collection", "add", "contracts", leases, page, "--allow-net", "127.0.0.0/8")
    web.server.requests.clear()

    assert "5000" in footnote("find", "busy timeout", "--run", "contracts", "--limit", 1).out
    assert ("30 days" in footnote("find", "notice", "--source", "contracts").out, web.server.requests) == (True, [])
    flags = ["--source", "contracts", "--search", "none", "--yes", "--depth", "quick", "--allow-net", "127.0.0.0/8"]
    assert footnote("estimate", "Who pays for repairs?", *flags[:4]).code == 0
    assert "repairs inside the unit" in footnote("research", "Who pays for repairs?", *flags).out

    (tmp_path / "contracts").write_text("The notice is a poster.", encoding="utf-8")
    assert "30 days" not in footnote("find", "notice", "--source", "contracts").out


def test_removing_it_removes_its_text_from_every_byte(leases, home, model, monkeypatch):
    def holds(words):
        return any(words.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())

    contracts.teach(monkeypatch)
    (later := leases.parent / "dogwood.md").write_text(contracts.LATER, encoding="utf-8")
    footnote("collection", "add", "contracts", leases, later)
    footnote("grid", "contracts", "--column", contracts.NOTICE)
    assert holds("4,200")

    footnote("collection", "remove", "contracts", later)
    assert (holds("4,200"), holds("small dog")) == (False, True)

    footnote("ask", "contracts", "May I keep a cat?")
    footnote("collection", "remove", "contracts")
    assert [holds(words) for words in ("small dog", "three months", "quarterli")] == [False] * 3
    assert (footnote("runs", "--json").json, len(list(leases.iterdir()))) == ([], 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "last", "."], "stands for a run"),
        (["add", "a/b", "."], "cannot name a collection"),
        (["add", "contracts", "nowhere"], "no file or folder"),
        (["show", "contracts"], "no collection 'contracts'"),
    ],
)
def test_bad_input_is_refused_and_makes_nothing(arguments, cause):
    result = footnote("collection", *arguments)

    assert (result.code, cause in result.err, footnote("collection", "list", "--json").json) == (2, True, [])
