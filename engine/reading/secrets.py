"""Tells a store of keys, tokens or passwords from a document, by its name and by its content."""

import re
from functools import cache

from engine.assets import asset_table

CHARS_A_SECRET = 2_000  # A file with a password in every stretch of this length lists them, and gives no example.
LONGEST_SETTINGS = 100_000
SETTINGS_FILE = re.compile(r"(?i).*\.(ya?ml|json|toml|ini|cfg|conf|config|cnf|properties|xml|sh|ps1|tf)")


@cache
def pattern(name: str) -> re.Pattern[str]:
    table = asset_table("words/reading/secrets.toml")
    label = table["label"]
    return re.compile(
        {
            "names": "(?i)" + "|".join(table["names"]),
            "placeholder": "(?i)" + table["placeholder"],
            "label": rf"{label}(?=[\"'*]{{0,2}} ?[:=：>])",
            "column": rf"\|[^|\n]{{0,20}}{label}s? *(?=\|)",
        }[name]
    )


@cache
def forms() -> list[re.Pattern[str]]:
    """Apart, since a pattern that starts with fixed letters is found many times faster."""
    return [re.compile(form) for form in asset_table("words/reading/secrets.toml")["forms"]]


VALUE = re.compile(r"""["'*]{0,2} ?[:=：>]+\**[ \t]*(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|([^\s"'<]{4,200}))""")
PROSE = re.compile(r"[^\W\d_]+(?:,? [^\W\d]|\.(?:\s|$))")  # As in "Password: must be changed".
LOGIN = re.compile(r"://[^\s:/@]{0,64}:([^\s@/]{4,200})@")


def is_secret_name(name: str) -> bool:
    return bool(pattern("names").fullmatch(name))


def holds_secret(text: str, name: str) -> bool:
    """A key or token anywhere is enough. A password counts where it is set, and not where a manual shows how."""
    if any(form.search(text) for form in forms()):
        return True
    lowered = text.lower() if len(text.lower()) == len(text) else text
    values = [match[1] for match in LOGIN.finditer(text)]
    for label in pattern("label").finditer(lowered):
        if (value := VALUE.match(text, label.end())) and not PROSE.match(
            text, value.start(3) if value[3] else len(text)
        ):
            values.append(value[1] or value[2] or value[3])
    values = [value for value in values if not pattern("placeholder").fullmatch(value)]
    is_store = len(text) <= (LONGEST_SETTINGS if SETTINGS_FILE.fullmatch(name) else CHARS_A_SECRET * len(values))
    return bool(values and is_store) or any(map(looks_random, values)) or has_password_column(lowered)


def looks_random(value: str) -> bool:
    """Whether it is long, and keeps changing between letters, capitals and digits."""
    changes = len(re.findall(r"[a-z]+|[A-Z]+|\d+", value))
    return len(value) >= 16 and changes >= len(value) / 3 and bool(re.fullmatch(r"(?=.*\d)[\w+/=.!#$%&*@^~-]+", value))


def has_password_column(lowered: str) -> bool:
    """Whether a table has a header such as "Password" over single words, as a password manager exports it."""
    for head in re.finditer(r"(?m)^(\|.*)\n\| ---.*\n((?:\|.*\n?){1,20})", lowered):
        for column in pattern("column").finditer(head[1]):
            place = head[1].count("|", 0, column.start()) + 1
            cells = [cell.strip() for row in head[2].splitlines() for cell in row.split("|")[place : place + 1]]
            secrets = [
                cell for cell in cells if re.fullmatch(r"\S{6,}", cell) and not pattern("placeholder").fullmatch(cell)
            ]
            if any(not cell.isalpha() for cell in secrets) and 2 * len(secrets) >= len(list(filter(None, cells))):
                return True
    return False
