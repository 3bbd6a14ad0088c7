"""Spells out a page's formulas, in whichever way they are typeset."""

import re

from lxml.html import HtmlElement

from engine.reading.formulas import FORMULA, from_mathml
from engine.reading.html.tree import find, spell, text_of
from engine.reading.tex import from_tex

TYPESETTER = re.compile("mathjax|katex", re.IGNORECASE)
IN_SOURCE = re.compile(r"\\\(((?:[^\\]|\\[^()])++)\\\)|\\\[((?:[^\\]|\\[^\[\]])++)\\\]|\$\$([^$]++)\$\$")
FORMULA_PICTURE = re.compile(r"\b(?:math|tex|latex|formula|equation)\b", re.IGNORECASE)
# What is drawn for the eye, beside the MathML that says the same.
TYPESET = "ancestor::*[self::mjx-container or @class='katex' or contains(@class, 'mwe-math-element')][1]"


def spell_formulas(root: HtmlElement) -> None:
    scripts = list(root.iter("script"))
    for script in scripts:
        if (kind := script.get("type", "")).startswith("math/tex"):
            for drawing in script.itersiblings(preceding=True):
                if not drawing.get("class", "").startswith("MathJax") or (drawing.tail or "").strip():
                    break
                spell(drawing, "")
            spell(script, from_tex(script.text or ""))
            script.tag = "div" if "display" in kind else "span"
    for math in list(root.iter("math", "mml:math", "m:math")):
        source = math.get("alttext") or "".join(map(text_of, find(math, ".//annotation")[:1]))
        text = from_mathml(math)
        spell((find(math, TYPESET) or [math])[0], from_tex(source) if source and FORMULA in (text or FORMULA) else text)
    for drawing in list(root.iter("mjx-container")):
        spell(drawing, FORMULA)
    for image in list(root.iter("img")):
        if FORMULA_PICTURE.search(image.get("class", "")):
            spell(image, from_tex(image.get("alt", "")) or FORMULA)
    if any(TYPESETTER.search(script.get("src") or (script.text or "")[:300]) for script in scripts):
        spell_sources(root)


def spell_sources(root: HtmlElement) -> None:
    """Formulas that a script would typeset."""
    marked = r"//text()[contains(., '\(') or contains(., '\[') or contains(., '$$')]"
    for text in root.xpath(f"{marked}[not(ancestor::pre or ancestor::code or ancestor::script)]"):
        plain = IN_SOURCE.sub(lambda found: from_tex(found[1] or found[2] or found[3]), text)
        setattr(text.getparent(), "tail" if text.is_tail else "text", plain)
