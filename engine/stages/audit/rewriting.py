"""Finds the citations of every style in a report's prose, and writes each as `[N]`."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from engine.reading import layout
from engine.reading.manuscript.notation import CITED, END, START, WORDS, cited, pointer
from engine.stages.audit import styles
from engine.stages.audit.authors import IN_BRACKETS, IN_SENTENCE, AuthorsAndYears
from engine.stages.audit.entries import LINK, label_of, unescaped
from engine.stages.audit.numbering import Numbering

# As a link's words: example.com/page, perhaps with a count of further sites, "+2".
DOMAIN = re.compile(r"(?:https?://\S+|[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/\S*)?)(?: ?\+\d+)*")
TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|div|p|br|su[pb]|small|mark|cite|img|details|summary)\b[^<>\n]*>")
BASE_OF_POWER = re.compile(r"(?:^|[^\w.])(?:\d{1,2}|[a-zA-Z]|[kcmµn]m|ft|mi)$|\d[kcm]?m$")
LONGEST_RANGE = 50


def labels_in(numbers: str) -> Iterator[str]:
    """Each number of "1, 3-5". Of a range that is too long or runs backwards, only the ends."""
    plain = unicodedata.normalize("NFKC", numbers).replace("−", "-")
    for start, end in re.findall(r"(\d+)(?: ?[-–—~] ?(\d+))?", plain):
        first, last = int(start), int(end or start)
        yield from map(str, range(first, last + 1) if 0 <= last - first <= LONGEST_RANGE else (first, last))


class Rewriting:
    def __init__(self, text: str, numbering: Numbering) -> None:
        self.text, self.numbering = text, numbering
        self.line = 0  # Of the citation in hand.

    def run(self) -> str:
        self.sub(styles.NO_CITATION, lambda _: "")
        for link in (styles.HTML_LINK, LINK):
            self.sub(link, lambda m: self.link(m["text"], m["url"]))
        self.sub(styles.DEFINED_LINK, self.defined_link)
        self.sub(styles.WITH_DAGGER, lambda m: self.numbered(m[1]))
        self.sub(styles.CHAT_TURN, lambda m: self.labelled([m[1].strip("\ue202")]))
        self.sub(styles.FOOTNOTE, lambda m: self.labelled([label_of(m[1].casefold())]))
        for superscript in styles.SUPERSCRIPTS:
            self.sub(superscript, self.superscript)
        self.sub(styles.BRACKETED_RANGE, lambda m: self.numbered(f"{m[1]}-{m[2]}"))
        self.sub(styles.WITH_TOOL_WORD, lambda m: self.numbered(m[1]))
        self.sub(styles.BRACKETED, self.bracketed)
        self.sub(styles.ADDRESS, lambda m: self.link("", m[1] or m[2]))
        self.sub(styles.DOI, lambda m: self.link("", f"https://doi.org/{m[1]}"))
        if self.numbering.by_author:
            authors = AuthorsAndYears(self.numbering)
            self.sub(IN_BRACKETS, authors.in_brackets)
            self.sub(IN_SENTENCE, authors.in_sentence)
        for bare in styles.BARE_NUMBERS:
            if START not in self.text:
                self.sub(bare, lambda m: self.listed(m[1]) or m[0])
        if START not in self.text:  # A report that cites nothing is held to all that it lists.
            for entry in self.numbering.by_author:
                self.numbering.of_entry(entry)
        return self.tidied()

    def sub(self, pattern: str, rewrite: Callable[[re.Match[str]], str]) -> None:
        """Replaces each match within a paragraph, so that every line keeps its number."""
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

    def numbered(self, numbers: str) -> str:
        return self.labelled(list(labels_in(numbers)))

    def listed(self, numbers: str) -> str:
        """The citations for these numbers, or "" unless the report's list has them all."""
        labels = list(labels_in(numbers))
        return self.labelled(labels) if all(label in self.numbering.by_label for label in labels) else ""

    def link(self, text: str, url: str) -> str:
        """Rewrites a link as a citation. Its words stay in the sentence, unless they only name the source."""
        words = TAG.sub("", text).replace("\\", "").strip(" []()【】^*_")
        if url.startswith(("#", "mailto:")) or not url:
            return self.numbered(words) if re.fullmatch(styles.NUMBERS, words) and self.numbering.by_label else text
        number = words if words.isdecimal() and len(words) < 4 else ""
        is_site = DOMAIN.fullmatch(words) and (words in url or " " in words or "://" in words)  # "Node.js" is not.
        if number or is_site or re.fullmatch(rf"{pointer()} ?\d*|oai_citation.*|\W*", words):
            own = number if number not in self.numbering.by_label else ""
            return cited(self.numbering.of_url(unescaped(url), "", own))
        return f"{WORDS}{text}{cited(self.numbering.of_url(unescaped(url), words))}"

    def defined_link(self, found: re.Match[str]) -> str:
        label = label_of((found[2] or found[1]).casefold())
        two_citations = found[2] and re.fullmatch(r"\w{1,8}[:_ ]{0,2}\d+", found[1])  # [web:1][web:2]
        if label not in self.numbering.by_label or two_citations:
            return found[0]
        return f"{WORDS}{found[1]}{self.labelled([label])}"

    def superscript(self, found: re.Match[str]) -> str:
        """Rewrites a superscript as a citation. After a figure, a letter or a unit it is an exponent, and stays."""
        before = found.string[max(0, found.start() - 12) : found.start()]
        digits = unicodedata.normalize("NFKC", found[1]).replace("˒", ",")
        if "[" not in found[0] and BASE_OF_POWER.search(before):
            return layout.raised(before, digits)
        return self.listed(digits) or (found[0] if found[0][0] != "<" else self.numbered(digits))

    def bracketed(self, found: re.Match[str]) -> str:
        """Rewrites numbers in brackets as citations, unless they are a year, an index or an interval."""
        numbers = found[1] or found[2]
        indexes = re.search(r"\w$", found.string[max(0, found.start() - 1) : found.start()], re.ASCII)
        labels = list(labels_in(numbers))
        likely = all(0 < int(label) < 1000 for label in labels) and (not indexes or self.numbering.by_label)
        return self.listed(numbers) or (self.labelled(labels) if likely else f"\\[{numbers}\\]")

    def tidied(self) -> str:
        """The finished text, without the brackets and pointing words, such as "see", that only surround citations."""
        named = rf"(?:{WORDS}[^{WORDS}{START}]{{0,200}}+)?{CITED}"
        several = rf"(?:{pointer()}\s?[:：,]?\s*)?{named}(?:(?:[\s,;，、]|and\b)*+{named})*+"

        def alone(found: re.Match[str]) -> str:
            return "".join(re.findall(CITED, found[0]))

        self.sub(rf"[(（\[]\s*{several}\s*[)）\]]", alone)  # (see [1] and [2])
        # The same as a sentence of its own, at the end of a line or cell.
        self.sub(rf"(?m)(?:^|(?<=[.!?。] )|(?<=。)|(?<=\| ))[*_]*{several}[.*_]*(?= *(?:$|\|))", alone)
        self.sub(rf"{CITED}(?:[ ,;，、]*+{CITED})+", alone)  # [1], [2]
        text = TAG.sub(lambda tag: " " * tag[0].startswith("<br"), self.text).replace(WORDS, "")
        # Ids that mean something in a draft of Footnote's are plain text here.
        text = re.sub(r"\[(?=[acd]\d)", r"\\[", text)
        text = text.replace(f"{END}(", f"{END} (")  # Or Markdown would read a link.
        return re.sub(rf"{START}([\d ]*){END}", lambda m: "".join(f"[{n}]" for n in m[1].split()), text)
