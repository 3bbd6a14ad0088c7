"""How the kinds of text file are known, without loading their readers."""

import re

from engine.reading.decoding import RawDocument

FEED = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*+<(?:rss\b|feed\b[^<>]*Atom|rdf:RDF\b[^<>]*purl\.org/rss)")
SUBTITLES = re.compile(r"\s*(?:WEBVTT\b|(?:\d+\s+)?\d\d?:\d\d:\d\d[,.]\d+ *--> *\d)")
MAIL_HEAD = re.compile(
    r"\s*(?:From[ \xa0][^\r\n]*[\r\n]+)?((?:[\w-]+:[^\r\n]*(?:\r\n?|\n)(?:[ \t][^\r\n]*(?:\r\n?|\n))*+)++)"
)
MAIL_FIELD = re.compile(r"(?im)^(?:mime-version|message-id|received|return-path|content-transfer-encoding):")
LATEX = re.compile(r"(?:\s|%.*+|\\(?!documentclass).*+)*+\\documentclass\b")


def is_mail(raw: RawDocument) -> bool:
    head = MAIL_HEAD.match(raw.text[:20_000])
    is_named = raw.url.lower().endswith((".eml", ".mbox")) or raw.text.startswith(("From ", "From\xa0"))
    return bool(head and (is_named or MAIL_FIELD.search(head[1])))


def is_notebook(raw: RawDocument) -> bool:
    edges = raw.text[:5_000] + raw.text[-500:]
    return edges.lstrip().startswith("{") and '"cells"' in edges and ('"nbformat"' in edges or '"cell_type"' in edges)


def is_latex(raw: RawDocument) -> bool:
    """A chapter has no preamble, so only its name tells."""
    return bool(LATEX.match(raw.text[:20_000])) or (raw.url.lower().endswith(".tex") and "html" not in raw.media_type)
