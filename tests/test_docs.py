import re
from pathlib import Path

import command_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_up_to_date():
    assert command_reference.PAGE.read_text(encoding="utf-8") == command_reference.page()


def test_every_local_link_leads_to_a_file_and_every_page_is_listed():
    def links(page):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        return {(page.parent / target).resolve() for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose)}

    assert [target for page in PAGES for target in links(page) if not target.exists()] == []
    assert [page.name for page in PAGES[1:] if page.resolve() not in links(PAGES[0])] == []
