"""A judge that runs on this machine: an entailment model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.models.local.fetching import ModelMissing, prepared
from engine.support import adds_no_word
from engine.support.lexicon import language_of
from engine.text.evidence import Case, Evidence
from store.records.options import LocalModels, Options
from store.records.report import Judgment

if TYPE_CHECKING:
    from engine.models.local.entailment import Entailment

# The score of entailment that passes a statement.
PASS_MARK = 0.5
PASS_MARKS = {LocalModels().judge: 0.1}  # It was trained on adversarial pairs, and scores true paraphrases low.
# Shared words fool these models. If the rules found every word and still doubted, the fault is in how they are put.
REARRANGED_PASS_MARK = 0.98
NO_CONTRADICTION = 0.05


class LocalJudge:
    """Its methods raise `ModelMissing` if their model cannot be had."""

    def __init__(self, name: str = "", options: Options | None = None) -> None:
        self.options = options or Options(judge_model=name)

    def judge(self, case: Case) -> Judgment | None:
        """The verdict on a case, or None where the model cannot say, as for a pair too long to read whole."""
        statement = f"{', '.join(case.headers)}: {case.statement}" if case.headers else case.statement
        texts = [premise(evidence) for evidence in case.evidence]
        english, models = all(language_of(text) == "en" for text in (statement, *texts)), self.options.models
        name = self.options.judge_model or (models.judge if english else models.multilingual_judge)
        readings = self.model(name).scores(
            [(text, statement) for text in dict.fromkeys([*texts, "\n".join(texts)]) if text]
        )
        best = max(filter(None, readings), key=lambda scores: scores["entailment"], default=None)
        if not best:
            return None
        entailed, contradicted = best["entailment"], best.get("contradiction", 0)
        if entailed < max(contradicted, PASS_MARKS.get(name, PASS_MARK)):
            verb = "contradicts" if contradicted > PASS_MARK else "does not entail"
            return Judgment("unsupported", f"the quote {verb} it (score {entailed:.2f})", name)
        if entailed < REARRANGED_PASS_MARK and adds_no_word(case):
            return None
        return Judgment("supported", f"the quote entails it (score {entailed:.2f})", name)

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
        folder = prepared(name, download=not self.options.offline)
        from engine.models.local.entailment import entailment_in

        try:
            return entailment_in(folder)
        except Exception as error:  # onnxruntime's errors have no common base.
            raise ModelMissing(f"{name} cannot be used: {error}") from error


def premise(evidence: Evidence) -> str:
    frame = f"{', '.join(evidence.frame)}:" if evidence.frame else ""
    return " ".join(filter(None, (frame, evidence.before, evidence.quote)))
