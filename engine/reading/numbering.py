"""The labels of a numbered list's items, such as "(a)" and "iv.", by which a text refers to them."""

from engine.reading import layout

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
ROMAN |= {"iv": 4, "i": 1}


def list_label(first: str, number: int) -> str:
    """`first` is the label of a first item: 1, a, A, i or I, with its brackets or full stop."""
    style, label = first.strip("()."), ""
    if style in ("a", "A"):
        label = chr(ord("a") + (number - 1) % 26) * min((number + 25) // 26, 9)
    elif style in ("i", "I"):
        rest = number % 10_000
        for letters, value in ROMAN.items():
            label, rest = label + letters * (rest // value), rest % value
    return first.replace(style, (label.upper() if style.isupper() else label) or str(number))


def numbered_item(text: str, depth: int, first: str, number: int) -> str:
    if first == "1." and number >= 0:
        return layout.item(text, depth, number)
    return layout.tidy(text) and layout.item(f"{list_label(first, number)} {text}", depth)
