"""What a person is told of a run that has ended, in the app and on the command line alike."""

from engine.report.parse import parse
from engine.report.tree import Block, section_span
from store.records.report import Report
from store.records.rounds import StopReason

MANY_SOURCES = 10  # From here on, asking and exporting them are offered.
STOPS: dict[StopReason, str] = {
    "covered": "every section is covered",
    "rounds": "the last round was reached",
    "queries": "the queries are used up",
    "tokens": "the token budget is used up",
    "cost": "the money budget is used up",
    "deadline": "the deadline came",
    "saturated": "coverage stopped growing",
    "exhausted": "nothing is left to search for",
    "user": "you asked for the report",
}


def first_section(report: Report) -> list[Block]:
    """The summary of a report, or the answer to a question."""
    blocks = parse(report.markdown)
    return [blocks[b] for title in report.frame.headings[:1] for b in section_span(blocks, title)]
