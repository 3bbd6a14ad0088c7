"""Runs written straight into the database, for tests of what shows them."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from engine.models.base import Prompt, Reply
from engine.report.inline import escape
from engine.report.parse import parse
from engine.report.tree import walk
from store.database import now
from store.dossiers import save_dossier
from store.events import append_event
from store.journal import reserve_call, settle_call
from store.records import events
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Page, Quote, Source
from store.records.options import Options
from store.records.plan import Budget, Plan, Query, Section
from store.records.report import Check, Finding, GateResult, Report, Statement
from store.records.rounds import Coverage, Round, Search, Skip
from store.records.run import Run
from store.records.usage import Usage
from store.reports import save_report
from store.runs import find_run, insert_run


@dataclass(frozen=True)
class Words:
    question: str
    headings: tuple
    titles: tuple
    facts: tuple  # Three. The first two are in the first source.
    filler: str


ENGLISH = Words(
    "How do the Alder and Birch ferries differ in winter?",
    ("Timetables", "Fares"),
    ("Alder ferry handbook", "Birch line notices"),
    (
        "The Alder ferry sails twice a day in winter.",
        "An Alder ticket costs 12 euros.",
        "The Birch ferry stops in ice.",
    ),
    "Passengers wait in the harbour hall, which opens an hour before the first sailing and has a kiosk.",
)
JAPANESE = Words(
    "冬のあいだ、青葉フェリーと白樺フェリーの運航や運賃はどのように違いますか？",
    ("冬の時刻表と欠航のときの扱い", "運賃"),
    ("青葉フェリー ご利用の手引き（冬季ダイヤ版）", "白樺航路のお知らせ"),
    (
        "青葉フェリーは冬に1日2便運航します。",
        "青葉フェリーの運賃は1,200円です。",
        "白樺フェリーは流氷のとき欠航します。",
    ),
    "乗客は港の待合室で待ちます。待合室は始発便の1時間前に開き、売店と「無料の Wi-Fi」があります。",
)
TRAP = "[/x] [VERIFIED] [@click=app.quit]go[/] \x1b[31m\x1b]0;owned\x07"
HOSTILE = Words(f"{TRAP} why?", (TRAP, "b"), (TRAP, "b"), (f"One {TRAP} fact.", "Two facts.", "Three facts."), TRAP)


def plan_of(words):
    sections = tuple(
        Section(f"s{n}", heading, f"{heading}: {words.question}") for n, heading in enumerate(words.headings, 1)
    )
    queries = tuple(Query(section.id, section.heading) for section in sections)
    budget = Budget(rounds=3, queries=18, allowance=4, tokens=400_000, cost=0.5)
    return Plan(
        words.question,
        date(2026, 1, 5),
        "en",
        words.question,
        "ferries",
        sections,
        queries,
        criteria=(words.facts[0],),
        budget=budget,
    )


def sources_of(words):
    filler = "\n\n".join([words.filler] * 30)
    texts = (f"{filler}\n\n{words.facts[0]}\n\n{filler}\n\n{words.facts[1]}", f"{words.facts[2]} {filler}")
    urls = ("https://alder.example/handbook", "https://birch.example/notices")
    pages = (
        Page(url, title, f"# {title}\n\n{text}", published="2025-11")
        for url, title, text in zip(urls, words.titles, texts, strict=True)
    )
    return {n: Source(n, page, ("primary", "secondary")[n - 1], "2026-01-05") for n, page in enumerate(pages, 1)}


def quotes_of(words):
    sources = sources_of(words)
    places = [
        (sources[n], sources[n].page.text.index(fact), fact) for n, fact in zip((1, 1, 2), words.facts, strict=True)
    ]
    return [Quote.cut(source, start, start + len(fact)) for source, start, fact in places]


def events_of(words):
    """Two rounds, each of which reads one source."""
    plan, history = plan_of(words), [events.StepStarted("plan"), events.PlanMade(plan_of(words))]
    skip = Skip("https://tips.example/ten", words.titles[0] + " 10", "403 Forbidden")
    for n, source in sources_of(words).items():
        page, search = source.page, Search(plan.queries[n - 1], "useful", 1, ("searxng",))
        covered = (Coverage("s1", 100, True, 2, 1), Coverage("s2", 60 * (n - 1), False, n - 1, n - 1))
        round = Round(n, (search,), (), 1, {}, coverage=20 + 30 * n, sections=covered)
        history += [
            events.StepStarted("round", n),
            events.SearchStarted(n, search.query),
            events.PageSkipped(n, skip),
            events.PageRead(n, page.url, page.title, source.tier, page.published),
            events.SearchEnded(n, search),
            events.ClaimsFound(n, f"s{n}", page.url, 3 - n),
            events.RoundEnded(round, {page.url: n}, {n: 3 - n}),
        ]
    draft = events.TextWritten(0, words.headings[0], 0, " ".join(words.facts))
    return [
        *history,
        events.Stopped("saturated"),
        events.Notice(words.filler, "warning"),
        events.StepStarted("write"),
        draft,
    ]


def report_of(words):
    """Its last statement is unclear."""
    one, two, three = map(escape, words.facts)
    markdown = (
        f"# {escape(words.question)}\n\n## {escape(words.headings[0])}\n\n"
        f"{one} [1] [SOURCED]\n\n## {words.headings[1]}\n\n"
        f"| A | B |\n|---|---|\n| {two} [1] [SOURCED] | {three} [2] [SOURCED] [UNCHECKED] |\n"
    )
    cited = [(place, sentence) for place, sentence in walk(parse(markdown)) if sentence.citations]
    verdicts = [
        ("supported", "The quote says so."),
        ("supported", "The quote says so."),
        ("unclear", "It is a paraphrase."),
    ]
    statements = tuple(
        Statement(
            sentence.text, sentence.line, sentence.sources, *verdict, sentence.label, quotes=(quote,), place=place
        )
        for (place, sentence), verdict, quote in zip(cited[-3:], verdicts, quotes_of(words), strict=True)
    )
    claims = GateResult("claims", (Finding("warn", f"Unchecked: {words.facts[2]}", 11),))
    return Report(
        1,
        str(Path.cwd() / "ferries.md"),
        markdown,
        Check((GateResult("structure"), GateResult("citations"), claims), statements),
    )


def store_run(db, words=ENGLISH, run_id="a1b2c3", status="done", *, history=None, **fields):
    run = Run(
        run_id, fields.pop("kind", "research"), status, Brief(words.question), Options(model="none"), now(), **fields
    )
    insert_run(db, run)
    for event in events_of(words) if history is None else history:
        append_event(db, run.id, "step", event)
    claims = [Claim(f"c{n}", f"s{quote.source}", quote.text, (quote,)) for n, quote in enumerate(quotes_of(words), 1)]
    save_dossier(
        db, Dossier(run, plan_of(words), sources=sources_of(words), claims={claim.id: claim for claim in claims})
    )
    request = {"model": "openai:tiny", "prompt": Prompt("You read pages.", words.filler, 100)}
    call = reserve_call(db, run.id, "round 1", "model", "extract", request, Usage())
    settle_call(db, call, Usage(12_000, 300, 0.07), 1.5, Reply(words.facts[0], Usage()))
    if status in ("done", "needs_review"):
        save_report(db, run.id, report_of(words))
    return find_run(db, run.id)
