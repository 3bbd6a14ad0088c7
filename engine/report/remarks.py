"""A model's remarks on the research. They pass the gates as context, so they must carry no fact of their own."""

import re

from engine.gates.support import new_facts
from engine.report.inline import one_line
from store.records.dossier import Dossier

LONGEST = 600  # Characters.
OWN_LABEL = re.compile(r"(?<![A-Za-z0-9])[EH]\d{1,2}(?![A-Za-z0-9])")  # A hypothesis, or a row of its matrix.


def known_to(dossier: Dossier) -> str:
    """The names and figures that the user or a quoted source has given."""
    brief, plan = dossier.run.brief, dossier.plan
    given = (brief.question, brief.goal, brief.scope_in, brief.scope_out, *brief.notes, *brief.criteria)
    pages = (f"{s.page.site}. {s.page.title}. {s.page.published}" for s in dossier.sources.values())
    quotes = (one_line(quote.text) for claim in dossier.claims.values() for quote in claim.quotes)
    figures = (figure.shown for conclusion in dossier.analysis.conclusions for figure in conclusion.derived)
    answers = (each.answer for each in brief.clarifications)
    planned = (str(plan.today), *plan.hypotheses, *(section.heading for section in plan.sections))
    return "\n".join([*given, *answers, *planned, *pages, *quotes, *figures])


def remark(text: str, known: str) -> str:
    """With an ellipsis for each name and figure that `known` lacks; empty if that does not rid it of them."""
    text = one_line(text)[:LONGEST]
    if not text:
        return ""
    known += "\n" + " ".join(OWN_LABEL.findall(text))
    for fact in sorted(new_facts(text, known), key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(fact)}(?![A-Za-z0-9])", "…", text)
    return "" if new_facts(text, known) else text
