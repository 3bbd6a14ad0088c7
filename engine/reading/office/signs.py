"""What anydoc would lose of a text's look, written into the text before it converts a file and read back after.

It keeps neither exponents nor the Symbol font: 2^64 would become 264, and 50 µg would become 50 mg.
"""

import re
from collections.abc import Iterator

RAISED, LOWERED, END, TITLE, NEW_PAGE = "\ue100", "\ue101", "\ue102", "\ue103", "\ue104"
SHIFTED = re.compile(f"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{END}]*){END}?")
ESCAPEMENTS = {1: 1, 2: -1}  # Raised and lowered, as the fonts of binary workbooks number them.
SHIFTS = {"superscript": 1, "subscript": -1}
UNKNOWN_SIGN = "[symbol]"
# Adobe's Symbol encoding, from 0x20 and from 0xA1.
SYMBOL_FONT = dict(
    enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x20)
) | dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA1))
DINGBATS = {0x6F: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓", 0xA7: "▪", 0xE0: "→"}
FONT_AREA = re.compile("[\uf020-\uf0ff]")  # Where Office keeps the characters of such fonts.


def is_sign_font(font: str) -> bool:
    return bool(re.fullmatch(r"symbol(?: ?mt)?|w(?:ing|eb)dings ?\d?", font.strip("' ").lower()))


def in_font(text: str, font: str) -> str:
    """What the text shows when it is set in a font of signs."""
    if not is_sign_font(font):
        return text
    name = font.strip("' ").lower()
    signs = SYMBOL_FONT if name.startswith("symbol") else DINGBATS if name == "wingdings" else {}
    return "".join(
        signs.get(ord(each) & 0xFF, UNKNOWN_SIGN) if " " < each <= "\xff" or FONT_AREA.match(each) else each
        for each in text
    )


def shifted(text: str, shift: int) -> str:
    return f"{RAISED if shift > 0 else LOWERED}{text}{END}" if shift and text else text


def runs_in(text: str) -> Iterator[tuple[str, int]]:
    """The text's runs, as `layout.styled` takes them."""
    plain, *rest = SHIFTED.split(FONT_AREA.sub(lambda sign: in_font(sign[0], "Symbol"), text))
    yield plain, 0
    for sign, inner, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield inner, 1 if sign == RAISED else -1
        if after:
            yield after, 0
