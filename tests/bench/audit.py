"""How well an audit reads other tools' reports, and whether it finds planted errors in each citation style.

python tests/bench/audit.py parse DATA_FOLDER      # reports.jsonl; nothing is fetched
python tests/bench/audit.py plant MANUAL_FOLDER...  # folders of HTML pages, served here on loopback
python tests/bench/audit.py paraphrase /usr/share/doc  # a model-written report on the manuals there
"""

import json
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "kit"))

from foreign_reports import STYLES
from servers import Response, Server
from shell import footnote

from engine.reading.files import read_file
from engine.report.parse import parse
from engine.stages.audit.citations import with_numbered_citations
from engine.stages.audit.statements import statements_of
from engine.text.passages import passages
from engine.text.standalone import refers_back
from store.records.dossier import Dossier
from store.records.options import Limits
from store.records.plan import Plan

PAGES, SENTENCES_A_PAGE = 8, 5
FIGURE = re.compile(r"(?<= )\d+(?=[ ,]|\.$)")
VERB = re.compile(r" (is|are|will|can|must) (?!not|no |never)")
EXPECTED = {
    "true": "supported",
    "figure": "unsupported",
    "negation": "unsupported",
    "dead": "unreachable",
    "bare": "uncited",
}


def parse_reports(folder):
    """The truth is counted with two patterns that fit this one tool's style, and that the audit does not use."""
    print("| Report | References found | Cited numbers found | Statements | With a citation |\n|---|---|---|---|---|")
    for line in (folder / "reports.jsonl").read_text(encoding="utf-8").splitlines():
        report = json.loads(line)
        entry = re.compile(r"^\[(\d+)\] (http\S+).*$", re.MULTILINE)
        listed = {(int(number), url) for number, url in entry.findall(report["markdown"])}
        marked = {int(number) for number in re.findall(r" \[(\d+)\]", entry.sub("", report["markdown"]))}
        text, references = with_numbered_citations(report["markdown"])
        nothing = Dossier(None, Plan("", None, "en", "", "", (), ()))
        statements = [each.found.sentence for each in statements_of(parse(text), nothing, [])]
        found, cited = {(r.number, r.url) for r in references}, {n for s in statements for n in s.sources}
        counts = [
            f"{len(ours & true)} of {len(true)}" + (f", {len(ours - true)} extra" if ours - true else "")
            for ours, true in ((found, listed), (cited, marked))
        ]
        print(
            f"| {report['id']} | {' | '.join(counts)} "
            f"| {len(statements)} | {sum(bool(s.citations) for s in statements)} |"
        )


def usable_sentences(path):
    found = (p.text for p in passages(read_file(path, Limits()).text) if p.kind == "sentence")
    return [
        text
        for text in dict.fromkeys(found)
        if re.fullmatch(r"[A-Z][\w ,'-]{60,220}[a-z]{3}\.", text) and not refers_back(text)
    ]


def planted_report(pages, base, chance):
    """Paragraphs of (sentence, url), and the kind of each sentence."""
    report, kinds = [], []
    for number in chance.sample(sorted(pages), PAGES):
        paragraph = []
        sentences = chance.sample(pages[number], len(pages[number]))
        sentences.sort(key=lambda text: not FIGURE.search(text))
        for n, text in enumerate(sentences[:SENTENCES_A_PAGE]):
            kind = "true"
            if n == 0 and FIGURE.search(text):
                kind, text = "figure", FIGURE.sub(lambda figure: str(int(figure[0]) * 3 + 11), text, count=1)
            elif n == 2 and VERB.search(text):
                kind, text = "negation", VERB.sub(r" \1 not ", text, count=1)
            paragraph.append((text, f"{base}/{number}.html"))
            kinds.append(kind)
        report.append(paragraph)
    report += [
        [("The makers plan a new edition for the spring.", f"{base}/gone.html")],
        [("Most teams are happy.", None)],
    ]
    return report, [*kinds, "dead", "bare"]


