import asyncio
import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

from dossiers import RANKER, after_reading, page, planned
from msgspec.structs import replace

from engine.analysts.quoting import analyst as text_analyst
from engine.analysts.quoting.analyst import QuotingAnalyst
from engine.analysts.quoting.layout import lay_out, varied
from engine.report.markdown import render
from engine.report.outline import Part
from engine.text.words import word_count
from store.records.plan import Section

FERRIES = "How do Alder and Birch differ in winter sailings?"
ALDER = page(
    "Alder",
    "Alder runs winter sailings twice a day from the north pier.\n\n"
    "Winter sailings on Alder carry forty cars and a snow plough.\n\n"
    "Alder heats its lounge with waste engine warmth on winter sailings.\n\n"
    "Alder cannot make winter sailings in winds above gale force.",
    "alder.org",
)
BIRCH = page(
    "Birch",
    "Birch offers winter sailings only on weekdays before noon.\n\n"
    "Tickets for Birch winter sailings are sold at the harbour kiosk.\n\n"
    "An icebreaker escorts Birch through the sound during winter sailings.",
    "birch.org",
)


async def parts(dossier):
    analyst = QuotingAnalyst(RANKER)
    wanted = [Part("summary", ""), Part("overview", ""), *(Part("section", "", s) for s in dossier.plan.sections)]
    return [await analyst.write(dossier, part, print) for part in (*wanted, Part("conclusion", ""))]


def refs(blocks):
    return [ref for block in blocks for sentence in block.sentences for ref in sentence.refs]


async def test_a_comparison_is_a_table_of_each_options_quotes_with_no_verdict():
    dossier = after_reading(planned(FERRIES), ALDER, BIRCH)

    _, (overview,), *_, conclusion = await parts(dossier)

    assert [cell[0].text for cell in overview.rows[0].cells] == ["Aspect", "Alder", "Birch"]
    label, *cells = overview.rows[1].cells
    assert label[0].text == "Winter sailings"
    assert [dossier.claims[cell[0].refs[0]].option for cell in cells] == ["Alder", "Birch"]
    assert conclusion == []


async def test_every_sentence_is_its_claims_quote_and_none_is_given_twice():
    dossier = after_reading(planned(FERRIES), ALDER, BIRCH)

    written = await parts(dossier)

    quoted = [s for blocks in written for block in blocks for s in block.sentences if s.refs]
    assert [s.text.strip("“”") for s in quoted] == [dossier.claims[s.refs[0]].quotes[0].text for s in quoted]
    assert {ref for blocks in written for ref in refs(blocks)} == set(dossier.claims)
    assert len(quoted) == len(dossier.claims)


async def test_the_summary_of_one_fact_follows_the_chain_to_the_answer():
    kite = page("The Paper Kite", "The Paper Kite is a 1961 film directed by Ole Brandt.")
    brandt = page("Ole Brandt", "Ole Brandt was a maker of comedies. He was born in Aarhus.")
    dossier = after_reading(after_reading(planned("Where was the director of The Paper Kite born?"), kite), brandt)

    summary, *_ = await parts(dossier)

    assert sorted(block.text for block in summary if block.kind == "quote") == [brandt.text, kite.text]
    assert sorted(block.text for block in summary if block.kind == "heading") == ["Ole Brandt", "The Paper Kite"]


async def test_an_instruction_is_shown_with_its_code():
    text = "To descale a kettle, run this command:\n\n```\nkettle descale --now\n```"

    summary, *_ = await parts(after_reading(planned("How do I descale a kettle?"), page("Care", text)))

    assert [(block.text, block.rows[0].code) for block in summary[1:]] == [
        ("To descale a kettle, run this command:", None),
        ("", "kettle descale --now"),
    ]


async def test_a_stated_length_shortens_the_report():
    things = ["pier", "lounge", "engine", "galley", "crew", "radar", "ramp", "hull", "mast", "deck", "anchor", "cabin"]
    pages = [
        page(f"Part {thing}", f"Winter sailings depend on {thing}s, {thing}ways, {thing}men and {thing}work there.")
        for thing in things
    ]
    question = "What are winter sailings?"

    sizes = [
        sum(word_count(block.text) for blocks in await parts(after_reading(dossier, *pages)) for block in blocks)
        for dossier in (planned(question, words=60), planned(question))
    ]

    assert sizes[0] < 90 < sizes[1]


