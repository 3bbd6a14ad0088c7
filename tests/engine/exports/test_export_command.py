from pathlib import Path

from shell import footnote

from engine.exports.formats import FORMATS


def export_all():
    return {kind: footnote("export", "last", "--format", kind).code for kind in FORMATS}


def test_a_run_is_exported_as_its_file_is_named_and_an_answer_in_every_format(web):
    run = web.research("--depth", "quick").json["id"]
    Path("notes/.obsidian").mkdir(parents=True)
    first, again, forced = (footnote("export", "last", "--out", "a.html", f) for f in ("--json", "--json", "--force"))
    unnamed = footnote("export", "last", "--out", "a.xlsx")
    into_vault = footnote("export", "last", "--format", "vault", "--out", "notes")

    assert first.json == {"id": run, "format": "html", "path": str(Path("a.html").resolve()), "warnings": []}
    assert (again.code, forced.code, Path("a.html").read_bytes()[:15]) == (2, 0, b"<!doctype html>")
    assert (unnamed.code, "Add --format" in unnamed.err, Path("a.xlsx").exists()) == (2, True, False)
    [folder] = Path("notes").glob("research-*")
    assert (into_vault.out.strip(), (folder / "sources").is_dir()) == (str(folder), True)

    footnote("ask", "last", "When does a Larkbase writer give up?", "--json")

    assert export_all() == dict.fromkeys(FORMATS, 0)
    assert footnote("check", *Path().glob("*.bundle.json")).code == 0


def test_an_audit_exports_in_every_format_and_its_bundle_keeps_its_verdicts(web):
    Path("theirs.md").write_text(
        "Larkbase allows only one writer at a time for each database file [1]. "
        "A Larkbase writer gives up after a busy timeout of "
        f"9000 milliseconds [1]. It is free [2].\n\n[1] {web.server.url}/locking\n\n[2] {web.server.url}/gone\n"
    )
    footnote("audit", "theirs.md", "--json", "--allow-net", "127.0.0.0/8")

    assert export_all() == dict.fromkeys(FORMATS, 0)
    checked = footnote("check", "audit.bundle.json", "--json")
    assert [each["verdict"] for each in checked.json["statements"]] == ["supported", "unsupported", "unreachable"]
    assert "1 of 3 statements passed" in Path("audit.html").read_text(encoding="utf-8")
