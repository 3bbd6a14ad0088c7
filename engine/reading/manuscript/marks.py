"""Writes links and note marks as Markdown."""

import re
from urllib.parse import quote


def linked(text: str, url: str) -> str:
    return f"[{' '.join(text.split())}]({quote(url.strip(), safe=':/?#@!$&*+,;=%~')})"


def raised(text: str) -> str:
    """Only a superscript that could be a citation is written as one."""
    return f"<sup>{text.strip()}</sup>" if re.fullmatch(r"[\[\]\d\s,;–—-]*\d[\[\]\s,]*", text) else ""
