"""A stretch of TeX, in text or in a formula, as plain text. A command that is not known stays, as its own mark."""

import re
from functools import lru_cache, partial
from typing import Any

from engine.assets import asset_table
from engine.reading import formulas, layout

TOKEN = re.compile(r"\\(?:[A-Za-z]+\*?|.)?|\$\$?|[{}^_]|[^\\{}^_$]+", re.DOTALL)
OPTION = re.compile(r"\s*\[([^\[\]]{0,200})\]")
VERBATIM = re.compile(r"\{([^{}]{0,2000})\}|([^\w\s])(.{0,2000}?)\2")
SPACES = re.compile(r"\s*")
FORMULA_ENDS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
TYPED = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
SIGNS = {"textless": "<", "textgreater": ">", "textbar": "|"}  # That pylatexenc lacks.
DEEPEST = 50


def from_tex(source: str) -> str:
    """A formula's source, without its dollar signs."""
    return formulas.whole_formula(TexScanner(source).until("", math=True))


def tex_text(source: str) -> str:
    # A citation that is left out leaves its space before the full stop.
    return re.sub(r"(?<! ) +(?=[.,;](?:\s|$))", "", TexScanner(source).until("", math=False))


@lru_cache(maxsize=1)
def roles() -> dict[str, str]:
    return {name: role for role, names in asset_table("words/reading/tex.toml").items() for name in names.split()}


@lru_cache(maxsize=1)
def symbol_table() -> Any:
    from pylatexenc import latex2text, latexwalker  # type: ignore[import-untyped]

    return partial(latex2text.LatexNodes2Text().latex_to_text, latex_context=latexwalker.get_default_latex_context_db())


@lru_cache(maxsize=4096)
def symbol(command: str) -> str:
    """Empty if the command draws nothing that is known."""
    try:
        return str(symbol_table()(command))
    except (TypeError, IndexError, AttributeError, KeyError, ValueError):  # It takes arguments, so it is no symbol.
        return ""


class TexScanner:
    def __init__(self, source: str) -> None:
        self.source, self.at, self.depth = source, 0, 0

    def until(self, end: str, *, math: bool) -> str:
        pieces = []
        while token := TOKEN.match(self.source, self.at):
            self.at = token.end()
            if end and token[0].startswith(end):
                self.at = token.start() + len(end)
                break
            pieces.append(self.spelled(token[0], math))
        return "".join(pieces)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self.at = found.end()
        return found

    def argument(self, math: bool) -> str:
        self.take(SPACES)
        if self.source.startswith(("\\", "{"), self.at) and (token := self.take(TOKEN)):
            return self.spelled(token[0], math)
        self.at += 1
        return self.source[self.at - 1 : self.at]

    def spelled(self, token: str, math: bool) -> str:
        if token[0] not in "\\{}^_$":
            return re.sub("[&~]", " ", token) if math else re.sub("---?|``|''|~", lambda each: TYPED[each[0]], token)
        if self.depth > DEEPEST:
            self.at = len(self.source)
            return formulas.FORMULA
        self.depth += 1
        if token == "{":
            text = self.until("}", math=math)
        elif token in FORMULA_ENDS:
            text = formulas.whole_formula(self.until(FORMULA_ENDS[token], math=True))
        elif token in "^_":
            text = formulas.script(token, self.argument(math)) if math else token
        else:
            text = self.command(token[1:].removesuffix("*"), math)
        self.depth -= 1
        return text

    def command(self, name: str, math: bool) -> str:
        role = roles().get(name, "")
        option = self.take(OPTION) if role not in ("", "layout", "space") or name == "\\" else None
        match role:
            case "fraction":
                return formulas.fraction(self.argument(True), self.argument(True))
            case "binomial":
                return f"({self.argument(True)} choose {self.argument(True)})"
            case "root":
                return formulas.root(self.argument(True), option[1] if option else "")
            case "style":
                return self.argument(math)
            case "words":
                return self.argument(False)
            case "raised":
                return layout.raised("x", self.argument(math))
            case "aside":
                return f" ({self.argument(False).strip()})"
            case "quantity":
                return f"{self.argument(True)} {self.argument(True)}"
            case "accent":
                base = self.argument(math)
                return symbol(f"\\{name}{{{base}}}") if len(base) == 1 and base.isalpha() else f"\\{name}({base})"
            case "verbatim":
                return (found[1] or found[3] or "") if (found := self.take(VERBATIM)) else ""
            case "reference":
                return f"[{found[1]}]" if (found := self.take(VERBATIM)) else ""
            case "unprinted" | "picture" | "unprinted_pair":
                self.take(OPTION)
                for _ in range(1 + (role == "unprinted_pair")):
                    self.argument(math)
                return formulas.PICTURE if role == "picture" else ""
            case "layout":
                return ""
            case "space":
                return "; " if math and name == "\\" else " "
            case "function":
                return f" {name} "
        return self.other_command(name, math)

    def other_command(self, name: str, math: bool) -> str:
        if not name.isalpha():
            return name.strip() or " " * len(name)  # An escaped sign, such as \%.
        if known := SIGNS.get(name) or symbol(f"\\{name}"):
            return known
        if not self.source.startswith("{", self.at) or self.source.startswith("{}", self.at):
            return f"\\{name} " if math else f"\\{name}"
        return f"\\{name}({self.argument(math)})"
