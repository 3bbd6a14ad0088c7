"""The SDK's own client, over standard input and output."""

import os
import re
import sys
from pathlib import Path

import mcp
import pytest
from contracts import store_grid
from shell import footnote
from web import QUESTION

from store.records.brief import Brief
from store.records.options import Options
from store.runs import find_run
from tui.commands import mcp as mcp_command
from tui.mcp import collections, runs
from tui.mcp.server import server_for


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def settled(client, run):
    return await call(client, "get_run", run=run["id"], wait_seconds=50)


async def test_a_client_drives_a_whole_run(web):
    arguments = ["-P", "-m", "tui", "mcp", "--model", "none", *web.flags]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=Path.cwd())
    async with mcp.Client(server, read_timeout_seconds=60) as client:
        waiting = await settled(client, await call(client, "start_research", question="Larkbase"))
        assert (waiting["status"], bool(waiting["questions"])) == ("waiting_on_user", True)

        run = await settled(client, await call(client, "answer_questions", run="last", answers=[QUESTION]))
        report = await call(client, "read_report", run=run["id"], quotes=True)
        found = await call(client, "search_library", query="queue milliseconds")
        as_saved = await call(client, "check_report", run=run["id"])
        false = report["markdown"].replace("## Gaps", "Larkbase has 77 locks. [1] [SOURCED]\n\n## Gaps")
        edited = await call(client, "check_report", run=run["id"], markdown=false)

    assert (run["status"], report["markdown"]) == ("done", Path(run["report"]).read_text(encoding="utf-8"))
    assert all(statement["quotes"] for statement in report["statements"] if statement["citations"])
    assert ([each["id"] for each in found["runs"]], found["pages"][0]["title"]) == ([run["id"]], "Locking in Larkbase")
    assert (as_saved["gates"], edited["gates"]["claims"]) == (run["gates"], "fail")
    assert [each["id"] for each in footnote("runs", "--json").json] == [run["id"]]


@pytest.fixture
def server(monkeypatch):
    """In this process, and with no workers."""
    monkeypatch.setattr(runs, "launch", lambda db, run_id: None)
    return server_for(Brief("", max_cost=0.5), Options(model="none", search=("searxng:http://127.0.0.1:9",)))


async def test_a_client_cannot_widen_what_a_run_reaches_or_spends(server, db):
    wider = {"allow_net": ["127.0.0.0/8"], "sources": ["http://127.0.0.1:9/"], "max_cost": 9}
    async with mcp.Client(server) as client:
        await call(client, "start_research", question="What does http://127.0.0.1:9/ say?", **wider)
        cancelled = await call(client, "cancel_run", run="last")

    run = find_run(db, "last")
    assert (run.options.allow_net, run.brief.sources, run.brief.max_cost) == ((), (), 0.5)
    assert cancelled["status"] == "cancelled"


async def test_claims_are_checked_and_a_failure_names_its_cause(server):
    claims = [{"claim": f"The fare is {n} euros.", "evidence": "The fare is 12 euros."} for n in (12, 13)]
    async with mcp.Client(server) as client:
        checked = await call(client, "check_claims", claims=claims)
        missing = await client.call_tool("read_report", {"run": "abc"})

    assert [result["verdict"] for result in checked["results"]] == ["supported", "unsupported"]
    assert (missing.is_error, "There is no run 'abc'" in missing.content[0].text) == (True, True)


async def test_a_client_asks_a_collection_and_reads_its_grid(server, db, monkeypatch):
    monkeypatch.setattr(collections, "launch", lambda db, run_id: None)
    store_grid(db, "leases", "Rent", ["The rent is 950 euros.", "The rent is 70 euros."])
    async with mcp.Client(server) as client:
        (listed,) = (await call(client, "list_collections"))["collections"]
        grid = await call(client, "read_grid", collection="leases", offset=1)
        found = await call(client, "find", question="950 euros", run="leases", limit=1)
        asked = find_run(db, (await call(client, "ask_collection", collection="leases", question="Rent?"))["id"])

    assert (listed["documents"], [row["cells"][0]["answer"] for row in grid["rows"]]) == (2, ["The rent is 70 euros."])
    assert found["passages"][0]["text"] == "The rent is 950 euros."
    assert (asked.collection, asked.brief.max_cost) == ("leases", 0.5)


async def test_the_tools_and_their_arguments_are_those_that_the_manual_lists(server):
    manual = (Path(__file__).parents[3] / "docs" / "mcp.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\|", manual, re.MULTILINE)

    async with mcp.Client(server) as client:
        tools = (await client.list_tools()).tools

    served = {tool.name: list(tool.input_schema["properties"]) for tool in tools}
    assert served == {name: re.findall(r"`(\w+)`", arguments) for name, arguments in rows}


def test_without_the_extra_the_command_says_what_to_install(monkeypatch):
    monkeypatch.setattr(mcp_command, "find_spec", lambda name: None)
    result = footnote("mcp")

    assert (result.code, result.out, "'.[mcp]'" in result.err) == (2, "", True)
