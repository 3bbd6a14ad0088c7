"""Failures that the user is told of in one line, which says what to do."""


class FootnoteError(Exception):
    exit_code = 3


class BadInput(FootnoteError):
    exit_code = 2


class RunFailed(FootnoteError):
    """The run cannot end with a report."""


class RunPaused(FootnoteError):
    """The run can go on once the user has mended the cause, such as a refused key."""

    exit_code = 4


def how_to_install(extra: str) -> str:
    return f"In Footnote's folder, run `.venv/bin/pip install -e '.[{extra}]'`, or `pipx install --force '.[{extra}]'`."
