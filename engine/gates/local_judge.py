"""A judge that runs on this machine: an entailment model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.models.local.fetching import ModelMissing, prepared
from engine.support.differences import differences, respelled
from engine.support.disowning import dropped_label
from engine.support.facts import Stock
from engine.support.lexicon import language_of
from engine.support.words import read
from engine.text.evidence import Case, Evidence
from store.records.options import Options
from store.records.report import Judgment

if TYPE_CHECKING:
    from engine.models.local.entailment import Entailment

# Probabilities: that the quote entails the statement, and that the statement entails the clauses that it rests on.
PASS_MARK, BACK_MARK = 0.5, 0.5
CUT_BACK_MARK = 0.95  # For a statement that only leaves words out. Shared words fool these models.
SURE_CONTRADICTION = 0.9
NO_CONTRADICTION = 0.05


class LocalJudge:
    """Its methods raise `ModelMissing` if their model cannot be had."""

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or Options()
        self.missing: dict[str, ModelMissing] = {}  # So that a download is tried once.

    def judge(self, case: Case) -> Judgment | None:
        """The verdict on a case, or None where the model cannot say.

        Entailment alone passes "Sales rose" on "Sales in China rose". So the statement must also entail the
        clauses that it rests on, and have no figure that the quote lacks, and drop none of its qualifiers.
        """
        statement = f"{', '.join(case.headers)}: {case.statement}" if case.headers else case.statement
        quotes = [each for each in case.evidence if each.quote.strip() and not dropped_label(case.statement, each)]
        texts, models = (statement, *(each.quote for each in quotes)), self.options.models
        english = all(language_of(text) == "en" for text in texts)
        name = self.options.judge_model or (models.judge if english else models.multilingual_judge)
        model, own, readings = self.model(name), Stock.of(read(statement)), []
        for evidence in [*([each] for each in quotes), *[quotes] * (len(quotes) > 1)]:
            found = differences(statement, evidence)
            if not (scores := model.score("\n".join(premise(each, own) for each in evidence), statement)):
                continue
            readings.append(scores | {"contradiction": 0} if found.reworked else scores)
            if scores["entailment"] >= PASS_MARK and not found.figures and not found.qualifiers:
                back = (model.score(statement, found.basis) or {}).get("entailment", 0)
                if back >= (CUT_BACK_MARK if found.surplus > 0 and not found.added else BACK_MARK):
                    return Judgment("supported", f"the quote entails it (score {scores['entailment']:.2f})", name)
        against = readings[0].get("contradiction", 0) if readings else 0
        if against >= SURE_CONTRADICTION and all(scores["entailment"] < PASS_MARK for scores in readings):
            return Judgment("unsupported", f"the quote contradicts it (score {against:.2f})", name)
        return None

    def contradictions(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability that two English sentences contradict each other: the lower of the two ways round."""
        model = self.model(self.options.models.comparer)

        def scored(ordered: list[tuple[str, str]]) -> dict[tuple[str, str], float]:
            found = zip(ordered, model.scores(ordered), strict=True)
            return {pair: (scores or {}).get("contradiction", 0) for pair, scores in found}

        ordered = [(min(pair), max(pair)) for pair in pairs]
        forth = scored(ordered)
        back = scored([(other, one) for one, other in forth if forth[one, other] > NO_CONTRADICTION])
        return [round(min(forth[one, other], back.get((other, one), 1)), 2) for one, other in ordered]

    def model(self, name: str) -> "Entailment":
        if name == "none":
            raise ModelMissing("its model is set to none")
        if name in self.missing:
            raise self.missing[name]
        try:
            folder = prepared(name, download=not self.options.offline)
        except ModelMissing as missing:
            self.missing[name] = missing
            raise
        from engine.models.local.entailment import entailment_in

        try:
            return entailment_in(folder)
        except Exception as error:  # onnxruntime's errors have no common base.
            raise ModelMissing(f"{name} cannot be used: {error}") from error


def premise(evidence: Evidence, own: Stock) -> str:
    """A quote after its title, its headings, its date and the sentence before it."""
    frame = ", ".join(filter(None, (*evidence.frame, evidence.date)))
    return " ".join(filter(None, (frame and f"{frame}:", evidence.before, respelled(read(evidence.quote), own))))
