"""Gets a model from its hub or a folder, once, and keeps it in the form in which it is run."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from engine.errors import BadInput
from engine.settings.folders import expanded, models_folder
from store.records.base import digest

BERT_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class ModelMissing(BadInput):
    """A local model cannot be had."""


def model_files(name: str, files: Sequence[str]) -> Path:
    """The folder with these files. A model of the hub that is here is used as it is, with no request."""
    folder = expanded(name)
    if not folder.is_dir():
        from huggingface_hub import snapshot_download, try_to_load_from_cache

        try:
            cached = [try_to_load_from_cache(name, file) for file in files]
            is_here = all(isinstance(path, str) for path in cached)
            folder = Path(str(cached[0])).parent if is_here else Path(snapshot_download(name, allow_patterns=[*files]))
        except Exception as error:  # The hub's client raises the errors of whichever library it connects with.
            cause = str(error).strip().partition("\n")[0][:200]
            raise ModelMissing(f"{name} is no folder, nor could it be downloaded: {cause}") from error
    if absent := [file for file in files if not (folder / file).is_file()]:
        raise ModelMissing(f"{name} has no {absent[0]}")
    return folder


def model_key(name: str) -> str:
    """What a model's graph and vectors are stored under. A folder's changes with its weights."""
    weights = expanded(name) / "model.safetensors"
    return digest([name, weights.stat().st_mtime_ns if weights.is_file() else 0])[:12]


def prepared(name: str, *, download: bool = True) -> Path:
    """The folder of a model's graph, which is made on first use."""
    from filelock import FileLock

    target = models_folder() / model_key(name)
    if target.is_dir():
        return target
    if not download and not expanded(name).is_dir():
        raise ModelMissing(f"{name} has not been downloaded")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            if not target.is_dir():
                source, made = model_files(name, BERT_FILES), Path(scratch) / "made"
                made.mkdir()
                shutil.copy(source / "tokenizer.json", made)
                # In a process of its own, which gives back the memory that this takes.
                command = [sys.executable, "-P", "-m", "engine.models.local.graph", str(source), str(made)]
                if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
                    raise ModelMissing(f"{name} cannot be used: {done.stderr.strip()[-200:]}")
                made.rename(target)
    except OSError as error:
        raise ModelMissing(f"{name} could not be saved in {target.parent}: {error.strerror}") from error
    return target
