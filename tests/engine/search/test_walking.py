"""What a folder's index leaves out, and what the report says of it."""

import shutil
from pathlib import Path

import pytest
from documents import pdf
from PIL import Image
from shell import footnote
from web import LARKBASE

from engine.retrieval import narrowing
from engine.search.walking import illustrations, walk
from store.records.options import Limits

QUESTION = "How does Larkbase handle concurrent writers?"
KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQMARKER\n"
SECRETS = {
    "production.env": "LARKBASE_WRITERS=MARKER",
    "secrets.yaml": "larkbase_writers: MARKER",
    "deploy/notes.txt": f"Larkbase concurrent writers\n\n{KEY}",
    "deploy/settings.yaml": "larkbase:\n  writers: 4\n  db_password: MARKERhunter2\n",
    "connect.md": "Larkbase writers connect to postgres://app:MARKER77@db.internal/lark.",
    "export.csv": "name,url,username,password\nLarkbase writers,https://a.example,mara,MARKER-9\n",
    "handbook.md": "Larkbase has concurrent writers.\n\n" * 100 + "Use gh" + "p_MARKER" + "a1B2" * 8,
    "build/writers.md": "Larkbase concurrent writers MARKER.",
    "drafts/writers.tmp.md": "Larkbase concurrent writers MARKER.",
}


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for number, (title, text) in enumerate(LARKBASE.values()):
        (folder / f"{number}.md").write_text(f"# {title}\n\n{text}")
    return folder


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def research(*sources):
    flags = [flag for source in sources for flag in ("--source", source)]
    run = footnote("research", QUESTION, *flags, "--search", "none", "--json").json
    return Path(run["report"]).read_text(encoding="utf-8")


def evidence():
    footnote("export", "last", "--format", "evidence", "--out", "evidence.json", "--force")
    return Path("evidence.json").read_text(encoding="utf-8")


def coverage(report):
    return int(report.partition("Coverage: ")[2].partition("%")[0])


def test_secrets_and_what_git_ignores_reach_no_model_and_no_export_and_are_listed(notes, model):
    write(notes, SECRETS | {".gitignore": "build/\n", "drafts/.gitignore": "*.tmp.md\n"})

    gaps = research(notes).partition("## Gaps")[2].replace("\\", "/")

    assert "MARKER" not in evidence() + str(model.asked)
    assert [name for name in SECRETS if name.replace("build/writers.md", "build") not in gaps] == []


def test_the_rules_of_the_repository_above_apply_and_a_file_that_is_named_is_read(notes, tmp_path):
    (tmp_path / ".git").mkdir()
    write(tmp_path, {".gitignore": "*.log\n!keep.log\n"})
    write(notes, {"a.log": "Larkbase concurrent writers IGNORED.", "keep.log": "Larkbase concurrent writers are KEPT."})
    write(notes, {"production.env": "Larkbase concurrent writers are NAMED."})

    research(notes, notes / "production.env")

    assert [word in evidence() for word in ("IGNORED", "KEPT", "NAMED")] == [False, True, True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("secrets.html", "<html><body><p>Larkbase concurrent writers keep secrets well.</p></body></html>"),
        ("trade-secrets.md", "Larkbase concurrent writers sign a form. Password: must be changed each month."),
        ("sample.yaml", "note: Larkbase concurrent writers\npassword: <your password>\ntoken: ${TOKEN}\n"),
        ("manual.md", "Larkbase concurrent writers log in.\n\n" * 90 + "```\nconnect password=mypass\n```\n"),
    ],
)
def test_a_document_about_secrets_is_read(tmp_path, name, text):
    write(tmp_path, {f"docs/{name}": text})

    assert name in research(tmp_path / "docs").partition("## Sources")[2]


def test_footnotes_own_outputs_are_no_evidence_in_any_format_under_any_name(notes, tmp_path):
    research(notes)
    footnote("revise", "last", "check [1]")
    (made := tmp_path / "made").mkdir()
    for kind in ("markdown", "evidence", "html", "pdf", "docx", "slides", "vault", "bundle", "bibtex", "csv"):
        assert footnote("export", "last", "--format", kind, "--out", made / kind).code == 0
    shutil.copy(footnote("ask", "last", "What is the busy timeout?", "--json").json["report"], made)
    edited = next(tmp_path.glob("*-rev.md")).read_text(encoding="utf-8").partition("## Sources")[0]
    (made / "edited").write_text(edited, encoding="utf-16")
    outputs = [path for path in made.rglob("*") if path.is_file()]
    for number, path in enumerate(outputs):
        shutil.copy(path, notes / f"file{number}")

    said = footnote("research", QUESTION, "--source", notes, "--search", "none").err

    assert said.count("a Footnote report is not evidence") == len(outputs) > 12
    assert "notes/file" not in evidence()


def part_scanned():
    picture = """#image(bytes((0, 90, 180, 255)), format: (encoding: "luma8", width: 2, height: 2), width: 100%)"""
    return pdf(f"{LARKBASE['/locking'][1]}\n#pagebreak()\n{picture}")


@pytest.mark.parametrize("whole_folder", [True, False])
@pytest.mark.parametrize(
    ("name", "content", "said"),
    [("photo.png", lambda: b"\x89PNG....", "an image, not a document"), ("lease.pdf", part_scanned, "scan")],
)
def test_what_was_not_read_is_in_gaps_and_lowers_coverage(notes, whole_folder, name, content, said):
    def report():
        return research(*([notes] if whole_folder else sorted(notes.iterdir())))

    whole = report()
    (notes / name).write_bytes(content())
    lacking = report()

    assert said in lacking.partition("## Gaps")[2].partition("## Conclusion")[0]
    assert coverage(lacking) < coverage(whole)


def test_the_rest_of_a_cut_text_is_in_gaps_and_lowers_coverage(notes, monkeypatch):
    monkeypatch.setattr(narrowing, "LONGEST", 50_000)
    monkeypatch.setattr(narrowing, "KEPT", 20_000)
    (notes / "log.csv").write_text(
        "writer,note\n" + "".join(f"{n},Larkbase concurrent writers\n" for n in range(3_000))
    )

    report = research(notes / "log.csv")

    assert "is too long to read whole, so 8" in report
    assert coverage(report) < 25


@pytest.mark.parametrize(("icons", "kept"), [(3, 4), (21, 1)])
def test_many_small_pictures_are_left_out_and_a_scanned_page_is_not(tmp_path, icons, kept):
    Image.new("L", (850, 1100)).save(tmp_path / "scan.png")
    for n in range(icons):
        Image.new("L", (300, 200)).save(tmp_path / f"icon{n}.gif")

    small = illustrations(walk(tmp_path, Limits()).stamps, earlier=0)

    assert len(small) == icons + 1 - kept
    assert str(tmp_path / "scan.png") not in small
