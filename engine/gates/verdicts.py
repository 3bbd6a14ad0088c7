"""Gives each statement its verdict, from the rules and from what a judge has stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from msgspec.structs import replace as changed

from engine.derived.inputs import users_words
from engine.derived.queried import is_query, lead_in_of
from engine.derived.values import fault_in
from engine.gates.grounds import is_usable, rematched_quotes, written_from
from engine.gates.independence import independent
from engine.gates.statements import PlacedSentence, find_statements, straightened
from engine.report.outline import contradictions_span
from engine.report.phrases import phrase
from engine.report.remarks import NOTE_MARK
from engine.report.tree import Block
from engine.support import check_support
from engine.text.evidence import Case, Evidence, Support
from engine.text.passages import evidence_at
from engine.text.sentences import sentence_spans
from engine.text.words import terms
from store.records.derived import Derived
from store.records.dossier import Dossier
from store.records.evidence import INFERRED, Quote
from store.records.report import GREEN, Frame, Statement, Verdict

MOST_TOLD = 3  # Sentences of the brief that go with an inference to its judge.
NO_VALUE = "there is none"
# A report is checked again after each repair, and most of it has not changed.
by_rules = lru_cache(maxsize=4096)(check_support)


@dataclass(frozen=True, slots=True)
class Ruling:
    statement: Statement
    cases: tuple[Case, ...] = ()  # What a judge has decided, or could.
    corroborated: bool = False  # Two independent, dated sources each support it.


def rule_on(blocks: Sequence[Block], dossier: Dossier, frame: Frame) -> list[Ruling]:
    context, plan = set(map(straightened, frame.context)), dossier.plan
    disputes = contradictions_span(blocks, plan)

    def rule(found: PlacedSentence) -> Ruling:
        sentence, block = found.sentence, blocks[found.place[0]]
        if sentence.label == "PROPOSED" and not sentence.citations:
            return weigh_proposal(found, block, dossier)
        if straightened(sentence.text) in context and not sentence.citations:
            return ruling(found, "context", "rendered from the run's records")
        # One side of a contradiction is no header to the other.
        return weigh(replace(found, headers=()) if found.place[0] in disputes else found, dossier)

    def counted(ruled: Ruling) -> Ruling:
        said = ruled.statement
        if said.verdict != "context" or NOTE_MARK not in said.text or said.text == phrase(plan, "own_notes"):
            return ruled
        return Ruling(changed(said, unchecked=True, reason="the model's own note, which nothing has checked"))

    return [counted(rule(found)) for found in find_statements(blocks, dossier, frame)]


def asserts_nothing(text: str, kind: str) -> Case:
    """The case for a text that needs no quote so long as it asserts no fact. `kind` says what it is."""
    return Case(text, (), (kind,), inference=True)


def weigh_proposal(found: PlacedSentence, block: Block, dossier: Dossier) -> Ruling:
    """A proposal passes if a judge found no fact in it. The sentence that opens its block stands for the code."""
    if not block.is_proposal:
        return ruling(found, "unsupported", "a proposal must stand in a block of its own")
    opens = found.sentence.text == phrase(dossier.plan, "proposal")
    text = "\n\n".join(row.code for row in block.rows if row.code) if opens else found.sentence.text
    if not text:
        return ruling(found, "context", "it opens a proposal")
    case = asserts_nothing(text, "code" if opens else "proposal")
    if (judgment := dossier.judgments.get(case.key)) is None:
        return Ruling(ruling(found, "unclear", "no judge has found that it asserts no fact").statement, (case,))
    failed: Verdict = "unclear" if opens else judgment.verdict  # Struck, it would leave the code unmarked.
    verdict = "proposed" if judgment.verdict == "supported" else failed
    return Ruling(ruling(found, verdict, f"{judgment.judge}: {judgment.reason}", judged=True).statement, (case,))


def ruling(
    found: PlacedSentence, verdict: Verdict, reason: str, quotes: Sequence[Quote] = (), judged: bool = False
) -> Ruling:
    s = found.sentence
    return Ruling(
        Statement(s.text, s.line, s.sources, verdict, reason, s.label, s.unchecked, judged, tuple(quotes), found.place)
    )


def evidence_of(quote: Quote, dossier: Dossier) -> Evidence:
    page = dossier.sources[quote.source].page
    evidence = evidence_at(page, quote.start, quote.end)
    # A full stop in a query would otherwise leave only its end as the context of its rows.
    return replace(evidence, before=lead_in_of(page)) if is_query(page) and evidence.before else evidence


def case_of(found: PlacedSentence, quotes: Sequence[Quote], dossier: Dossier) -> Case:
    return Case(found.sentence.text, tuple(evidence_of(quote, dossier) for quote in quotes), found.headers)


def weigh(found: PlacedSentence, dossier: Dossier) -> Ruling:
    sentence = found.sentence
    if found.key and not sentence.citations:
        return weigh_rendered(found, dossier)
    if not sentence.citations and sentence.label == "ESTIMATED" and calculations_in(found, dossier):
        return weigh_inference(found, [], dossier)
    if not sentence.citations:
        return ruling(
            found,
            "unclear" if sentence.unchecked else "unsupported",
            "it cites no source, and is not in the run's records",
        )
    if not any(is_usable(number, dossier) for number in sentence.sources):
        return ruling(found, "unsupported", "it cites only sources that were not read or are distrusted")
    quotes = written_from(sentence, dossier)
    if sentence.label == "PROPOSED":
        return ruling(found, "unsupported", "a proposal cites no source")
    if sentence.label in INFERRED:
        return weigh_inference(found, quotes, dossier)
    if not quotes:
        quotes = rematched_quotes(sentence, dossier)
        alone = (q for q in quotes if by_rules(case_of(found, [q], dossier)).verdict == "supported")
        quotes = list(alone) or quotes
    if not quotes:
        return ruling(found, "unsupported", "nothing in the cited source is about this")
    case = case_of(found, quotes, dossier)
    support, judged = decide(case, dossier)
    result = ruling(found, support.verdict, support.reason, quotes, judged)
    corroborated, separate = corroboration(found, quotes, dossier) if support.verdict != "unsupported" else (False, [])
    cases = tuple(each for each in (case, *separate) if by_rules(each).verdict == "unclear")
    return Ruling(result.statement, cases, corroborated and result.statement.verdict in GREEN)


def decide(case: Case, dossier: Dossier) -> tuple[Support, bool]:
    """A case's verdict, and whether a judge gave it. A judge is heard only where the rules are unclear."""
    support = by_rules(case)
    if support.verdict == "unclear" and (judgment := dossier.judgments.get(case.key)):
        return Support(judgment.verdict, f"{judgment.judge}: {judgment.reason}"), True
    return support, False


