"""Checked reports with every kind of block, for tests of the export formats."""

from datetime import date
from pathlib import Path

from msgspec.structs import replace

from engine.exports.exporting import export
from engine.exports.formats import FORMATS
from engine.gates.check import run_gates
from engine.report.frame import Imprint, add_frame
from engine.report.inline import escape
from engine.report.outline import required_headings
from engine.report.parse import parse
from engine.report.phrases import built_in_phrases
from engine.report.tree import walk
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote, Source
from store.records.options import Options
from store.records.plan import Plan, Query, Section
from store.records.report import Grounds, Report
from store.records.rounds import Round, Search
from store.records.run import Run

ENGLISH = """\
The Alder ferry is **the cheapest** of the three lines. It sails twice a day in winter. [1] [SOURCED]
---
| Line | Fare | Crossing |
|---|---|---|
| Alder | 12 euros [1] [SOURCED] | 45 minutes [1] [SOURCED] |
| Birch | 18 euros [2] [SOURCED] | 1 hour [2] [SOURCED] |
| Cedar | 24 euros [2] [SOURCED] | 30 minutes [2] [SOURCED] |
---
### History

1. In 1962, the Alder line opened with a wooden boat. [1] [SOURCED]
2. In March 1987, the Birch line joined it. [2] [SOURCED]
   - Its first boat was called *Tern*. [2] [SOURCED]
3. In 2019, the Cedar line began to sail on batteries. [2] [SOURCED]

> The Birch ferry stops when the harbour freezes. [2] [SOURCED]

```
book --line alder
```
---
The Alder ferry suits a winter commuter. [1] [SOURCED]
"""
JAPANESE = """\
青葉フェリーは三つの航路のうち**最も安い**。冬は1日2便を運航する。 [1] [SOURCED]
---
| 航路 | 運賃 |
|---|---|
| 青葉 | 1,200円 [1] [SOURCED] |
| 白樺 | 1,800円 [2] [SOURCED] |
| 杉 | 2,400円 [2] [SOURCED] |
---
1. 1962年、青葉航路が木造船で開業した。 [1] [SOURCED]
2. 1987年3月、白樺航路が加わった。 [2] [SOURCED]
3. 2019年、杉航路が電池で運航を始めた。 [2] [SOURCED]
---
冬の通勤には青葉フェリーが向く。 [1] [SOURCED]
"""
TRAP = '=1+1 <script>alert(1)</script> | --- ../x #set page(fill: red) $x$ @y "}{ \\input &amp; %'
HOSTILE = "\n---\n".join([f"{escape(TRAP)} [1] [SOURCED]"] * 4)
URLS = ("https://alder.example/handbook", "https://birch.example/notices")


def checked(prose=ENGLISH, title="Winter ferries", *, language="en", urls=URLS, brief=None, page_title=None, notes=()):
    """A dossier and its green report. `prose` is the summary, overview, one section and conclusion, between rules.

    Each source says what is cited to it, word for word.
    """
    plan = Plan(title, date(2026, 1, 5), language, title, title, (Section("s1", title, title),), (), one_fact=True)
    plan = replace(plan, phrases=built_in_phrases(language))
    summary, overview, section, conclusion = prose.split("\n---\n")
    texts = zip(required_headings(plan), (summary, overview, section, "", "", conclusion, ""), strict=True)
    body = parse(f"# {escape(title)}\n\n" + "".join(f"## {escape(heading)}\n\n{text}\n\n" for heading, text in texts))
    sources, grounds = {}, {}
    for n, url in enumerate(urls, 1):
        said = {s.text: wording(body, place, s) for place, s in walk(body) if n in s.sources}
        text = "\n\n".join(["Notices of the harbour.", *said.values(), "book --line alder"])
        page = Page(url, page_title or f"Handbook {n}", text, author="Ann Pike and Jo Roach", published="2025-11")
        sources[n] = Source(n, page, "primary", "2026-01-05", own=url.startswith("file:"))
        for sentence, quote in said.items():
            start = text.index(quote)
            grounds[sentence] = Grounds(sentence, (Quote.cut(sources[n], start, start + len(quote)),))
    claims = {f"c{n}": Claim(f"c{n}", "s1", each.text, each.quotes) for n, each in enumerate(grounds.values(), 1)}
    run = Run("a1b2c3d4e5f6", "research", "done", brief or Brief(title), Options(model="openai:tiny"), "2026-01-05")
    rounds = (Round(1, (Search(Query("s1", run.brief.question, "refute"), "no results"),), (), 2, {}),)
    dossier = Dossier(run, plan, rounds, sources, claims, notes, grounds=grounds)
    markdown, frame = add_frame(body, dossier, Imprint())
    markdown, frame = add_frame(body, dossier, Imprint(check=run_gates(markdown, dossier, frame)))
    path = Path("report.md").resolve()
    path.write_bytes(markdown.encode())
    return dossier, Report(1, str(path), markdown, run_gates(markdown, dossier, frame), frame)


def wording(body, place, sentence):
    b, r, c, _ = place
    if body[b].kind != "table":
        return sentence.text
    label, header = body[b].rows[r].cells[0][0].text, body[b].rows[0].cells[c][0].text
    return f"{label} {header}: {sentence.text}"


def exported(kind, dossier, report):
    path = Path(f"out-{kind}{FORMATS[kind].suffix}")
    export(kind, dossier, report, path, overwrite=True)
    return path
