"""Formulas as one line of plain text, such as `√(a^2+b^2)` or `(a+b)/2`, and the marks for what cannot be read."""

import re
from typing import Any

FORMULA, PICTURE, OBJECT = "[formula]", "[picture]", "[object]"
ONE_TERM = re.compile(r"[-−+]?(?:\d+(?:[.,]\d+)*|[^\W\d_]+|\W)|\([^()]*\)")
UNSEEN_OPERATORS = re.compile("[\u2061-\u2064]")
NOT_DRAWN = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")


def picture(description: str) -> str:
    """The mark for a picture. A file's name describes nothing."""
    words = " ".join(description.split())
    return f"[picture: {words[:200]}]" if words and not re.search(r"\.\w{3,4}$", words) else PICTURE


def term(text: str) -> str:
    text = text.strip()
    return text if ONE_TERM.fullmatch(text) else f"({text})"


def fraction(above: str, below: str) -> str:
    return f"({term(above)}/{term(below)})"


def root(content: str, degree: str = "") -> str:
    sign = {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree.strip())
    return f"{sign}{term(content)} " if sign else f"{term(content)}^(1/{term(degree)})"


def script(sign: str, text: str) -> str:
    """An exponent (`^`) or an index (`_`). The space after it keeps the next factor out of it."""
    if sign == "^" and text.strip() in ("∘", "°", "′", "″"):
        return text.strip().replace("∘", "°")
    return f"{sign}{term(text)} " if text.strip() else ""


def whole_formula(text: str) -> str:
    text = re.sub(r" (?=[-+−=/^_),.;])", "", " ".join(UNSEEN_OPERATORS.sub("", text).split()).replace(" = ", "="))
    text = re.sub(r"(?<=\d)\((\d+/\d+)\)", r" \1", text)  # A mixed number.
    return text[1:-1] if "/" in text and re.fullmatch(r"\((?:[^()]|\([^()]*\))*+\)", text) else text


def from_mathml(math: Any) -> str:
    """Takes an lxml element, with or without a namespace."""
    return whole_formula(drawn(math))


def drawn(node: Any) -> str:
    tag = str(node.tag).rpartition("}")[2].rpartition(":")[2]
    if tag in NOT_DRAWN:
        return ""
    parts = [drawn(child) for child in node if isinstance(child.tag, str)]
    match tag, parts:
        case "msqrt", _:
            return root("".join(parts))
        case "mroot", [content, degree]:
            return root(content, degree)
        case "mfrac", [above, below]:
            has_bar = not re.fullmatch(r"0(?:\.0+)?[a-z]*", node.get("linethickness", ""))
            return fraction(above, below) if has_bar else f"{above} choose {below}"
        case "msup" | "mover", [base, above]:
            return term(base) + script("^", above)
        case "msub" | "munder", [base, below]:
            return base.strip() + script("_", below)
        case "msubsup" | "munderover" | "mmultiscripts", [base, below, above]:
            return base.strip() + script("_", below) + script("^", above)
        case "mfenced", _:
            return f"{node.get('open', '(')}{node.get('separators', ',')[:1].join(parts)}{node.get('close', ')')}"
        case "menclose", _ if "strike" in node.get("notation", ""):
            return ""
        case "mtable" | "mtr" | "mlabeledtr", _:
            return ("; " if tag == "mtable" else " ").join(parts)
        case "mspace", _:
            return " "
        case "mi" | "mn" | "mo" | "mtext" | "ms", []:
            text = str(node.text or "")
            return f" {text} " if tag == "mtext" or (len(text.strip()) > 1 and text.strip().isalpha()) else text.strip()
        case "math" | "semantics" | "mrow" | "mstyle" | "mpadded" | "mtd" | "menclose" | "maction" | "merror", _:
            return str(node.text or "").strip() + "".join(parts)
    # Markup that names an operation, as <plus/> does, has no text to give.
    return FORMULA
