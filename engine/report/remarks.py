"""A model's remarks on the research. No gate can check them, so they bring no name or figure, and are marked."""

import re

from engine.report.inline import escape, one_line
from engine.report.markers import MARKER, gap_after, split_sentences, without_labels
from engine.support import new_facts
from engine.text.dates import FISCAL
from engine.text.words import word_count
from store.records.dossier import Dossier

MOST_CUTS = 2
LONGEST, LONGEST_LABEL = 600, 120  # Characters.
OWN_CHARS = 60_000  # Of the user's own sources: about as much as a model is shown at once.
NOTE_MARK = "†"
FULL_STOP = re.compile(r"(?:[.!?。！？]+[\"'”’」』)）]*)?$")
OWN_LABEL = re.compile(r"(?<![A-Za-z0-9])[EH]\d{1,2}(?![A-Za-z0-9])")  # A hypothesis, or a row of its matrix.
# Before a name, as in "Recompiling SQLite", its capital would make it part of that name.
OPENING_VERB = re.compile(r"(?:^|(?<=[.!?] ))[A-Z][a-z]{2,}(?:ing|ed)(?= [A-Z])")


def known_to(dossier: Dossier) -> str:
    """The names and figures that the user, their own sources or a quote has given."""
    brief, plan = dossier.run.brief, dossier.plan
    given = (brief.question, brief.goal, brief.scope_in, brief.scope_out, *brief.notes, *brief.criteria)
    pages = (f"{s.page.site}. {s.page.title}. {s.page.published}" for s in dossier.sources.values())
    quotes = (one_line(quote.text) for claim in dossier.claims.values() for quote in claim.quotes)
    figures = (figure.shown for conclusion in dossier.analysis.conclusions for figure in conclusion.derived)
    own = "\n".join(source.page.text[:OWN_CHARS] for source in dossier.sources.values() if source.own)
    answers = (each.answer for each in brief.clarifications)
    planned = (str(plan.today), *plan.hypotheses, *(section.heading for section in plan.sections))
    return "\n".join([*given, *answers, *planned, *pages, *quotes, *figures, own[:OWN_CHARS]])


def remark(text: str, known: str) -> str:
    """A model's remark with an ellipsis for each name and figure that `known` lacks; "" if too little is left."""
    text = without_labels(one_line(text))[:LONGEST]
    if not text:
        return ""
    known += "\n" + " ".join(OWN_LABEL.findall(text))
    if not (facts := unknown(text, known)):
        return text if any(map(str.isalnum, text)) else ""
    for fact in sorted(facts, key=len, reverse=True):
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(fact)}(?![A-Za-z0-9])", "…", text)
    readable = any(map(str.isalpha, text)) and len(facts) <= MOST_CUTS
    return text if readable and not unknown(text, known) else ""


def label(text: str, known: str) -> str:
    """A model's label as a remark. Capitals on common words are lowered, since they would look like names."""
    for name in unknown(text := one_line(text)[:LONGEST_LABEL], known):
        text = text.replace(name, name.lower())
    return remark(text[:1].upper() + text[1:], known).rstrip(".") or remark(text, known) or "…"


def as_note(text: str) -> str:
    """Marks each sentence as a model's note. The mark precedes the full stop, to be part of the sentence."""
    text = without_labels(MARKER.sub("", text.replace(NOTE_MARK, "").replace("`", "")))
    # Split as the gates will split the report, so that no piece is left without a mark.
    marked = [FULL_STOP.sub(rf"{NOTE_MARK}\g<0>", each.text, count=1) for each in split_sentences(escape(text))]
    return "".join(each + gap_after(each) for each in marked).strip()


def as_given(text: str, dossier: Dossier) -> str:
    """Words from the plan, such as a query or a criterion. They are a note unless no model can have written them."""
    brief = dossier.run.brief
    return text if dossier.run.options.model == "none" or text in (brief.question, *brief.criteria) else as_note(text)


def named(text: str, dossier: Dossier) -> str:
    """A model's name for something. It is a note unless it is a word or two of the user's own."""
    name, brief = label(text, known_to(dossier)), dossier.run.brief
    given = " ".join((brief.question, brief.goal, *brief.notes)).casefold()
    return name if word_count(name) <= 2 and name.casefold() in given else as_note(name)


def unknown(text: str, known: str) -> list[str]:
    text, known = (FISCAL.sub("", each) for each in (text, known))
    return new_facts(OPENING_VERB.sub(lambda verb: verb[0].lower(), text), known)
