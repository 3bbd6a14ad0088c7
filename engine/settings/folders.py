"""Where Footnote keeps the user's data."""

import os
from pathlib import Path

import platformdirs


def expanded(path: str | Path) -> Path:
    """Expands `~`. `Path.expanduser` would raise for a name such as Word's ~$report.docx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def data_folder() -> Path:
    return expanded(os.environ.get("FOOTNOTE_HOME") or platformdirs.user_data_dir("footnote")).resolve()


def config_folder() -> Path:
    return expanded(os.environ.get("FOOTNOTE_HOME") or platformdirs.user_config_dir("footnote")).resolve()


def database_path() -> Path:
    return data_folder() / "footnote.db"


def models_folder() -> Path:
    """Local models hold nothing of the user's, so all homes share them."""
    return Path(platformdirs.user_cache_dir("footnote")) / "models"
