"""Names that the evidence brings up and the question lacks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.analysts.statistics.pick.focus import Focus
from engine.analysts.statistics.pick.subjects import SAME_THING, entry_for
from engine.analysts.statistics.turns import in_turns
from engine.text.cues import has
from engine.text.facets import claims_for
from engine.text.keywords import query_of
from engine.text.names import key, mentions, name_spans, names_in, subject_of
from engine.text.synonyms import related
from engine.text.words import roots
from store.records.dossier import Dossier
from store.records.evidence import Page
from store.records.plan import Section

PROMISING = 0.45
REACH = 8  # How many words before a name can tell what it is to the subject.
CREDIT = re.compile(r"\bby (?:[\w-]+ ){0,4}$")  # "directed by the Danish actor ..."
ADJECTIVE = re.compile(r"\w+(?:an|ish|ese|ch|ic|i) [a-z]")  # "Danish film"
SENTENCE_BORDER = re.compile(r"\. (?=[A-Z][a-z]* [a-z])")  # Not the stop of an initial.


@dataclass(frozen=True, slots=True)
class LeadSource:
    page: Page
    text: str
    weight: float
    option: str


@dataclass(frozen=True, slots=True)
class Lead:
    name: str
    strength: float
    found_in: LeadSource
    role: str = ""  # The word of the question that it answers, such as "founder".

    def query(self, focus: Focus) -> str:
        if focus.one_fact:
            return query_of(self.name, self.role)
        return query_of(self.found_in.option or " ".join(focus.names[:1]), self.name, *focus.words[:3])


def findings_in(dossier: Dossier, section: Section) -> list[LeadSource]:
    return [
        LeadSource(dossier.sources[claim.quotes[0].source].page, claim.quotes[0].text, claim.weight, claim.option)
        for claim in claims_for(dossier, section)
    ]


def leads_in(findings: Sequence[LeadSource], focus: Focus) -> list[Lead]:
    """Best first, with the options taking turns."""
    known = {key(subject_of(name)) for name in (*focus.names, *focus.options)}
    asked = set(key(" ".join((*focus.words, *known))).split())
    leads: dict[str, Lead] = {}
    for finding in sorted(findings, key=lambda finding: -finding.weight):
        for lead in _links(finding, focus) if focus.one_fact else _terms(finding):
            name = key(lead.name)
            if any(f" {name} " in f" {other} " for other in known) or set(name.split()) <= asked:
                continue
            if focus.one_fact and entry_for(finding.page, lead.name) >= 0.8:
                continue
            earlier = leads.get(name)
            if earlier and not focus.one_fact:
                leads[name] = replace(earlier, strength=earlier.strength + lead.strength)
            elif not earlier or earlier.strength < lead.strength:
                leads[name] = lead
    return in_turns(sorted(leads.values(), key=lambda lead: -lead.strength), lambda lead: lead.found_in.option)


def lead_to(page: Page, leads: Sequence[Lead]) -> Lead | None:
    """The strongest lead that the page is the entry for."""
    fitting = [
        replace(lead, strength=lead.strength * fit)
        for lead in leads
        if (fit := entry_for(page, lead.name)) >= SAME_THING
    ]
    return max(fitting, key=lambda lead: lead.strength, default=None)


def _terms(finding: LeadSource) -> list[Lead]:
    """Terms of art and names. One mention is not enough to be promising."""
    names = [name for name in names_in(finding.text) if len(name) > 2 and not has("not_a_lead", name)]
    opening = finding.text.split(" ", 1)[0].rstrip(",")
    plain = [
        name
        for name in names
        if not (name.istitle() and " " not in name and (name == opening or f". {name}" in finding.text))
    ]
    return [Lead(name, 0.45 * finding.weight, finding) for name in plain]


def _links(finding: LeadSource, focus: Focus) -> list[Lead]:
    """The names in a finding, each as strong as it stands near a word of the question."""
    text, roles, leads = finding.text, focus.roles, []
    subjects = (*focus.names, *focus.options)
    direct = any(entry_for(finding.page, name) >= SAME_THING or mentions(text, name) for name in subjects)
    trust = min(1, finding.weight / 0.7) * (1 if direct else 0.6)
    for start, end in name_spans(text):
        name = text[start:end]
        if has("not_a_lead", name) and len(name.split()) < 3:
            continue
        pulls = {word: near * (1 if word in roles else 0.5) for word, near in _nearness(text, start, end, focus)}
        word = max(pulls, key=pulls.__getitem__, default="")
        credited = (0.25 if roles else 0.05) * bool(CREDIT.search(text[:start]))
        form = 1 if " " in name else 0.3 if ADJECTIVE.match(text, start) else 0.7
        strength = min(1, 0.2 + 0.7 * pulls.get(word, 0) + credited) * form * trust
        leads.append(Lead(name, strength, finding, word if word in roles else ""))
    return leads


def _nearness(text: str, start: int, end: int, focus: Focus) -> Iterator[tuple[str, float]]:
    """The question's words that stand near a name, each with how near. Those after it count as farther."""
    before = SENTENCE_BORDER.split(text[:start])[-1].split()[::-1][:REACH]
    places = [(n, set(roots(word))) for n, word in (*enumerate(before), *enumerate(text[end:].split()[:3], 4))]
    for word in focus.words:
        for root in roots(word)[-1:]:
            if found := [0.92**n * (1 if root in held else 0.85) for n, held in places if held & related(root)]:
                yield word, max(found)
