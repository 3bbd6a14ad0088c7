"""A review pass's objections in the report. Gaps has those that stand."""

from collections.abc import Sequence

from engine.playbooks.exhibit_writer import ExhibitWriter
from engine.report.tree import Block, paragraph, table
from store.records.review import Objection


def objections(raised: Sequence[Objection], writer: ExhibitWriter) -> list[Block]:
    met = [[writer.note(each.text), writer.note(each.response)] for each in raised if each.outcome == "changed"]
    standing = len(raised) - len(met)
    headers = [writer.words("objected"), writer.words("changed_for_it")]
    closing = writer.said("objections_stand", count=standing) if standing else writer.said("no_objection") * (not met)
    return [*([table(headers, met)] if met else []), paragraph(closing)]
