"""Where Footnote keeps the user's data."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("FOOTNOTE_HOME") or platformdirs.user_data_dir("footnote")).expanduser().resolve()


def config_folder() -> Path:
    return Path(os.environ.get("FOOTNOTE_HOME") or platformdirs.user_config_dir("footnote")).expanduser().resolve()


def database_path() -> Path:
    return data_folder() / "footnote.db"
