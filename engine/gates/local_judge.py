"""A judge that runs on this machine: an entailment model."""

from typing import TYPE_CHECKING

from engine.errors import BadInput
from engine.models.local.fetching import model_files
from engine.support import adds_no_word
from engine.support.lexicon import language_of
from engine.text.evidence import Case, Evidence
from store.records.report import Judgment

if TYPE_CHECKING:
    from engine.gates.deberta import Classifier

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

# The score of entailment that passes a statement.
PASS_MARK = 0.5
PASS_MARKS = {ENGLISH: 0.1}  # It was trained on adversarial pairs, and scores true paraphrases low.
# Shared words fool these models. If the rules found every word and still doubted, the fault is in how they are put.
REARRANGED_PASS_MARK = 0.98


class LocalJudge:
    def __init__(self, name: str = "") -> None:
        """`name` is a folder or a model on the Hugging Face hub. Without one, the language of each case chooses."""
        self.name = name
        self.models: dict[str, Classifier] = {}

    def judge(self, case: Case) -> Judgment | None:
        """The verdict on a case, or None where the model cannot say, as for a pair too long to read whole."""
        statement = f"{', '.join(case.headers)}: {case.statement}" if case.headers else case.statement
        texts = [premise(evidence) for evidence in case.evidence]
        english = all(language_of(text) == "en" for text in (statement, *texts))
        name = self.name or (ENGLISH if english else MULTILINGUAL)
        readings = (self.scores(name, text, statement) for text in dict.fromkeys([*texts, "\n".join(texts)]) if text)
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

    def scores(self, name: str, premise: str, statement: str) -> dict[str, float] | None:
        if name not in self.models:
            self.models[name] = load(name)
        return self.models[name].scores(premise, statement)


def premise(evidence: Evidence) -> str:
    frame = f"{', '.join(evidence.frame)}:" if evidence.frame else ""
    return " ".join(filter(None, (frame, evidence.before, evidence.quote)))


def load(name: str) -> "Classifier":
    from safetensors import SafetensorError

    from engine.gates.deberta import FILES, Classifier

    folder = model_files(name, FILES)
    try:
        return Classifier(folder)
    except (ValueError, LookupError, SafetensorError) as error:
        raise BadInput(f"The judge in {folder} is damaged: {error}. Fetch it again, or name another.") from error
