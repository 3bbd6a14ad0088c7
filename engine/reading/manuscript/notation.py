"""How links, note marks and citations are written while a report from elsewhere is being read."""

import re
from collections.abc import Sequence
from functools import cache
from urllib.parse import quote

from engine.assets import asset_table

# Until the end a citation is written between these, so that no later pattern takes it for one of the report's.
START, END = "\ue0e0", "\ue0e1"
WORDS = "\ue0df"  # Opens the words of a link, which stay in the sentence unless brackets hold nothing else.
CODE_START, CODE_END = "\ue0d0", "\ue0db"  # Around a code span's number, whose digits are the ten characters between.
OUR_MARKS = f"{CODE_START}-{END}"  # As a range of a character class.
CITED = rf"(?:{START}[\d ]+{END})"
CJK_PUNCTUATION = "、。，；：！？（）【】「」『』《》“”"
# In running text: brackets belong to it only in pairs, and the punctuation after it not at all.
BARE_URL = rf"https?://(?:[^\s<>\"`|\[\](){CJK_PUNCTUATION}{OUR_MARKS}]|\([^\s(){OUR_MARKS}]*\))*(?<![.,;:!?'*\\])"
PAGES = r"(?:[,:]\s?(?:pp?\.|pages?|§|sec\.|ch\.)\s?[\d.–-]+)?"


@cache
def pointer() -> str:
    return "(?i:" + "|".join(asset_table("words/references.toml")["pointers"]) + ")"


def cited(numbers: Sequence[int]) -> str:
    return f"{START}{' '.join(map(str, numbers))}{END}"


def linked(text: str, url: str) -> str:
    return f"[{' '.join(text.split())}]({quote(url.strip(), safe=':/?#@!$&*+,;=%~')})"


def raised(text: str) -> str:
    """Only a superscript that could be a citation is written as one."""
    return f"<sup>{text.strip()}</sup>" if re.fullmatch(r"[\[\]\d\s,;–—-]*\d[\[\]\s,]*", text) else ""