async def test_a_plan_and_claims_that_a_model_made_are_written_from_their_quotes():
    dossier = after_reading(planned(FERRIES), ALDER, BIRCH)
    plan = replace(dossier.plan, sections=(Section("s7", "Timetables", "When do they sail?"),), queries=())
    claims = {id: replace(claim, section="s7", text="In other words.") for id, claim in dossier.claims.items()}
    dossier = replace(dossier, plan=plan, claims=claims, rounds=())

    written = await parts(dossier)

    assert {ref for blocks in written for ref in refs(blocks)} == set(claims)
    assert "In other words" not in "".join(map(render, written))
    assert (await QuotingAnalyst(RANKER).reflect(dossier)).queries[0].section == "s7"


def test_the_result_does_not_depend_on_the_order_of_sets():
    script = (
        "import asyncio, json, test_writing as t\n"
        "dossier = t.after_reading(t.planned(t.FERRIES), t.ALDER, t.BIRCH)\n"
        "queries = asyncio.run(t.QuotingAnalyst(t.RANKER).reflect(dossier)).queries\n"
        "print(json.dumps([repr(dossier.claims), repr(queries), repr(asyncio.run(t.parts(dossier)))]))"
    )
    here = Path(__file__).parent
    path = os.pathsep.join([os.environ.get("PYTHONPATH", ""), str(here), str(here.parents[2] / "kit")])

    def start(seed):
        env = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": path}
        return subprocess.Popen([sys.executable, "-c", script], env=env, stdout=subprocess.PIPE)

    one, other = (json.loads(process.communicate()[0]) for process in [start("1"), start("2")])

    assert one == other


async def test_a_long_heading_gets_a_short_row_label():
    question = "Compare Alder and Birch on the number of winter sailings that they make each working week of the year"

    _, (overview,), *_ = await parts(after_reading(planned(question), ALDER, BIRCH))

    assert overview.rows[1].cells[0][0].text == "Findings"


async def test_a_setting_is_not_answered_by_one_whose_name_only_ends_alike():
    text = (
        "### sort_work_mem\n\nThe default value of this memory is 64 megabytes.\n\n"
        "### work_mem\n\nSets the memory of a query. The default value is 4 megabytes."
    )

    summary, *_ = await parts(after_reading(planned("What is the default value of work_mem?"), page("Memory", text)))

    assert ["4 megabytes" in block.text and "64" not in block.text for block in summary[:2]] == [False, True]


async def test_the_parts_of_a_report_share_one_layout_though_each_has_its_own_copy_of_the_dossier(monkeypatch):
    dossier, analyst, laid_out = after_reading(planned(FERRIES), ALDER), QuotingAnalyst(RANKER), []
    monkeypatch.setattr(text_analyst, "lay_out", lambda *given: laid_out.append(given) or lay_out(*given))

    await asyncio.gather(*(analyst.write(replace(dossier), Part(kind, ""), print) for kind in ("summary", "overview")))

    assert len(laid_out) == 1


def test_of_rows_under_the_same_headers_the_one_that_was_asked_for_is_shown_with_its_caption():
    head = "| Mill | Yield |\n| --- | --- |\n"
    text = f"Trials at Northby.\n\n{head}| Alder | 21 |\n| Birch | 48 |\n\n"
    text += f"Trials at Southby.\n\n{head}| Alder | 17 |\n| Birch | 57 |"
    dossier = after_reading(planned("What is the yield of Birch at Southby?"), page("Mills", text))

    shown = lay_out(RANKER, dossier).summary

    assert [(i.headings, i.text) for i in shown if i.columns] == [(("Trials at Southby",), "Mill: Birch | Yield: 57")]


def test_a_quote_that_says_much_the_same_moves_behind_one_that_adds_something():
    texts = (
        "To keep a stove safe, have its chimney swept every year.",
        "A stove stays safe if the chimney is swept once a year.",
        "A carbon monoxide alarm warns of leaking fumes.",
    )
    dossier = after_reading(planned("How do I keep a stove safe?"), page("Stoves", texts[0]))
    first = lay_out(RANKER, dossier).summary[0]
    items = [dataclasses.replace(first, text=text, behind=n / 10) for n, text in enumerate(texts)]

    assert [item.text for item in varied(RANKER, items)] == [texts[0], texts[2], texts[1]]
