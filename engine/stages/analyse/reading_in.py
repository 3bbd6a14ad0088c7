"""The user's own sources for a playbook's steps, and the claims that a step makes by citing them."""

from dataclasses import replace as changed
from typing import Any

import msgspec

from engine.analysts.base import Pick
from engine.playbooks.pointing import passage_at
from engine.stages.rounds.merge import add_claims
from engine.stages.rounds.own_sources import take_in_own_sources, with_stored_files
from engine.stages.tools import Tools
from engine.text.evidence import Passage
from engine.text.passages import evidence_at
from store.records.dossier import Dossier
from store.records.evidence import Source

SMALL_FOLDER = 24  # Files. Of a larger one, a step sees those that the researchers opened.
CITING = ("claims", "premises", "claim")  # The fields of a result that hold ids.


async def with_own_sources(dossier: Dossier, tools: Tools) -> Dossier:
    """Reads the named files and pages, and all of a small folder. The rounds announce them, so this is silent."""
    quiet = changed(tools, emit=lambda event: None)
    dossier = await take_in_own_sources(dossier, quiet)
    ids = tools.web.searcher.files.page_ids(tools.journal.db) if dossier.folders else []
    return await with_stored_files(ids, dossier, quiet) if len(ids) <= SMALL_FOLDER else dossier


def with_cited_passages(result: Any, dossier: Dossier) -> tuple[Any, Dossier]:
    """Makes a claim of each passage that a result cites, and puts the claim's id in place of the passage's."""

    def resolved(value: Any, *, citing: bool = False) -> Any:
        nonlocal dossier
        if isinstance(value, dict):
            return {key: resolved(each, citing=key in CITING) for key, each in value.items()}
        if isinstance(value, tuple | list):
            items = [resolved(each, citing=citing) for each in value]
            return list(dict.fromkeys(items)) if citing and all(isinstance(each, str) for each in items) else items
        if citing and isinstance(value, str) and (place := passage_at(value, dossier)):
            if not claim_on(*place, dossier):
                source, passage = place
                pick = Pick(0, passage.start, passage.end, evidence_at(source.page, passage.start, passage.end).quote)
                dossier = add_claims(dossier, dossier.plan.sections[0].id, [(source, pick)])
            return claim_on(*place, dossier) or value
        return value

    return msgspec.convert(resolved(msgspec.to_builtins(result)), type(result)), dossier


def claim_on(source: Source, passage: Passage, dossier: Dossier) -> str:
    """The id of the claim with the shortest quote that holds the passage."""
    holding = (
        (len(quote.text), claim.id)
        for claim in dossier.claims.values()
        for quote in claim.quotes
        if quote.source == source.number and quote.start <= passage.start and passage.end <= quote.end
    )
    return min(holding, default=(0, ""))[1]
