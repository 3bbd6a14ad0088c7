import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell import footnote

from engine.assets import asset_text
from engine.playbooks.reading import BadPlaybook, read_playbook

BUILT_IN = ["ach", "analogical-foresight", "look-back", "pro-forma"]
SOUND = """---
name: mine
description: Für kilns.
steps:
  - name: first
    sees: [brief, claims]
    gives:
      risks: [text]
sections:
  - heading: Risks
    shows: first.risks
---
A method.

## first
List the risks.
"""


@pytest.fixture
def folder(home):
    (home / "playbooks").mkdir(parents=True)
    return home / "playbooks"


def test_the_built_in_playbooks_are_listed_with_name_and_description():
    listed = footnote("playbooks", "--json").json

    assert [each["name"] for each in listed] == BUILT_IN
    assert {tuple(each) for each in listed} == {("name", "description")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_users_file_is_read_as_editors_save_it(folder, encoding, newline):
    (folder / "Mine.MD").write_text("\n" + SOUND, encoding=encoding, newline=newline)

    assert {"name": "mine", "description": "Für kilns."} in footnote("playbooks", "--json").json


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("---\nname", "name", 1, "it must open with front matter"),
        ("description: Für kilns.\n", "", 1, "'description' is missing"),
        ("Für kilns.", "Kilns: all", 3, "its YAML cannot be read"),
        ("name: mine", "name: ../mine", 2, "'name' takes letters, digits and hyphens"),
        ("    sees:", "    seen:", 6, "there is no key 'seen'"),
        ("brief, claims", "brief, claim", 6, "'claim' is neither an earlier step nor one of"),
        ("[text]", "[number]", 8, "a type is one of text,"),
        ("first.risks", "first.risk", 11, "'first' has no 'risk'; it has risks"),
        ("heading: Risks", "heading: Gaps", 10, "the report already has a section 'Gaps'"),
        ("## first", "## frist", 5, "it has no instructions; write them under '## first'"),
        ("gives:\n      risks: [text]", "checker: oracle", 7, "there is no checker 'oracle'"),
        ("gives:\n      risks: [text]", "checker: matrix", 6, "the checker 'matrix' needs a step that sees"),
        ("first.risks", "first.risks\n    draws_on: first", 12, "only a section with 'write' draws on anything"),
        ("[text]", "&a [*a]", 8, "aliases are not read"),
        ("sections:", "then: {playbook: gone}\nsections:", 9, "there is no playbook 'gone'"),
        (
            "sections:",
            "review:\n  - {name: method, sees: [notes, first], objects_to: first}\nsections:",
            10,
            "a verifier never sees the researchers' notes",
        ),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_stops_no_other(folder, old, new, line, message):
    (folder / "mine.md").write_text(SOUND.replace(old, new) + "\n## method\nObject.\n", encoding="utf-8")

    result = footnote("playbooks", "--json")

    assert (result.code, [each["name"] for each in result.json]) == (0, BUILT_IN)
    assert result.err.startswith(f"{folder / 'mine.md'}:{line}: {message}")


def test_no_instruction_is_lost_under_a_repeated_heading():
    assert read_playbook(SOUND + "\n## First ##\nRank them.").instructions == {"first": "List the risks.\nRank them."}


def test_a_users_file_can_take_the_place_of_a_built_in_one(folder):
    (folder / "x.md").write_text(SOUND.replace("mine", "ach"), encoding="utf-8")

    assert footnote("playbooks", "--json").json[0] == {"name": "ach", "description": "Für kilns."}


@pytest.mark.parametrize(
    ("name", "why"), [("ach", "needs a model"), ("acch", "There is no playbook 'acch'"), ("mine", "mine.md:1: ")]
)
def test_a_playbook_that_cannot_be_followed_is_refused_at_the_start(web, folder, name, why):
    (folder / "mine.md").write_bytes(b"")

    result = web.research("--playbook", name)

    assert (result.code, why in result.err, web.server.requests) == (2, True, [])


JUNK = ["", "[]", "{}", "[[a]]", "{a: b}", "? [a]", "report", "-1", "'", "!!python/object:os.system x", "a.b.c", "\x07"]


@given(st.sampled_from(BUILT_IN), st.integers(1, 45), st.sampled_from(JUNK), st.booleans())
def test_a_damaged_file_is_read_or_has_its_line_named(name, at, junk, keeps_key):
    lines = asset_text(f"playbooks/{name}.md").splitlines()
    lines[at] = f"{lines[at].partition(':')[0]}: {junk}" if keeps_key else junk

    try:
        assert read_playbook("\n".join(lines)).steps
    except BadPlaybook as fault:
        assert 1 <= fault.line <= len(lines)
