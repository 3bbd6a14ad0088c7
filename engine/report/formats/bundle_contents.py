"""What a bundle holds: the report, its cited sources, and of the run only what the gates read."""

from typing import Any

from msgspec.structs import replace

from engine.gates.check import run_gates
from engine.gates.claims import misquotes
from engine.gates.verdicts import Ruling, rule_on
from engine.report.formats.document.references import cited_in
from engine.report.kept import CALCULATED, RENDERED, keyed, rendered_keys
from engine.report.parse import parse
from engine.report.tree import walk
from store.records.analysis import Analysis, Conclusion
from store.records.base import Record, digest
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Quote, Source
from store.records.options import Method, Options
from store.records.plan import Plan, Section
from store.records.report import Check, Finding, Frame, Grounds, Judgment, Report
from store.records.rounds import Round, Search, StopReason
from store.records.run import Run, RunKind


class Records(Record, frozen=True):
    """What the gates read besides the report and its sources."""

    kind: RunKind
    brief: Brief
    plan: Plan
    frame: Frame
    least_words: int
    stop_reason: StopReason | None
    refuting_searches: tuple[Search, ...]
    claims: tuple[Claim, ...]
    grounds: tuple[Grounds, ...]
    judgments: dict[str, Judgment]
    artifacts: dict[str, Any]
    analysis: Analysis


class Bundle(Record, frozen=True):
    report: str
    sources: tuple[Source, ...]
    records: Records
    verdicts: Check  # As the author's gates gave them. `check` works them out again.

    @property
    def dossier(self) -> Dossier:
        records = self.records
        options = Options(model="none", method=Method(least_words=records.least_words))
        return Dossier(
            Run("bundle", records.kind, "done", records.brief, options, "", stop_reason=records.stop_reason),
            records.plan,
            (Round(1, records.refuting_searches, (), 0, {}),),
            {source.number: source for source in self.sources},
            {claim.id: claim for claim in records.claims},
            grounds={grounds.text: grounds for grounds in records.grounds},
            judgments=records.judgments,
            artifacts=records.artifacts,
            analysis=records.analysis,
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


def packed(dossier: Dossier, report: Report, brief: Brief) -> Bundle:
    sources, blocks, plan = cited_in(dossier, report), parse(report.markdown), dossier.plan
    numbers = {source.number for source in sources}

    def cited(quotes: tuple[Quote, ...]) -> tuple[Quote, ...]:
        return tuple(quote for quote in quotes if quote.source in numbers)

    # An edited sentence keeps the quotes that it was matched with, and its earlier wording stays behind.
    grounds = {s.text: Grounds(s.text, s.quotes) for s in report.check.statements if s.quotes}
    written = filter(None, (dossier.grounds.get(sentence.text) for _, sentence in walk(blocks)))
    grounds |= {each.text: replace(each, quotes=cited(each.quotes)) for each in written}
    claims = [replace(claim, quotes=cited(claim.quotes)) for claim in dossier.claims.values() if cited(claim.quotes)]
    if dossier.refuting_claims and not any(claim.polarity == "refutes" for claim in claims):
        claims.append(replace(dossier.refuting_claims[0], text="", quotes=()))
    cases = {digest(case) for ruling in rule_on(blocks, dossier, report.frame) for case in ruling.cases}
    shown = {each for _, sentence, key in keyed(blocks) for each in (sentence.text, key)}
    calculated = {key: value for key, value in dossier.artifacts.get(CALCULATED, {}).items() if key in shown}
    estimated = [each for each in dossier.analysis.conclusions if each.derived]
    sections = tuple(Section(section.id, "", "") for section in plan.sections)
    outline = Plan(brief.question, plan.today, plan.language, plan.title, plan.slug, sections, ())
    records = Records(
        dossier.run.kind,
        brief,
        replace(outline, one_fact=plan.one_fact, hypotheses=plan.hypotheses),
        report.frame,
        dossier.run.options.method.least_words,
        dossier.run.stop_reason,
        tuple(Search(search.query, search.outcome) for search in dossier.searches if search.query.purpose == "refute"),
        tuple(claims),
        tuple(grounds.values()),
        {key: judgment for key, judgment in dossier.judgments.items() if key in cases},
        {RENDERED: sorted(shown & rendered_keys(dossier)), CALCULATED: calculated},
        Analysis(tuple(Conclusion(each.id, "", (), derived=each.derived) for each in estimated)),
    )
    return Bundle(report.markdown, tuple(sources), records, report.check)
