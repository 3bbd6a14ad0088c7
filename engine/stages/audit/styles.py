"""The ways in which reports write a citation, as patterns. `rewriting.py` tries them in this order."""

from engine.reading.manuscript.notation import BARE_URL, CODE_END, OUR_MARKS, PAGES

RANGE = r"\d{1,4}(?: ?[-–—~] ?\d{1,4})?"  # 2-4
NUMBERS = rf"{RANGE}(?:\s?[,;，、]\s?{RANGE}){{0,50}}"  # 1, 3-5
TOOL_WORD = r"(?:cite|citation|web|source|src|ref|doc|S|R)s?[:_ -]{0,2}"

# Images, and what Gemini and ChatGPT leave in copied text.
NO_CITATION = r"!\[[^\[\]\n]*\]\([^\n()]*\)|\[cite_start\]|:contentReference\[[^\]\n]*\]\{[^}\n]*\}"
HTML_LINK = r"<a\s[^<>]{0,300}?href=[\"'](?P<url>[^\"'<>]+)[\"'][^<>]*>(?P<text>.{0,600}?)</a>"
DEFINED_LINK = r"\[(?![\d^])([^\[\]]{1,300})\](?:\[([^\[\]\n]{0,80})\])?"  # [words][label] or [label]
WITH_DAGGER = r"【(\d{1,4})(?::\d+)?†[^】\n]*】"  # 【1†L3】
CHAT_TURN = r"\ue200?(?:file)?cite((?:\ue202?turn\d+[a-z]+\d+)+)\ue201?"  # citeturn0search3
FOOTNOTE = r"\[(\^[^\[\]\s]{1,40})\]"  # [^note]
SUPERSCRIPTS = (
    rf"<sup>[\[(\s]*({NUMBERS}(?:\]?[\s,]*\[{NUMBERS})*)[\])\s,]*</sup>",
    r"([⁰¹²³⁴-⁹]+(?:[,˒⁻][⁰¹²³⁴-⁹]+)*)",
    rf"\^({NUMBERS})\^",
)
BRACKETED_RANGE = rf"\\?\[({RANGE})\\?\][-–]\\?\[({RANGE})\\?\]"  # [1]–[3]
WITH_TOOL_WORD = rf"(?i)\[{TOOL_WORD}({NUMBERS}(?:, ?{TOOL_WORD}{NUMBERS})*)\]"  # [web:1], [cite: 1, 2]
BRACKETED = rf"\\?(?:\[\[({NUMBERS})\]\]|[\[【［〔]({NUMBERS}){PAGES}\\?[\]】］〕])"  # [[1]], [3, p. 12], 【1】
ADDRESS = rf"<({BARE_URL}[^\s<>{OUR_MARKS}]*)>|({BARE_URL})"
DOI = rf"\bdoi: ?(10\.\d{{4,9}}/[^\s<>\"{OUR_MARKS}]*[^\s<>\".,;){OUR_MARKS}])"
# These look like figures, so they are citations only in a report that has a list and shows no others.
BARE_NUMBERS = (
    rf" ?\(({NUMBERS})\)",  # (1)
    rf"(?:(?<=[^\W\d][.,;:])|(?<=[)”\"%*{CODE_END}][.,;:])|(?<=[。，]))(\d{{1,3}})(?=\s|$)",  # word.1
)
