"""What is needed to show stored work: a report's tree, a quote's link, and a model call's records."""

from engine.models.base import Prompt, Reply
from engine.reading.addresses import quote_link
from engine.report.inline import inline_tokens, one_line
from engine.report.markdown import render
from engine.report.parse import parse
from engine.report.remarks import as_note
from engine.report.tree import Block, Cell, Place, Sentence, section_span
from store.records.analysis import Gap
from store.records.dossier import Dossier
from store.records.evidence import Claim
from store.records.matrix import Matrix
from store.records.report import Report
from store.records.state import ResearchState

__all__ = [
    "Block", "Cell", "Place", "Prompt", "Reply", "Sentence", "as_note", "inline_tokens", "one_line", "parse",
    "quote_link", "render",
]  # fmt: skip


def research_state(dossier: Dossier) -> ResearchState:
    from engine.stages.reflect import state

    return state.research_state(dossier)


def gap_topic(gap: Gap) -> str:
    return as_note(gap.topic) if gap.by_model else gap.topic


def claim_text(claim: Claim, dossier: Dossier) -> str:
    from engine.gates import paraphrases

    return paraphrases.claim_text(claim, dossier)


def matrix_of(dossier: Dossier) -> Matrix | None:
    from engine.playbooks import workings

    return workings.matrix_of(dossier)


def first_section(report: Report) -> list[Block]:
    """The summary of a report, or the answer to a question."""
    blocks = parse(report.markdown)
    return [blocks[b] for title in report.frame.headings[:1] for b in section_span(blocks, title)]
