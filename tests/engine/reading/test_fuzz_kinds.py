"""Each kind of file, made of its own pieces in any order or damaged, gives storable text or a reason."""

import gzip
import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from documents import PROSE, binary_doses, workbook, zipped
from hypothesis import given
from hypothesis import strategies as st

from engine.reading import layout
from engine.reading.decoding import RawDocument
from engine.reading.errors import Unreadable
from engine.reading.files import parse
from engine.reading.office.number_formats import formatted
from engine.text.passages import passages
from store.records.options import Limits

FILES = Path(__file__).with_name("office") / "files"
# By kind: how a file opens, and its pieces between bars.
KINDS = {
    "latex": (
        "\\documentclass{a}",
        r"{|}|$|$$|\(|\[|^|_|&|\\|%|[|]|#1|word |2|\frac|\sqrt|\'|\verb|\item|\bibitem|\section|\title|\a|\def\a#1"
        r"|\today|\newcommand{\a}[2][x]|\begin{tabular}|\end{tabular}|\begin{enumerate}|\end{itemize}|\begin{equation}"
        r"|\SI|\ref|\begin{verbatim}|\multicolumn{0}{c}|\multirow{2}{*}"
        r"|\textsuperscript|\mathbb|\underbrace|\iffalse|" "\n",
    ),
    "rtf": (
        "{\\rtf1",
        r"{|}|\super |\sub |\v |\deleted |\plain |\f1 |{\fonttbl{\f1\fnil Symbol;}}|\u8722?|\u-10179?|\uc9|\'e9"
        r"|\'|\bin3 |\object|\par |\cell |\row |\trowd\intbl "
        r"|\s1 |{\s1\b heading 1;}|\*|word |2|\endash |\\|{\footnote ",
    ),
    "mail": (
        "MIME-Version: 1.0\n",
        "\n|\n\n|> |word|Subject: |=?utf-8?b?|=?x?q?=ff?=|?=|é|Date: 3 Mar 99999"
        "|Content-Type: multipart/mixed; boundary=b"
        "|Content-Type: text/html|; charset=utf-16|; name*=x''%ff|Content-Transfer-Encoding: base64|\n--b\n|<p>"
        "|Content-Type: message/rfc822|\nFrom a Mon Mar  3 10\n|-----Original Message-----",
    ),
    "subtitles": ("WEBVTT\n", "\n|\n00:01.000 --> 00:02.000\n|-->|1|<v A>|<|>|- |-|word|It ends.|&#1;|&#xd800;|# |東"),
    "feed": (
        "<rss>",
        "<item>|</item>|<title>|</title>|<description>|<content type='xhtml'>|<link>|<![CDATA[|]]>|&lt;p>|&|&#1;|word"
        "|<pubDate>2024-|<a:b>|<?a?>|//[",
    ),
    "notebook": (
        '{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "a"',
        ', "source": |, "outputs": [|{"data": |{"text/html": |"<table>"|"$\\\\frac$"|"\\ud800"|1|null|[|]|}|}]}|}]}',
    ),
    "page": (
        "<!doctype html><title>A forum</title>",
        f"<div class=post>|<div class=text>{PROSE}</div>|</div>|</div>|<a href=/u/1>ann</a>"
        "|<time>May 1, 2024</time>|<h1>A</h1>"
        "|<li><img><a href=/p>A garden pump</a> $5|<blockquote>|<noscript>|<div class=question>|<div class=answer>"
        "|<p>It says something else here.|<p>Correction:|<math>|<mroot>|<mfrac>|<mn>2</mn>|<mjx-container>|\\(|\\)"
        "|<script type=math/tex>^</script>|<script src=mathjax></script>|<html itemtype=QAPage>|<body class=post>"
        '|<script type=application/ld+json>{"@type": ["Product", {}], "description": "<", "offers": [1]}</script>',
    ),
}  # fmt: skip
VALUES = st.sampled_from(
    [b'""', b'"0"', b'"-1"', b'"99999999999"', b'"A"', b'"ZZZZ9"', b'"true"', b'"nan"', b'"../.."']
)


def assert_read_or_refused(data):
    with suppress(Unreadable):
        text = parse(RawDocument(data, "https://a.example/a", Limits())).text
        assert not layout.INVISIBLE.search(text)
        assert all(text[passage.start : passage.end].strip() for passage in passages(text))


def sample_workbook(book):
    sheet = book.add_worksheet()
    sheet.merge_range("A1:B2", "Sales")
    sheet.write_row("A3", ["North", 0.5, True], book.add_format({"num_format": "0.0%"}))
    sheet.set_column("D:D", options={"hidden": True})


@pytest.mark.parametrize("kind", KINDS)
@given(st.data())
def test_pieces_in_any_order(kind, data):
    opening, pieces = KINDS[kind]
    chosen = data.draw(st.lists(st.sampled_from(pieces.split("|")), max_size=40))
    assert_read_or_refused("".join([opening, *chosen]).encode())


@pytest.mark.parametrize("name", ["terms.doc", "doses.xls", "fee.msg", "terms.odt"])
@given(st.lists(st.tuples(st.floats(0, 0.999), st.sampled_from([0, 1, 0x7F, 0xFF])), max_size=30))
def test_damaged_bytes(name, changes):
    data = bytearray((FILES / name).read_bytes())
    for place, value in changes:
        data[8 + int(place * (len(data) - 8))] = value
    assert_read_or_refused(bytes(data))


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(2, 60), st.sampled_from([0, 1, 0x7F, 0xFF])), max_size=30))
def test_damaged_styles_in_old_slides(changes):
    data = bytearray(gzip.decompress((FILES / "doses.ppt.gz").read_bytes()))
    records = [found.start() for found in re.finditer(rb"[\xa1\xa3]\x0f..\0\0", data)]
    for record, offset, value in changes:
        data[records[record % len(records)] + offset] = value
    assert_read_or_refused(bytes(data))


@given(
    st.sampled_from(["workbook", "styles", "sharedStrings", "s"]),
    st.lists(st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 0x7F, 0xFF])), max_size=4),
)
def test_damaged_records_in_a_binary_workbook(part, changes):
    members = binary_doses()
    data = members[f"xl/{part}.bin"] = bytearray(members[f"xl/{part}.bin"])
    for place, value in changes:
        data[place % len(data)] = value
    assert_read_or_refused(zipped(members))


@pytest.mark.parametrize("name", ["terms.odt", "doses.ods", "clauses.docx", "made.xlsx"])
@given(st.randoms(use_true_random=False), VALUES)
def test_wrong_values_in_a_package(name, random, value):
    data = workbook(sample_workbook) if name == "made.xlsx" else (FILES / name).read_bytes()
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        members = {each: package.read(each) for each in package.namelist() if package.getinfo(each).file_size < 99_000}
    part = random.choice(
        [each for each in members if re.search("(?:content|document|sheet1|styles|workbook).xml", each)]
    )
    if found := list(re.finditer(rb'(?<==)"(?!http|urn)[^"]*"', members[part])):
        start, end = random.choice(found).span()
        members[part] = members[part][:start] + value + members[part][end:]
    assert_read_or_refused(zipped(members))


@given(st.floats(), st.lists(st.sampled_from([*'0#?.,%/;"\\_@ ymdhs8', "E+", "[h]", "[<5]", "[$€-1]", "General"])))
def test_a_number_in_any_format(value, code):
    assert len(formatted(value, "".join(code))) < 2_000
