"""One JSON file on which a stranger can run the gates offline. It holds only what they need."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from engine.errors import BadInput
from engine.gates.check import run_gates
from engine.gates.verdicts import rule_on
from engine.report.formats import Output
from engine.report.formats.compose import cited_in
from engine.report.parse import parse
from engine.report.tree import walk
from store.records.base import Record, digest
from store.records.brief import Brief
from store.records.dossier import Dossier
from store.records.evidence import Claim, Quote, Source
from store.records.options import Method, Options
from store.records.plan import Plan
from store.records.report import Check, Frame, Grounds, Judgment, Report
from store.records.rounds import Round, Search, StopReason
from store.records.run import Run, RunKind

MARK, VERSION = "footnote_bundle", 1
GATED_ARTIFACTS = ("rendered", "calculated")  # The rest are drafts and the private research state.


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


class Bundle(Record, frozen=True):
    report: str
    sources: tuple[Source, ...]
    records: Records
    verdicts: Check = Check((), ())  # As the author's gates gave them. For reading: `check` works them out again.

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
        )

    def checked(self) -> Check:
        return run_gates(self.report, self.dossier, self.records.frame)


def export(dossier: Dossier, report: Report) -> Output:
    brief, warnings = dossier.run.brief, []
    bare = Brief(brief.question, words=brief.words)
    bundle = packed(dossier, report, bare)
    if verdicts_of(check := bundle.checked()) != verdicts_of(report.check):
        givens = {name: getattr(brief, name) for name in ("goal", "scope_in", "notes", "clarifications")}
        fuller = packed(dossier, report, replace(bare, **givens))
        if verdicts_of(fuller.checked()) != verdicts_of(check):
            bundle, check = fuller, fuller.checked()
            warnings.append("The bundle holds the brief's goal, scope and notes, as an inference rests on them.")
    if own := [f"[{source.number}]" for source in bundle.sources if source.own]:
        warnings.append(f"The bundle holds the whole text of the sources that you supplied: {', '.join(own)}.")
    if check.red and not report.check.red:
        warnings.append("The bundle fails its gates, though the report passed. See why with `footnote check`.")
    contents = json.loads(msgspec.json.encode(replace(bundle, verdicts=check)))
    sealed = {MARK: VERSION, "sha256": hashes_of(contents), **contents}
    return Output(json.dumps(sealed, ensure_ascii=False, indent=1).encode() + b"\n", tuple(warnings))


def verdicts_of(check: Check) -> list[str]:
    return [statement.verdict for statement in check.statements]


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
    records = Records(
        dossier.run.kind,
        brief,
        Plan(brief.question, plan.today, plan.language, plan.title, plan.slug, (), (), one_fact=plan.one_fact),
        report.frame,
        dossier.run.options.method.least_words,
        dossier.run.stop_reason,
        tuple(Search(search.query, search.outcome) for search in dossier.searches if search.query.purpose == "refute"),
        tuple(claims),
        tuple(grounds.values()),
        {key: judgment for key, judgment in dossier.judgments.items() if key in cases},
        {name: dossier.artifacts[name] for name in GATED_ARTIFACTS if name in dossier.artifacts},
    )
    return Bundle(report.markdown, tuple(sources), records)


def hashes_of(contents: dict[str, Any]) -> dict[str, str]:
    """Of the values, so that line endings and indentation may change on the way."""
    parts = {f"source {source['number']}": source for source in contents["sources"]}
    parts = {"report": contents["report"], **parts, "records": contents["records"], "verdicts": contents["verdicts"]}
    return {
        name: hashlib.sha256(json.dumps(part, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        for name, part in parts.items()
    }


def is_bundle(path: Path) -> bool:
    """No report opens with a brace."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(256)
    return start.decode(json.detect_encoding(start), "ignore").lstrip().startswith("{")


def read_bundle(path: Path, most_bytes: int) -> tuple[Bundle, list[str]]:
    """The bundle, and the names of the parts that no longer match their hashes."""
    if path.stat().st_size > most_bytes:
        raise BadInput(f"{path} is over the limit file_bytes = {most_bytes:,}. Raise it in the settings.")
    try:
        data = path.read_bytes()
        sealed = json.loads(data.decode(json.detect_encoding(data), "replace"))
        if MARK not in sealed:
            raise BadInput(f"{path} is JSON, but no bundle. Make one with `footnote export RUN --format bundle`.")
        if sealed[MARK] != VERSION:
            raise BadInput(f"{path} is a bundle of another version than {VERSION}. Upgrade Footnote to check it.")
        bundle = msgspec.json.decode(json.dumps(sealed), type=Bundle)
        recorded, actual = dict(sealed["sha256"]), hashes_of(sealed)
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.DecodeError) as error:
        raise BadInput(f"{path} is a damaged bundle ({error}). Ask for it again.") from error
    return bundle, [name for name in actual | recorded if recorded.get(name) != actual.get(name)]