def corroboration(found: PlacedSentence, quotes: Sequence[Quote], dossier: Dossier) -> tuple[bool, list[Case]]:
    dated = [number for number in dict.fromkeys(q.source for q in quotes) if dossier.sources[number].page.published]
    cases = {number: case_of(found, [q for q in quotes if q.source == number], dossier) for number in dated}
    said = {number: " ".join(evidence.quote for evidence in case.evidence) for number, case in cases.items()}
    pairs = [
        (a, b)
        for a, b in combinations(dated, 2)
        if independent(dossier.sources[a], dossier.sources[b], (said[a], said[b]))
    ]
    holds = {number: decide(cases[number], dossier)[0].verdict == "supported" for pair in pairs for number in pair}
    return any(holds[a] and holds[b] for a, b in pairs), [cases[number] for number in holds]


def weigh_rendered(found: PlacedSentence, dossier: Dossier) -> Ruling:
    calculated = dossier.calculated.get(found.key, ())
    if not calculated:
        return ruling(found, "context", "rendered from the playbook's stored workings")
    quotes = [given.quote for derived in calculated for given in derived.inputs if given.quote]
    if fault := next(filter(None, (fault_in(derived, dossier) for derived in calculated)), ""):
        return ruling(found, "unsupported", fault)
    return ruling(found, "inferred", f"computed again: {calculated[0].formula[:300]}", quotes)


def calculations_in(found: PlacedSentence, dossier: Dossier) -> tuple[Derived, ...]:
    """The derived values that an estimate rests on. An edited one may use any that the analysis has."""
    if found.sentence.label != "ESTIMATED":
        return ()
    analysed = (derived for conclusion in dossier.analysis.conclusions for derived in conclusion.derived)
    return dossier.calculated.get(found.sentence.text, ()) or tuple(dict.fromkeys(analysed))


def weigh_inference(found: PlacedSentence, premises: Sequence[Quote], dossier: Dossier) -> Ruling:
    calculated = calculations_in(found, dossier)
    premises = premises or rematched_quotes(found.sentence, dossier)
    if fault := next(filter(None, (fault_in(derived, dossier) for derived in calculated)), ""):
        return ruling(found, "unsupported", fault, premises)
    case = case_of(found, premises, dossier)
    case = replace(case, evidence=(*case.evidence, *workings(calculated)), inference=True)
    support = by_rules(replace(case, evidence=(*case.evidence, *brief_as_evidence(dossier))))
    case = replace(case, evidence=(*case.evidence, *told_by_user(case, dossier)))
    if support.verdict == "unsupported":
        return ruling(found, "unsupported", support.reason, premises)
    if judgment := dossier.judgments.get(case.key):
        verdict: Verdict = "inferred" if judgment.verdict == "supported" else judgment.verdict
        result = ruling(found, verdict, f"{judgment.judge}: {judgment.reason}", premises, judged=True)
    else:
        result = ruling(found, "unclear", "no judge has found that it follows from its premises", premises)
    return Ruling(result.statement, (case,))


def workings(calculated: Sequence[Derived]) -> list[Evidence]:
    inputs = dict.fromkeys(f"{i.label or i.name}: {i.written}" for derived in calculated for i in derived.inputs)
    results = [Evidence(f"{derived.name}: {derived.shown or NO_VALUE}.", frame=("Computed",)) for derived in calculated]
    return [*results, Evidence("; ".join(inputs), frame=("Inputs",))] if calculated else []


def brief_as_evidence(dossier: Dossier) -> tuple[Evidence, ...]:
    """The brief's words as evidence for an inference. They are frame, so it may use but not contradict them."""
    labels = " ".join(f"H{number}" for number, _ in enumerate(dossier.plan.hypotheses, 1))
    return (Evidence("", frame=tuple(filter(None, (*users_words(dossier.run.brief), labels)))),)


def told_by_user(case: Case, dossier: Dossier) -> list[Evidence]:
    """What the user reports that an inference also rests on, for its judge. A question reports nothing."""
    unquoted = set(terms(case.statement)).difference(*(terms(each.quote) for each in case.evidence))
    told = (text[start:end] for text in users_words(dossier.run.brief) for start, end in sentence_spans(text))
    reports = [text for text in told if not text.endswith(("?", "？")) and len(unquoted.intersection(terms(text))) > 1]
    return [Evidence(text[:500], frame=("The user's own account",)) for text in reports[:MOST_TOLD]]