def plant_errors(folders):
    chance = random.Random(1)
    files = chance.sample(sorted(path for folder in folders for path in folder.glob("*.html")), 200)
    pages = {n: found for n, path in enumerate(files) if len(found := usable_sentences(path)) >= 2 * SENTENCES_A_PAGE}

    def respond(request):
        name = request.path.strip("/").removesuffix(".html")
        return Response(files[int(name)].read_bytes()) if name.isdigit() else Response(status=404)

    print(
        "| Style | Statements found | True: supported | Errors: unsupported "
        "| Errors: supported | Dead link, no citation |"
    )
    print("|---|---|---|---|---|---|")
    total, started = Counter(), time.monotonic()
    with Server(respond) as server, tempfile.TemporaryDirectory() as scratch:
        os.environ["FOOTNOTE_HOME"] = scratch
        for style, write in STYLES.items():
            report, kinds = planted_report(pages, server.url, chance)
            name, data = write(report)
            (path := Path(scratch, name)).write_bytes(data)
            flags = ("--model", "none", "--allow-net", "127.0.0.1/32", "--out", Path(scratch, f"{style}.md"))
            statements = footnote("audit", path, "--json", *flags).json["statements"]
            counts = Counter(found=len(statements), written=len(kinds))
            for kind, statement in zip(kinds, statements, strict=False):
                group = {"true": "true", "figure": "errors", "negation": "errors"}.get(kind, "other")
                counts[group] += 1
                counts[f"{group} right"] += statement["verdict"] == EXPECTED[kind]
                counts["missed"] += group == "errors" and statement["verdict"] == "supported"
                if statement["verdict"] != EXPECTED[kind]:
                    print(style, kind, statement, file=sys.stderr)
            total += counts
            print(row(style, counts))
    print(row("All", total), f"\n\n{time.monotonic() - started:.0f} s in all")


def audit_paraphrases(folder):
    lines = Path(__file__).with_name("paraphrased_report.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    pages = {f"/{each['page']}": folder / each["page"] for each in rows}

    def respond(request):
        return Response(pages[request.path].read_bytes()) if request.path in pages else Response(status=404)

    with Server(respond) as server, tempfile.TemporaryDirectory() as scratch:
        os.environ["FOOTNOTE_HOME"] = scratch
        cited = (f"{each['sentence']} [{n}]" for each in rows if (n := list(pages).index(f"/{each['page']}") + 1))
        listed = (f"[{n}] {server.url}{page}" for n, page in enumerate(pages, 1))
        (path := Path(scratch, "report.md")).write_text("\n\n".join((*cited, *listed)), encoding="utf-8")
        flags = ("--model", "none", "--allow-net", "127.0.0.1/32", "--out", Path(scratch, "audit.md"))
        statements = footnote("audit", path, "--json", *flags).json["statements"]
    counts = Counter()
    for each, statement in zip(rows, statements, strict=True):
        counts[each["true"], statement["verdict"]] += 1
        print(each["true"], statement["verdict"], each["sentence"], statement["reason"], sep=" | ", file=sys.stderr)
    print("| Sentences | supported | unclear | unsupported |\n|---|---|---|---|")
    for name, is_true in (("True", True), ("With an error", False)):
        print(f"| {name} | {' | '.join(str(counts[is_true, v]) for v in ('supported', 'unclear', 'unsupported'))} |")


def row(name, c):
    shares = [f"{c[f'{group} right']} of {c[group]}" for group in ("true", "errors", "other")]
    return f"| {name} | {c['found']} of {c['written']} | {shares[0]} | {shares[1]} | {c['missed']} | {shares[2]} |"


if __name__ == "__main__":
    folders = [Path(name) for name in sys.argv[2:]]
    if sys.argv[1] == "plant":
        plant_errors(folders)
    else:
        {"parse": parse_reports, "paraphrase": audit_paraphrases}[sys.argv[1]](folders[0])
