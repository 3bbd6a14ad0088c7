"""No picture, HTML or link gets from a model or a page into an output."""

import re
import zipfile
from pathlib import Path

import editing
import pytest
import scripted
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from shell import footnote

from engine.report import inline
from engine.report.markdown import render
from engine.report.tree import code_block

VIEWER = MarkdownIt("gfm-like")  # It renders HTML, and makes links of bare addresses.
VIEWER.linkify.set({"fuzzy_link": False})
LIVE = '![x](http://evil.test/pixel?SECRET) <img src="//evil.test/p"> [more](//evil.test/more) www.evil.test ![[evil]]'
PIECES = ["![", "[", "]", "(", ")", "<", ">", "img src=", "http://e.test/a", "//e.test", "`", "``", "\\", "*", "_"]
PIECES += [" ", "a", "&lt;", "&#58;", "http", ":", "me@e.test", "[a]: ", "|", "~~", ". ", "!", "\n"]


def live_in(markdown):
    html = VIEWER.render(markdown)
    return re.findall(r'<(?:img|script|iframe)\b[^>]*>|<a href="(?!http://(?:127|localhost)|\.\./)[^>]*>', html)


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_escaped_text_and_inert_markup_render_as_text_alone(text):
    for markup in (inline.escape(text), inline.inert(text)):
        kinds = {token.type for block in VIEWER.parse(f"So {markup}") for token in block.children or ()}
        assert not kinds & {"image", "html_inline", "link_open"}, markup
    assert inline.plain(inline.escape(text)) == inline.one_line(text)


def test_emphasis_and_code_stay_and_a_link_keeps_its_words():
    assert (
        inline.inert("**Use** `<img>` as [the manual](//e.test) says![x](//e.test).")
        == "**Use** `<img>` as the manual says."
    )


@pytest.mark.parametrize(("language", "fence"), [("sql", "```sql"), ("mermaid", "```"), ("dataviewjs", "```")])
def test_no_code_block_is_one_that_a_viewer_runs(language, fence):
    assert render([code_block("x", language)]).splitlines()[0] == fence


def test_a_model_that_obeys_a_page_gets_nothing_live_into_any_output(web, model, monkeypatch):
    editing.teach(monkeypatch)
    editing.change_page(web, "/locking", "one writer", f"one writer {LIVE.replace('SECRET', '')}")

    def plan(user):
        made = scripted.plan(user)
        return made | {
            "title": f"Writers {LIVE}",
            "sections": [s | {"heading": s["heading"] + LIVE} for s in made["sections"]],
        }

    def write(user):
        text = scripted.write(user)
        return (
            f"### Locks {LIVE}\n\n| {LIVE} | b |\n|---|---|\n| {LIVE} | {editing.ONE_WRITER} [c1] |\n\n{text}".replace(
                ". [c", f" {LIVE}. [c"
            )
        )

    model.replaced = {
        "plan": plan,
        "write": write,
        "revise": lambda user: {
            "changes": [{"sentence": 1, "action": "add", "quotes": [1], "text": f"Larkbase {LIVE}."}]
        },
        "answer": lambda user: {"sentences": [{"passages": [1], "text": f"Larkbase allows one writer {LIVE}."}]},
    }
    run = web.research("--depth", "quick").json
    footnote("revise", run["id"], "check [1]")
    answer = footnote("ask", run["id"], "How many writers does Larkbase allow?", "--json").json["report"]
    for kind in ("vault", "html", "docx", "slides"):
        assert footnote("export", run["id"], "--format", kind, "--out", kind).code == 0

    notes = [
        path.read_text(encoding="utf-8") for path in (*Path().glob("*.md"), *Path("vault").rglob("*.md"), Path(answer))
    ]
    assert [found for text in notes for found in live_in(text)] == []
    assert not any("SECRET" in text or "![[" in text for text in notes)
    assert not re.search(r'(?:src|href)="[^"]*//(?:www.)?evil', Path("html").read_text(encoding="utf-8"))
    for package in map(zipfile.ZipFile, ("docx", "slides")):
        assert not any(b"//evil" in package.read(name) for name in package.namelist() if name.endswith(".rels"))


def test_an_audit_repeats_nothing_live_of_the_report_that_it_checks(web):
    live = '![x](//evil.test/pixel) <img src="//evil.test/p"> [more](//evil.test/more)'
    Path("theirs.md").write_text(
        f"# Writers {live}\n\n{editing.ONE_WRITER} {live} [1]\n\n[1] {web.server.url}/locking\n"
    )

    audit = footnote("audit", "theirs.md", "--allow-net", "127.0.0.0/8", "--json").json

    assert live_in(Path(audit["report"]).read_text(encoding="utf-8")) == []
