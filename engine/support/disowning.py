"""A statement must keep the words by which a page sets its quote apart."""

import re

from engine.support.verbatim import is_verbatim
from engine.support.words import read
from engine.text.evidence import Evidence
from engine.text.framing import disowned
from engine.text.passages import passages
from engine.text.words import fold, share_of

LABEL = re.compile(r"\(((?:[^()\n]|\([^()\n]*\)){1,120})\) (?=\S)")
POINTS_BACK = re.compile(r"(?:That|This|These|Those|Such|It|But|However|Yet)\b")
MOST_PASSAGES = 20


def dropped_label(statement: str, evidence: Evidence) -> str:
    """The label that the statement leaves out, if any. A quote may also take back one of its own sentences."""
    every = passages(evidence.quote)[:MOST_PASSAGES]
    if not every or (len(every) == 1 and not evidence.disowned) or statement.strip() == evidence.quote.strip():
        return ""
    at = max(range(len(every)), key=lambda n: share_of(statement, every[n].text))
    if not evidence.disowned:
        apart = disowned("", every, at)
        label = apart.label if apart else "".join(taking_back(each.text) for each in every[at + 1 : at + 2])
    elif not (own := LABEL.match(every[at].text)) and is_verbatim(statement, evidence.quote):
        return ""  # The page asserts this sentence, or its label is part of it.
    else:
        found = own or LABEL.search(evidence.quote)
        label = found[1] if found else evidence.quote.partition(":")[0][:60]
    return "" if fold(label) in fold(statement) else label


def taking_back(following: str) -> str:
    """The word by which a sentence takes back the one before: "That was later disproved"."""
    if following.startswith("Or so "):
        return "Or so"
    cues = (cue.text for each in read(following) for cue in each.cued("denial") if cue.key == "untrue")
    return next(cues, "") if POINTS_BACK.match(following) else ""
