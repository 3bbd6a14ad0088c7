"""What a playbook's inquiries and review passes came to, in the report. Gaps has those that came to nothing."""

from collections.abc import Sequence

from engine.playbooks.exhibit_writer import ExhibitWriter
from engine.report.tree import Block, heading, paragraph, table
from store.records.review import Objection

MOST_FINDINGS = 3  # Of one inquiry.


def follow_ups(writer: ExhibitWriter) -> list[Block]:
    """The strongest findings of each inquiry, but for those that the report already states."""
    dossier, rows = writer.dossier, []
    stated = {quote for grounds in dossier.grounds.values() if not grounds.inference for quote in grounds.quotes}
    for section in (section for section in dossier.plan.sections if section.opened_by):
        claims = sorted(dossier.bearing_on(section.id), key=lambda claim: -claim.weight)[:MOST_FINDINGS]
        fresh = [claim for claim in claims if claim.quotes[0] not in stated]
        stated |= {claim.quotes[0] for claim in fresh}
        if found := [sentence for claim in fresh for sentence in writer.fact(claim.text, [claim.id])]:
            rows.append([writer.note(section.question), found])
    headers = [writer.words("inquiry"), writer.words("finding")]
    return [heading(3, writer.words("follow_ups")), table(headers, rows)] if rows else []


def objections(raised: Sequence[Objection], writer: ExhibitWriter) -> list[Block]:
    met = [[writer.note(each.text), writer.note(each.response)] for each in raised if each.outcome == "changed"]
    standing = len(raised) - len(met)
    headers = [writer.words("objected"), writer.words("changed_for_it")]
    closing = writer.said("objections_stand", count=standing) if standing else writer.said("no_objection") * (not met)
    return [*([table(headers, met)] if met else []), paragraph(closing)]
