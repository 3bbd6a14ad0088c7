"""A judge that runs on this machine: an entailment model."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import BadInput, FootnoteError
from engine.gates.evidence import Case, Evidence
from store.records.report import Judgment

if TYPE_CHECKING:
    from engine.gates.deberta import Classifier

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
PACKAGES = ("huggingface_hub", "numpy", "safetensors", "tokenizers")
ENTAILED = 0.5
CONTRADICTED = 0.9


class LocalJudge:
    def __init__(self, name: str = "") -> None:
        """`name` is a folder or a model's name on the Hugging Face hub. Nothing is loaded until it is needed."""
        if not all(map(find_spec, PACKAGES)):
            raise BadInput("The local judge is not installed. Install it with: pip install 'footnote-research[judge]'")
        self.name = name or DEFAULT_MODEL

    @cached_property
    def model(self) -> "Classifier":
        from engine.gates.deberta import FILES, Classifier

        folder = Path(self.name).expanduser()
        folder = folder if folder.is_dir() else self.download(FILES)
        if absent := [name for name in FILES if not (folder / name).is_file()]:
            raise BadInput(f"The judge {self.name} has no {absent[0]}. Name another in judge_model, or unset it.")
        return Classifier(folder)

    def download(self, files: Sequence[str]) -> Path:
        from huggingface_hub import snapshot_download, try_to_load_from_cache

        # Once it is here, it is used as it is: no request, and the same verdicts as yesterday.
        try:
            cached = [try_to_load_from_cache(self.name, name) for name in files]
            if all(isinstance(path, str) for path in cached):
                return Path(str(cached[0])).parent
            return Path(snapshot_download(self.name, allow_patterns=list(files)))
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise FootnoteError(
                f"The judge {self.name} is no folder and could not be downloaded ({cause}). Check judge_model."
            ) from error

    def judge(self, cases: Sequence[Case]) -> list[Judgment | None]:
        """None where it cannot say: for a pair too long to read whole, or an inference that nothing contradicts."""
        return [self.judgment(case) for case in cases]

    def judgment(self, case: Case) -> Judgment | None:
        statement = f"{', '.join(case.headers)}: {case.statement}" if case.headers else case.statement
        texts = [premise(evidence) for evidence in case.evidence]
        together = "\n".join(texts)
        readings = [together] if case.inference else dict.fromkeys([*texts, together])
        chances = [
            self.model.chances(text, statement) for text in readings if text and self.model.fits(text, statement)
        ]
        if not chances:
            return None
        best = max(chances, key=lambda chance: chance["entailment"])
        entailed, contradicted = best["entailment"], best.get("contradiction", 0)
        if entailed >= ENTAILED:
            return Judgment("supported", f"the quote entails it ({entailed:.0%})", self.name)
        if contradicted >= CONTRADICTED:
            return Judgment("unsupported", f"the quote contradicts it ({contradicted:.0%})", self.name)
        return (
            None
            if case.inference
            else Judgment("unsupported", f"the quote does not entail it ({entailed:.0%})", self.name)
        )


def premise(evidence: Evidence) -> str:
    frame = f"{', '.join(evidence.frame)}:" if evidence.frame else ""
    return " ".join(filter(None, (frame, evidence.before, evidence.quote)))
