"""What a bundle holds: the report, its cited sources, and of the run only what the gates read.

Every later version must open these records, so a new field needs a default.
"""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec.structs import replace

from engine.exports.document.references import cited_in
from engine.gates.check import run_gates
from engine.gates.claims import misquotes
from engine.gates.verdicts import Ruling, rule_on
from engine.report.kept import keyed
from engine.report.parse import parse
from engine.report.tree import Block, walk
from store.records.analysis import Analysis, Conclusion
from store.records.base import Record
from store.records.brief import Brief, Clarification
from store.records.derived import Derived
from store.records.dossier import Dossier
from store.records.evidence import Source
from store.records.options import Method, Options
from store.records.plan import Plan, Query, Section
from store.records.report import Check, Finding, Frame, Grounds, Judgment, Report
from store.records.rounds import CUT_SHORT, Outcome, Round, Search
from store.records.run import Run, RunKind

Refutation = Literal["sought", "prevented", "not sought"]
OUTCOMES: dict[Refutation, tuple[Outcome, ...]] = {"sought": ("useful",), "prevented": ("error",), "not sought": ()}


class Records(Record, frozen=True, kw_only=True):
    kind: RunKind
    question: str
    told: tuple[str, ...]  # The user's other words, if a verdict rests on them.
    assumed: tuple[str, ...]  # Those of them that are answers which the user skipped.
    hypotheses: tuple[str, ...]
    least_words: int
    refutation: Refutation  # Whether evidence against the findings was looked for.
    frame: Frame
    grounds: tuple[Grounds, ...]
    judgments: dict[str, Judgment]
    rendered: tuple[str, ...]
    calculated: dict[str, tuple[Derived, ...]]
    derived: tuple[Derived, ...]


class Bundle(Record, frozen=True):
    report: str
    sources: tuple[Source, ...]
    records: Records
    verdicts: Check  # As the author's gates gave them. `check` works them out again.

    @property
    def dossier(self) -> Dossier:
        """A stand-in for the run, which the gates cannot tell from it."""
        records, section = self.records, Section("s1", "", "")
        told = tuple(Clarification("", text, text in records.assumed) for text in records.told)
        options = Options(model="none", method=Method(least_words=records.least_words))
        searches = tuple(Search(Query(section.id, "", "refute"), each) for each in OUTCOMES[records.refutation])
        return Dossier(
            Run("bundle", records.kind, "done", Brief(records.question, clarifications=told), options, ""),
            Plan(records.question, date.today(), "", "", "", (section,), (), hypotheses=records.hypotheses),
            (Round(1, searches, (), 0, {}),),
            {source.number: source for source in self.sources},
            grounds={grounds.text: grounds for grounds in records.grounds},
            judgments=records.judgments,
            analysis=Analysis((Conclusion("d1", "", (), derived=records.derived),)),
            rendered=records.rendered,
            calculated=records.calculated,
        )

    def checked(self, dossier: Dossier | None = None) -> Check:
        dossier = dossier or self.dossier
        if self.records.kind != "audit":
            return run_gates(self.report, dossier, self.records.frame)
        *others, claims = self.verdicts.gates
        trusted = Finding("warn", "This is an audit: its quotes were found again, and its verdicts are as recorded")
        found = misquotes([Ruling(statement) for statement in self.verdicts.statements], dossier)
        findings = tuple(dict.fromkeys((*found, *claims.findings, trusted)))
        return replace(self.verdicts, gates=(*others, replace(claims, findings=findings)))


def packed(dossier: Dossier, report: Report, told: tuple[str, ...] = ()) -> Bundle:
    sources, blocks, run = cited_in(dossier, report), parse(report.markdown), dossier.run
    cases = {case.key for ruling in rule_on(blocks, dossier, report.frame) for case in ruling.cases}
    shown = sorted({each for _, sentence, key in keyed(blocks) for each in (sentence.text, key)})
    derived = (each for conclusion in dossier.analysis.conclusions for each in conclusion.derived)
    records = Records(
        kind=run.kind,
        question=run.brief.question,
        told=told,
        assumed=tuple(each.answer for each in run.brief.clarifications if each.assumed and each.answer in told),
        hypotheses=dossier.plan.hypotheses,
        least_words=0 if dossier.plan.one_fact or run.brief.words else run.options.method.least_words,
        refutation=refutation_in(dossier),
        frame=report.frame,
        grounds=grounds_of(blocks, {source.number for source in sources}, dossier, report),
        judgments={key: judgment for key, judgment in dossier.judgments.items() if key in cases},
        rendered=tuple(sorted(frozenset(dossier.rendered).intersection(shown))),
        calculated={key: values for key in shown if (values := dossier.calculated.get(key, ()))},
        derived=tuple(dict.fromkeys(derived)),
    )
    return Bundle(report.markdown, tuple(sources), records, report.check)


def refutation_in(dossier: Dossier) -> Refutation:
    if dossier.refuting_claims or dossier.refuting_searches:
        return "sought"
    tried = any(search.query.purpose == "refute" for search in dossier.searches)
    return "prevented" if tried or dossier.run.stop_reason in CUT_SHORT else "not sought"


def grounds_of(blocks: Sequence[Block], cited: set[int], dossier: Dossier, report: Report) -> tuple[Grounds, ...]:
    """The quotes of each sentence. An edited one keeps those that it was matched with, but not its old wording."""
    grounds = {s.text: Grounds(s.text, s.quotes) for s in report.check.statements if s.quotes}
    for written in filter(None, (dossier.grounds.get(sentence.text) for _, sentence in walk(blocks))):
        grounds[written.text] = replace(written, quotes=tuple(q for q in written.quotes if q.source in cited))
    return tuple(grounds.values())
