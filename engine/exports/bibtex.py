"""The cited sources, for BibTeX, BibLaTeX and reference managers."""

import re
from urllib.parse import quote, unquote

from engine.exports.document.references import cited_in
from engine.exports.document.spans import flat, web_link
from engine.exports.formats import Output
from engine.reading.addresses import publisher
from engine.text.words import fold, stop_words
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.report import Report

# BibTeX counts even an escaped brace, so braces go by name.
NAMED = {
    "\\": "textbackslash", "{": "textbraceleft", "}": "textbraceright", "~": "textasciitilde",
    "^": "textasciicircum", "<": "textless", ">": "textgreater", "|": "textbar",
}  # fmt: skip
DOI = re.compile(r"https?://(?:dx\.)?doi\.org/(10\.[^?#]+)")
PERSON = re.compile(r"(?:[A-ZÀ-Þ][\w.'’-]* ){1,2}[A-ZÀ-Þ][\w'’-]+")


def export(dossier: Dossier, report: Report) -> Output:
    return Output("\n".join(map(entry, cited_in(dossier, report))).encode())


def entry(source: Source) -> str:
    page, link = source.page, web_link(source.page.url)
    site = page.site or publisher(page.url) or ""
    doi = DOI.match(link)
    fields = {
        "author": authors(page.author, site),
        "title": f"{{{latex(page.title)}}}",
        "howpublished": latex(site if link else unquote(page.url.removeprefix("file:"))),
        "year": page.published[:4],
        "date": page.published,
        "doi": quote(unquote(doi[1]), safe="/:;()") if doi else "",
        "url": link,
        "urldate": source.accessed if link else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key_of(source)},\n{lines}}}\n"


def key_of(source: Source) -> str:
    """A source's citation key. It ends in the source's number in the report, which makes it unique."""
    words = (word for word in re.findall("[a-z]{3,20}", fold(source.page.title)) if word not in stop_words())
    return f"{next(words, 'source')}{source.page.published[:4]}-{source.number}"


def authors(byline: str, site: str) -> str:
    """The author field. Braces keep a name that is not clearly a person's from being split into first and last."""
    names = [name for name in re.split(r"\s*(?:;|,? and | & |,|、)\s*", flat(byline)) if name]
    if names and byline != site and all(map(PERSON.fullmatch, names)):
        return " and ".join(map(latex, names))
    return f"{{{latex(byline or site)}}}" if byline or site else ""


def latex(text: str) -> str:
    text = re.sub(r"[\\{}~^<>|#$%&_]", lambda m: rf"\{NAMED[m[0]]}{{}}" if m[0] in NAMED else rf"\{m[0]}", flat(text))
    return re.sub("-(?=-)", "-{}", text)
