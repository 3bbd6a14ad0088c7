import shutil

from engine.reading import version


def test_the_version_follows_the_readers_code_and_its_libraries(tmp_path, monkeypatch):
    code = shutil.copytree(version.CODE, tmp_path / "reading", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(version, "CODE", code)
    measure = version.reader_version.__wrapped__
    first = measure()

    (code / "web" / "guard.py").write_text("# Fetching has no part in reading a file.")
    assert measure() == first
    (code / "layout.py").write_text("# Another layout.")
    second = measure()
    monkeypatch.setattr(version.metadata, "version", lambda library: "99")
    assert len({first, second, measure()}) == 3
