"""Rewrites the citations of a report, whatever their style, as Footnote's own `[N]`. Lines stay where they are."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from engine.reading import layout
from engine.report.inline import markdown_parser
from engine.report.parse import FRONT_MATTER
from engine.stages.audit.authors import IN_BRACKETS, IN_SENTENCE, AuthorsAndYears
from engine.stages.audit.notation import BARE_URL, CITED, END, PAGES, START, cited, pointer
from engine.stages.audit.numbering import Numbering, Reference
from engine.stages.audit.references import LINK, label_of, take_references, unescaped

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)")
RANGE = r"\d{1,4}(?: ?[-–—~] ?\d{1,4})?"
NUMBERS = rf"{RANGE}(?:\s?[,;，、]\s?{RANGE}){{0,50}}"
DOMAIN = re.compile(r"(?:https?://\S+|[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/\S*)?)(?: ?\+\d+)*")
LONGEST_RANGE = 50
UNSEEN = (("<!--", "-->"), ("<think>", "</think>"), ('<span style="display: ?none">', "</span>"))
LEFT_OUT = re.compile("|".join(f"{start}(?:(?!{start}).)*?{end}" for start, end in UNSEEN), re.DOTALL)
TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|div|p|br|su[pb]|small|mark|cite|img|details|summary)\b[^<>\n]*>")


def labels_in(numbers: str) -> Iterator[str]:
    for first, last in re.findall(
        r"(\d+)(?: ?[-–—~] ?(\d+))?", unicodedata.normalize("NFKC", numbers).replace("−", "-")
    ):
        reach = int(last or first) - int(first)
        yield from map(str, range(int(first), int(first) + reach + 1) if 0 <= reach <= LONGEST_RANGE else (first, last))


def with_numbered_citations(markdown: str) -> tuple[str, list[Reference]]:
    """The prose alone, and all that it cites or lists."""
    markdown = re.sub("[\ue0d0-\ue0e1]", "", markdown)
    lines = markdown.split("\n")
    front = FRONT_MATTER.match(markdown)
    height = front[0].count("\n") if front else 0
    fences = (token.map for token in markdown_parser().parse(markdown) if token.type == "fence" and token.map)
    code = {n for first, end in fences for n in range(first, end)}
    spans: list[str] = []

    def hide(span: re.Match[str]) -> str:
        spans.append(span[0])
        return "\ue0d0" + "".join(chr(0xE0D1 + int(digit)) for digit in str(len(spans) - 1)) + "\ue0db"

    text = "\n".join("" if n in code or n < height else line for n, line in enumerate(lines))
    prose = LEFT_OUT.sub(lambda gone: "\n" * gone[0].count("\n"), text).split("\n")
    taken, entries = take_references(prose)
    text = CODE_SPAN.sub(hide, "\n".join("" if n in taken else line for n, line in enumerate(prose)))
    rewriting = Rewriting(text, Numbering(entries))
    text = re.sub(
        "\ue0d0([\ue0d1-\ue0da]+)\ue0db",
        lambda hidden: spans[int("".join(str(ord(digit) - 0xE0D1) for digit in hidden[1]))],
        rewriting.run(),
    )
    rewritten = (lines[n] if n in code else line for n, line in enumerate(text.split("\n")))
    return "\n".join(rewritten), sorted(rewriting.numbering.references.values(), key=lambda each: each.number)


class Rewriting:
    def __init__(self, text: str, numbering: Numbering) -> None:
        self.text, self.numbering = text, numbering
        self.line = 0  # Of the citation in hand.

    def run(self) -> str:
        tool = r"(?:cite|citation|web|source|src|ref|doc|S|R)s?[:_ -]{0,2}"
        self.sub(r"!\[[^\[\]\n]*\]\([^\n()]*\)|\[cite_start\]|:contentReference\[[^\]\n]*\]\{[^}\n]*\}", lambda _: "")
        self.sub(r"<a\s[^<>]{0,300}?href=[\"']([^\"'<>]+)[\"'][^<>]*>(.{0,600}?)</a>", lambda m: self.link(m[2], m[1]))
        self.sub(LINK, lambda m: self.link(m["text"], m["url"]))
        self.sub(r"\[(?![\d^])([^\[\]]{1,300})\](?:\[([^\[\]\n]{0,80})\])?", self.defined_link)
        self.sub(r"【(\d{1,4})(?::\d+)?†[^】\n]*】", lambda m: self.labelled([m[1]]))
        self.sub(
            r"\ue200?(?:file)?cite((?:\ue202?turn\d+[a-z]+\d+)+)\ue201?",
            lambda m: self.labelled([m[1].strip("\ue202")]),
        )
        self.sub(r"\[(\^[^\[\]\s]{1,40})\]", lambda m: self.labelled([label_of(m[1].casefold())]))
        self.sub(rf"<sup>[\[(\s]*({NUMBERS}(?:\]?[\s,]*\[{NUMBERS})*)[\])\s,]*</sup>", self.superscript)
        self.sub(r"([⁰¹²³⁴-⁹]+(?:[,˒⁻][⁰¹²³⁴-⁹]+)*)", self.superscript)
        self.sub(rf"\^({NUMBERS})\^", self.superscript)
        self.sub(
            rf"\\?\[({RANGE})\\?\][-–]\\?\[({RANGE})\\?\]", lambda m: self.labelled(list(labels_in(f"{m[1]}-{m[2]}")))
        )
        self.sub(rf"(?i)\[{tool}({NUMBERS}(?:, ?{tool}{NUMBERS})*)\]", lambda m: self.labelled(list(labels_in(m[1]))))
        self.sub(rf"\\?(?:\[\[({NUMBERS})\]\]|[\[【［〔]({NUMBERS}){PAGES}\\?[\]】］〕])", self.bracketed)
        self.sub(rf"<({BARE_URL}[^\s<>]*)>|({BARE_URL})", lambda m: self.link("", m[1] or m[2]))
        self.sub(r"\bdoi: ?(10\.\d{4,9}/[^\s<>\"]*[^\s<>\".,;)])", lambda m: self.link("", f"https://doi.org/{m[1]}"))
        if self.numbering.by_author:
            authors = AuthorsAndYears(self.numbering)
            self.sub(IN_BRACKETS, authors.in_brackets)
            self.sub(IN_SENTENCE, authors.in_sentence)
        # These look like figures, so they are citations only in a report that has a list and shows no others.
        for bare in (
            rf" ?\(({NUMBERS})\)",
            r"(?:(?<=[^\W\d][.,;:])|(?<=[)”\"%*\ue0db][.,;:])|(?<=[。，]))(\d{1,3})(?=\s|$)",
        ):
            if START not in self.text:
                self.sub(bare, lambda m: self.listed(m[1]) or m[0])
        if START not in self.text:
            for entry in self.numbering.by_author:
                self.numbering.of_entry(entry)
        return self.tidied()

    def sub(self, pattern: str, rewrite: Callable[[re.Match[str]], str]) -> None:
        breaks = [found.start() for found in re.finditer("\n", self.text)]

        def in_place(found: re.Match[str]) -> str:
            self.line = bisect_right(breaks, found.start())
            if "\n\n" in found[0]:
                return found[0]
            new = rewrite(found)
            return new + "\n" * (found[0].count("\n") - new.count("\n"))

        self.text = re.sub(pattern, in_place, self.text)

    def labelled(self, labels: Sequence[str]) -> str:
        return cited([number for label in labels for number in self.numbering.of_label(label, self.line)])

    def listed(self, numbers: str) -> str:
        labels = list(labels_in(numbers))
        return self.labelled(labels) if all(label in self.numbering.by_label for label in labels) else ""

    def link(self, text: str, url: str) -> str:
        """The words of a link stay in the sentence, unless they only name the source."""
        words = TAG.sub("", text).replace("\\", "").strip(" []()【】^*_")
        if url.startswith(("#", "mailto:")) or not url:
            return (
                self.labelled(list(labels_in(words)))
                if re.fullmatch(NUMBERS, words) and self.numbering.by_label
                else text
            )
        number = words if words.isdecimal() and len(words) < 4 else ""
        only_names = (
            not words or number or (DOMAIN.fullmatch(words) and (words in url or " " in words or "://" in words))
        )
        if only_names or re.fullmatch(rf"{pointer()} ?\d*|oai_citation.*|\W*", words):
            own = number if number not in self.numbering.by_label else ""
            return cited(self.numbering.of_url(unescaped(url), "", own))
        return f"\ue0df{text}{cited(self.numbering.of_url(unescaped(url), words))}"

    def defined_link(self, found: re.Match[str]) -> str:
        label = label_of((found[2] or found[1]).casefold())
        if label not in self.numbering.by_label or (re.fullmatch(r"(?i)\w{1,8}[:_ ]{0,2}\d+", found[1]) and found[2]):
            return found[0]
        return f"\ue0df{found[1]}{self.labelled([label])}"

    def superscript(self, found: re.Match[str]) -> str:
        """After a figure, a letter or a unit it is an exponent."""
        before = found.string[max(0, found.start() - 12) : found.start()]
        digits = unicodedata.normalize("NFKC", found[1]).replace("˒", ",")
        if "[" not in found[0] and re.search(r"(?:^|[^\w.])(?:\d{1,2}|[a-zA-Z]|[kcmµn]m|ft|mi)$|\d[kcm]?m$", before):
            return layout.raised(before, digits)
        return self.listed(digits) or (found[0] if found[0][0] != "<" else self.labelled(list(labels_in(digits))))

    def bracketed(self, found: re.Match[str]) -> str:
        """A year, an index or an interval is no citation."""
        numbers = found[1] or found[2]
        indexes = re.search(r"\w$", found.string[max(0, found.start() - 1) : found.start()], re.ASCII)
        labels = list(labels_in(numbers))
        likely = all(0 < int(label) < 1000 for label in labels) and (not indexes or self.numbering.by_label)
        return self.listed(numbers) or (self.labelled(labels) if likely else f"\\[{numbers}\\]")

    def tidied(self) -> str:
        """Brackets that hold only citations go, with the words in them that only point."""
        named = rf"(?:\ue0df[^\ue0df{START}]{{0,200}}+)?{CITED}"
        several = rf"(?:{pointer()}\s?[:：,]?\s*)?{named}(?:(?:[\s,;，、]|and\b)*+{named})*+"

        def alone(found: re.Match[str]) -> str:
            return "".join(re.findall(CITED, found[0]))

        self.sub(rf"[(（\[]\s*{several}\s*[)）\]]", alone)
        self.sub(rf"(?m)(?:^|(?<=[.!?。] )|(?<=。)|(?<=\| ))[*_]*{several}[.*_]*(?= *(?:$|\|))", alone)
        self.sub(rf"{CITED}(?:[ ,;，、]*+{CITED})+", alone)
        text = TAG.sub(lambda tag: " " * tag[0].startswith("<br"), self.text).replace("\ue0df", "")
        # Ids that mean something in a draft of Footnote's are plain text here.
        text = re.sub(r"\[(?=[acd]\d)", r"\\[", text)
        return re.sub(
            f"{START}([\\d ]*){END}(\\(?)", lambda m: "".join(f"[{n}]" for n in m[1].split()) + " (" * len(m[2]), text
        )
